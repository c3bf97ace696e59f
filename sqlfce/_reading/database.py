"""Tables, views and SELECTs of the engine's own database."""

import itertools
import re

from sqlfce._engines import Run
from sqlfce._errors import Error
from sqlfce._reading.source import Source
from sqlfce._sql import Sql, Table, query, step

_QUERY_START = re.compile(r"[\s(]*(?:SELECT|WITH|FROM|VALUES)(?![\w.-])\s*\S", re.IGNORECASE)
_WRITE_START = re.compile(
    r"\s*(?:INSERT|UPDATE|DELETE|MERGE|CREATE|DROP|ALTER|COPY|TRUNCATE|ATTACH)\s", re.IGNORECASE
)
# PostgreSQL lets a statement that writes stand in a WITH clause, and every engine after one.
_NESTED_WRITE = re.compile(
    r"[()]\s*(?:INSERT\s+INTO|DELETE\s+FROM|MERGE\s+INTO|UPDATE\s[^()]*?\sSET)\b", re.IGNORECASE
)
_ESCAPED = r"'(?:[^'\\]|\\.|'')*+'"
_QUOTED = rf"""\b[eE]{_ESCAPED}|'[^']*+'|"[^"]*+"|`[^`]*+`|(?<![\w$])\$(\w*)\$.*?\$\1\$"""
_QUOTED_IN_SPARK = rf"""\b[rR]'[^']*+'|{_ESCAPED}|"(?:[^"\\]|\\.)*+"|`[^`]*+`"""
_COMMENT_MARK = re.compile(r"/\*|\*/")
_PART = r'"(?:[^"]|"")+"|`[^`]+`|[^."`]+'


def is_statement(text: str) -> bool:
    code = _code(text, _QUOTED)
    return bool(_QUERY_START.match(code) or _WRITE_START.match(code))


def open_select(run: Run, text: str) -> Source:
    """The rows are copied, since a query may give other rows or another order when it is run again."""
    code = _code(text, _QUOTED_IN_SPARK if run.dialect.backslash_escapes else _QUOTED).rstrip("; \t\r\n")
    if not _QUERY_START.match(code) or ";" in code or _NESTED_WRITE.search(code):
        raise Error("data given as SQL must be one SELECT that only reads; run other statements beforehand")
    depths = list(
        itertools.accumulate((1 if mark == "(" else -1 for mark in re.findall("[()]", code)), initial=0)
    )
    if min(depths) < 0 or depths[-1] or re.search("['\"`]", code):
        raise Error("the query's brackets or quotes do not pair up; check its text")
    table = run.save(query(step("read/select", named="selected", select=Sql(text[: len(code)]))))
    return Source(table, run.columns(table), "the query")


def _code(text: str, quoted: str) -> str:
    """The text at its own length, with spaces for comments and underscores for whatever is quoted."""
    token, pieces, at = re.compile(rf"--[^\r\n]*|/\*|{quoted}", re.DOTALL), [], 0
    while found := token.search(text, at):
        end, depth = found.end(), int(found[0] == "/*")
        while depth:  # comments nest
            mark = _COMMENT_MARK.search(text, end)
            end, depth = (mark.end(), depth + (1 if mark[0] == "/*" else -1)) if mark else (len(text), 0)
        pieces += [text[at : found.start()], (" " if found[0][0] in "-/" else "_") * (end - found.start())]
        at = end
    return "".join(pieces) + text[at:]


def open_table(run: Run, text: str) -> Source | None:
    for table in _readings(text):
        relations = run.relations(table.qualifiers)
        loose = [name for name in relations if name.lower() == table.name.lower()]
        if table.name in loose or len(loose) == 1:
            name = table.name if table.name in loose else loose[0]
            return open_relation(run, Table(name, table.qualifiers), relations[name])
    return None


def open_relation(run: Run, table: Table, kind: str) -> Source:
    label = f"{kind.lower()} {str(table)!r}"
    if kind == "VIEW":
        table = run.save(query(step("engine/all", named="viewed", table=table)))
    return Source(table, run.columns(table), label)


def _readings(text: str) -> list[Table]:
    """The text as one name, then as SQL would read it: [catalog.][schema.]name, each perhaps quoted."""
    readings = [Table(text)]
    if re.fullmatch(rf"(?:{_PART})(?:\.(?:{_PART})){{0,2}}", text):
        *qualifiers, name = (
            part[1:-1].replace('""', '"') if part[0] in '"`' else part for part in re.findall(_PART, text)
        )
        readings.append(Table(name, tuple(qualifiers)))
    return list(dict.fromkeys(readings))
