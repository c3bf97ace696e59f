"""Pipelines that are planned once and then given a few rows at a time.

DuckDB keeps the plan of a prepared statement only if it scans no table. So the rows arrive in a parameter, and
small tables are written into the statement. Both travel as text, which every simple type reads back from.
"""

import secrets
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import duckdb

from sqlfce._engines.columns import Column
from sqlfce._sql import Name, Query, Sql, Table, query, step

if TYPE_CHECKING:
    from sqlfce._engines.duckdb.connection import DuckDBConnection
    from sqlfce._engines.duckdb.run import DuckDBRun

_MOST_PLANS = 8
_MOST_ROWS = 20
_MOST_WRITTEN_ROWS = 1000


class Plans:
    def __init__(self, connection: "DuckDBConnection") -> None:
        self._connection = connection
        self._names: dict[Hashable, Name | None] = {}  # the latest last; None if it was asked for only once

    def call(
        self,
        run: "DuckDBRun",
        key: Hashable,
        table: Table,
        columns: Sequence[Column],
        pipeline: Callable[[], Query],
        written: Mapping[str, Table],
    ) -> Query | None:
        key = (key, *columns)
        is_repeated = key in self._names
        self._names[key] = self._names.pop(key, None)
        if len(self._names) > _MOST_PLANS:
            self._forget(next(iter(self._names)))
        if not is_repeated or any(column.family == "other" for column in columns):
            return None
        rows = self._texts(table, columns, _MOST_ROWS + 1)
        if not 0 < len(rows) <= _MOST_ROWS:
            return None
        name = self._names[key] or self._prepare(run, columns, pipeline(), written)
        self._names[key] = name
        return query(
            step("duckdb/execute", statement=name, rows=[[*row, str(n)] for n, row in enumerate(rows, 1)])
        )

    def _texts(self, table: Table, columns: Sequence[Column], most: int) -> list[tuple[str | None, ...]]:
        return self._connection.fetch(
            self._connection.sql("duckdb/texts", table=table, columns=columns, most=most)
        )

    def _prepare(
        self, run: "DuckDBRun", columns: Sequence[Column], pipeline: Query, written: Mapping[str, Table]
    ) -> Name:
        def typed(columns: Sequence[Column], rows: object = None) -> Query:
            return query(
                step("duckdb/typed_texts", types={Name(c.name): Sql(c.type) for c in columns}, rows=rows)
            )

        inputs = {**pipeline.inputs, "source": typed([*columns, Column("sqlfce_row", "integer", "BIGINT")])}
        for part, table in written.items():
            own = run.columns(table)
            inputs[part] = typed(own, self._texts(table, own, _MOST_WRITTEN_ROWS))
        name = Name(f"sqlfce_{secrets.token_hex(4)}")
        select = query(*pipeline.steps, **inputs).sql(run.dialect)
        self._connection.execute(run.sql("duckdb/prepare", statement=name, select=select))
        return name

    def _forget(self, key: Hashable) -> None:
        if name := self._names.pop(key):
            with suppress(duckdb.Error):
                self._connection.execute(self._connection.sql("duckdb/deallocate", statement=name))

    def close(self) -> None:
        for key in list(self._names):
            self._forget(key)
