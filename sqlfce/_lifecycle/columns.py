"""The types that stored tables have for their columns, which new rows must take."""

from sqlfce._engines import Column, Run
from sqlfce._sql import Sql, Table


def column_of(run: Run, table: Table, name: str) -> Column:
    return next(column for column in run.columns(table) if column.name == name)


def cast_type(column: Column) -> Sql:
    return Sql(column.type.removeprefix("enum "))
