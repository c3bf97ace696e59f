"""Tables, views and SELECTs of the engine's own database."""

import re

from sqlfce._engines import Engine
from sqlfce._errors import Error
from sqlfce._reading.source import Source
from sqlfce._sql import Sql, Table, query, step

_COMMENT = r"--[^\n]*+|/\*.*?\*/"
_QUERY_START = re.compile(rf"(?:\s|\(|{_COMMENT})*+(?:SELECT|WITH|FROM|VALUES)(?![\w.-])\s*\S", re.I | re.S)
_WRITE_START = re.compile(r"\s*(INSERT|UPDATE|DELETE|MERGE|CREATE|DROP|ALTER|COPY|TRUNCATE|ATTACH)\s", re.I)
# A statement that writes, as PostgreSQL allows at the start of a WITH clause's brackets.
_NESTED_WRITE = re.compile(
    r"[()]\s*(?:INSERT\s+INTO|DELETE\s+FROM|MERGE\s+INTO|UPDATE\s[^()]*?\sSET)\b", re.I
)
_ESCAPED = r"'(?:[^'\\]|\\.|'')*+'"
_QUOTED = rf"""{_COMMENT}|\b[eE]{_ESCAPED}|'[^']*+'|"[^"]*+"|`[^`]*+`|(?<!\w)\$(\w*)\$.*?\$\1\$"""
_PART = r'"(?:[^"]|"")+"|`[^`]+`|[^."`]+'


def is_statement(text: str) -> bool:
    return bool(_QUERY_START.match(text) or _WRITE_START.match(text))


def open_select(engine: Engine, text: str) -> Source:
    """The rows are copied, since a query may give other rows or another order when it is run again."""
    select = Sql(_one_select(text, backslash_escapes=engine.dialect.name == "spark"))
    try:
        table = engine.save(query(step("read/select", named="selected", select=select)))
        return Source(table, engine.columns(table), "the query")
    except Error as error:
        raise Error(f"the query failed: {error}") from error


def _one_select(text: str, backslash_escapes: bool) -> str:
    def blank(found: re.Match[str]) -> str:
        return (" " if found[0][0] in "-/" else "_") * len(found[0])

    quoted = f"{_ESCAPED}|{_QUOTED}" if backslash_escapes else _QUOTED
    code = re.sub(quoted, blank, text, flags=re.S).rstrip("; \t\r\n")
    if not _QUERY_START.match(text) or ";" in code or _NESTED_WRITE.search(code):
        raise Error("data given as SQL must be one SELECT that only reads; run other statements beforehand")
    depth = 0
    for bracket in re.findall("[()]", code):
        depth += 1 if bracket == "(" else -1
        if depth < 0:
            break
    if depth:
        raise Error("the query's brackets do not pair up; check its text")
    return text[: len(code)]


def open_table(engine: Engine, text: str) -> Source | None:
    for table in _readings(text):
        relations = engine.relations(table.qualifiers)
        loose = [name for name in relations if name.lower() == table.name.lower()]
        if table.name in loose or len(loose) == 1:
            name = table.name if table.name in loose else loose[0]
            return open_relation(engine, Table(name, table.qualifiers), relations[name])
    return None


def open_relation(engine: Engine, table: Table, kind: str) -> Source:
    label = f"{kind.lower()} {str(table)!r}"
    if kind == "VIEW":
        table = engine.save(query(step("engine/all", named="viewed", table=table)))
    return Source(table, engine.columns(table), label)


def _readings(text: str) -> list[Table]:
    """The text as one name, then as SQL would read it: [catalog.][schema.]name, each perhaps quoted."""
    readings = [Table(text)]
    if re.fullmatch(rf"(?:{_PART})(?:\.(?:{_PART})){{0,2}}", text):
        *qualifiers, name = (
            part[1:-1].replace('""', '"') if part[0] in '"`' else part for part in re.findall(_PART, text)
        )
        readings.append(Table(name, tuple(qualifiers)))
    return list(dict.fromkeys(readings))
