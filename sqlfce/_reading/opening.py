"""Tells files, tables, queries and frames apart, and opens each."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from sqlfce._engines import Engine
from sqlfce._engines.duckdb.engine import DuckDBEngine
from sqlfce._errors import Error, listing
from sqlfce._reading import database, files
from sqlfce._reading.frames import open_frame
from sqlfce._reading.options import ReadOptions, checked
from sqlfce._reading.request import Request
from sqlfce._reading.source import Source, ValueType
from sqlfce._sql import query, step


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
    request = Request(checked(options), expect or {}, categorical, unused)
    if (table := getattr(engine, "adopt", lambda _: None)(data)) is not None:
        return Source(table, engine.columns(table), "the data")
    if not isinstance(data, str | os.PathLike):
        return _locally(engine, lambda local: open_frame(local, data))
    text = os.fsdecode(data)
    paths = [] if text == "-" else files.existing(text)
    if not paths and text != "-":
        if source := database.open_table(engine, text):
            return source
        paths = files.matching(text)
        if not paths and database.is_statement(text):
            return database.open_select(engine, text)
        if not paths:
            known = listing(engine.relations(()))
            raise Error(f"there is no file or table {text!r}; check the spelling and --db {known}")
    return _locally(engine, lambda local: _open_files(local, text, paths, request))


def _open_files(engine: DuckDBEngine, text: str, paths: list[Path], request: Request) -> Source:
    found = [files.identify(engine, path) for path in paths] or [files.standard_input(engine)]
    rows = query(step("read/files", paths=[file.pattern for file in found], format=found[0].format))
    table = engine.view(rows) if found[0].format == "parquet" else engine.save(rows)
    return Source(table, engine.columns(table), repr(text), paths)


def _locally(engine: Engine, read: Callable[[DuckDBEngine], Source]) -> Source:
    """Files and frames are read by DuckDB, and sent on if the engine is another."""
    if isinstance(engine, DuckDBEngine):
        return read(engine)
    local = DuckDBEngine()
    engine.scratch_name("reader", lambda _: local.close())
    with local.verb():
        source = read(local)
        table = engine.load(local.stream(query(step("engine/all", table=source.table))))
    return replace(source, table=table, columns=engine.columns(table))
