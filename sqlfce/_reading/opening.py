"""Tells files, tables, queries and frames apart, and opens each."""

import os
from collections.abc import Mapping
from pathlib import Path

from sqlfce._engines import Engine
from sqlfce._engines.duckdb.engine import DuckDBEngine
from sqlfce._errors import Error
from sqlfce._reading.options import ReadOptions
from sqlfce._reading.source import Source, ValueType
from sqlfce._sql import Table, query, step


def open_source(
    engine: Engine,
    data: object,
    options: ReadOptions,
    *,
    expect: Mapping[str, ValueType] | None = None,
    categorical: tuple[str, ...] = (),
    unused: tuple[str, ...] | None = None,
) -> Source:
    """Open `data` for the current verb.

    `expect` gives the columns whose meaning is known: a model's attributes, or those of --numeric.
    In training, `categorical` names the columns (the target too) in which a word among numbers is no
    mistake, and `unused` those that are no attribute; `unused=None` means that only `expect` is used.
    """
    assert isinstance(engine, DuckDBEngine)
    if not isinstance(data, str | os.PathLike):
        table = engine.register(data)
        return Source(table, engine.columns(table), "the data")
    text = os.fspath(data)
    if Path(text).is_file():
        table = engine.view(query(step("engine/all", named="file", table=text)))
        return Source(table, engine.columns(table), repr(text), [Path(text)])
    if text in engine.relations(()):
        return Source(Table(text), engine.columns(Table(text)), f"table {text!r}")
    raise Error(f"there is no file or table {text!r}; check the spelling and --db")
