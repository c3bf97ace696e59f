"""Tables, views and SELECTs of the engine's own database."""

import itertools
import re

from sqlfce._engines import Run
from sqlfce._errors import Error
from sqlfce._reading.source import Source
from sqlfce._sql import Sql, Table, query, step

# SQL, as against a misspelt name of a file or table.
_VERBS = "INSERT|UPDATE|DELETE|MERGE|CREATE|DROP|ALTER|COPY|TRUNCATE|ATTACH"
STATEMENT = re.compile(rf"(?i)[\s(]*(--|/\*|(SELECT|WITH|FROM|VALUES)(?![\w.-])\s*\S|({_VERBS})\s)")
# Both are matched against the kinds of a statement's tokens. One that writes may follow or stand in a WITH.
_READS = r"(L_PAREN )*(SELECT|WITH|FROM|VALUES) "
_WRITES = r"SEMICOLON|PAREN (INSERT INTO|DELETE FROM|MERGE INTO|UPDATE ((?!._PAREN)\w+ )*?SET) "
_PART = r'"(?:[^"]|"")+"|`[^`]+`|[^."`]+'


def one_select(run: Run, text: str) -> Sql:
    """The text without a closing semicolon, if it is one statement that only reads."""
    import sqlglot

    try:
        tokens = sqlglot.tokenize(text, run.dialect.name)
    except sqlglot.TokenError:
        raise Error("the query's quotes or comment marks do not pair up; check its text") from None
    while tokens and tokens[-1].token_type.name == "SEMICOLON":
        tokens.pop()
    kinds = "".join(token.token_type.name + " " for token in tokens)
    if not re.match(_READS, kinds) or re.search(_WRITES, kinds):
        raise Error("data given as SQL must be one SELECT that only reads; run other statements beforehand")
    depths = list(itertools.accumulate((kind == "L_PAREN") - (kind == "R_PAREN") for kind in kinds.split()))
    if min(depths) < 0 or depths[-1]:
        raise Error("the query's brackets do not pair up; check its text")
    return Sql(text[: tokens[-1].end + 1])


def open_select(run: Run, text: str) -> Source:
    """The rows are copied, since a query may give other rows or another order when it is run again."""
    table = run.save(query(step("read/select", named="selected", select=one_select(run, text))))
    return Source(table, run.columns(table), "the query")


def open_table(run: Run, text: str) -> Source | None:
    """Takes the text as one name, then as SQL would: [catalog.][schema.]name, each quoted or folded."""
    paths: list[tuple[str, ...]] = [(text,)]
    if re.fullmatch(rf"(?:{_PART})(?:\.(?:{_PART})){{0,2}}", text):
        parts = re.findall(_PART, text)
        paths.append(tuple(part[1:-1].replace('""', '"') if part[0] in '"`' else part for part in parts))
        paths.append(tuple(b if a[0] in '"`' else b.lower() for a, b in zip(parts, paths[-1], strict=True)))
    for *qualifiers, name in dict.fromkeys(paths):
        kinds = run.relations(tuple(qualifiers))
        found = [name] if name in kinds else [known for known in kinds if known.lower() == name.lower()]
        if len(found) == 1:
            table, kind = Table(found[0], tuple(qualifiers)), kinds[found[0]]
            rows = run.save(query(step("engine/all", table=table))) if kind == "VIEW" else table
            return Source(rows, run.columns(rows), f"{kind.lower()} {str(table)!r}")
    return None
