"""The column types that rows keep on their way from one engine to another."""

import re

from sqlfce._engines.columns import Column
from sqlfce._sql import Dialect, Sql

# By DuckDB's name. An unsigned integer takes the next wider type.
_PORTABLE = {
    r"U?TINYINT|SMALLINT": "SMALLINT",
    r"USMALLINT|INTEGER": "INTEGER",
    r"UINTEGER|BIGINT": "BIGINT",
    r"UBIGINT": "DECIMAL(20,0)",
    r"U?HUGEINT": "DECIMAL(38,0)",
    r"FLOAT": "REAL",
    r"TIMESTAMP.* WITH TIME ZONE|TIMESTAMPTZ.*": "TIMESTAMPTZ",
    r"TIMESTAMP.*": "TIMESTAMP",
    r"TIME(_NS)?": "TIME",
    r"DOUBLE|BOOLEAN|DATE|INTERVAL|UUID|DECIMAL\(\d+,\d+\)": r"\g<0>",
}


def portable_type(column: Column) -> str:
    """The nearest type that all engines have to that of a DuckDB column; TEXT if there is none."""
    for form, name in _PORTABLE.items():
        if column.family != "other" and (match := re.fullmatch(form, column.type)):
            return match.expand(name)
    return "BLOB" if column.type == "BLOB" else "TEXT"


def spelled(dialect: Dialect, portable: str) -> Sql:
    names = {"DOUBLE": dialect.type_of(float), "TEXT": dialect.type_of(str), **dialect.type_names}
    return Sql(names.get(portable, portable))
