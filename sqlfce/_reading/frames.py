"""Data held by the calling program: Arrow objects, data frames and DuckDB relations."""

from typing import Any

from sqlfce._engines.duckdb.engine import DuckDBEngine
from sqlfce._errors import Error, UsageError
from sqlfce._reading.source import Source, refuse_duplicates
from sqlfce._sql import Table, query, step


def open_frame(engine: DuckDBEngine, data: Any, label: str = "the data") -> Source:
    packages = {base.__module__.partition(".")[0].lstrip("_") for base in type(data).__mro__}
    if "pandas" in packages and hasattr(data, "columns"):
        table = _pandas(engine, data, label)
    elif "duckdb" in packages and hasattr(data, "columns"):
        table = _relation(engine, data, label)
    else:
        table = _arrow(engine, data.collect() if type(data).__name__ == "LazyFrame" else data, label)
    return Source(table, engine.columns(table), label)


def _check_names(names: list[str], label: str) -> None:
    if not names:
        raise Error(f"{label} has no columns")
    refuse_duplicates(names, label)


def _pandas(engine: DuckDBEngine, frame: Any, label: str) -> Table:
    _check_names([str(name) for name in frame.columns], label)
    return engine.register(frame)


def _relation(engine: DuckDBEngine, relation: Any, label: str) -> Table:
    import pyarrow

    _check_names(relation.columns, label)
    # A connection cannot stream a result into a statement of its own, so the rows are fetched whole.
    return engine.register(pyarrow.table(relation))


def _arrow(engine: DuckDBEngine, data: Any, label: str) -> Table:
    import pyarrow

    if type(data).__module__.startswith("pyarrow._dataset"):
        if hasattr(data, "scanner"):
            _check_names(data.schema.names, label)
            return engine.register(data)
        data = data.to_reader()
    try:
        reader = pyarrow.RecordBatchReader.from_stream(data)
    except (TypeError, pyarrow.ArrowInvalid):
        raise UsageError(
            f"cannot read a {type(data).__name__}; pass a path, a table's name, a SELECT, a pyarrow table "
            "or dataset, a pandas or polars frame, or a DuckDB relation"
        ) from None
    _check_names(reader.schema.names, label)
    if hasattr(data, "shape"):
        return engine.register(reader.read_all())
    return engine.save(query(step("engine/all", named="streamed", table=engine.register(reader))))
