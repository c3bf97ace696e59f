"""Data held by the calling program: Arrow objects, data frames and DuckDB relations."""

from typing import Any

from sqlfce._engines import LocalRun
from sqlfce._errors import Error, UsageError
from sqlfce._reading.files import reported, scratch_file
from sqlfce._reading.source import Source, refuse_duplicates
from sqlfce._sql import Table


def open_frame(run: LocalRun, data: Any, label: str = "the data") -> Source:
    packages = {base.__module__.partition(".")[0].lstrip("_") for base in type(data).__mro__}
    if "pandas" in packages and hasattr(data, "columns"):
        table = _pandas(run, data, label)
    elif "duckdb" in packages and hasattr(data, "columns"):
        table = _relation(run, data, label)
    else:
        table = _arrow(run, data.collect() if type(data).__name__ == "LazyFrame" else data, label)
    return Source(table, run.columns(table), label)


def _check_names(names: list[str], label: str) -> None:
    if not names:
        raise Error(f"{label} has no columns")
    refuse_duplicates(names, label)


def _pandas(run: LocalRun, frame: Any, label: str) -> Table:
    """Through Arrow, which looks at every value of an object column where DuckDB looks at a sample."""
    import pyarrow

    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(levels) if levels else frame
    names = [str(name) for name in frame.columns]
    _check_names(names, label)
    arrays = []
    for _, column in frame.items():
        try:
            array = pyarrow.array(column, from_pandas=True)
        except (pyarrow.ArrowException, OverflowError, TypeError):
            array = None
        if array is None or isinstance(array.type, pyarrow.ExtensionType):
            array = pyarrow.array(column.astype("string"), from_pandas=True)
        arrays.append(array)
    return _registered(run, pyarrow.table(arrays, names=names))


def _registered(run: LocalRun, table: Any) -> Table:
    import pyarrow

    # DuckDB has no 16-bit float, and Arrow cannot apply DuckDB's filters to a string view.
    substitutes = {pyarrow.float16(): pyarrow.float32(), pyarrow.string_view(): pyarrow.large_string()}
    for index, field in enumerate(table.schema):
        for old, new in substitutes.items():
            if field.type == old:
                table = table.set_column(index, field.name, table[index].cast(new))
    return run.register(table)


def _relation(run: LocalRun, relation: Any, label: str) -> Table:
    """By way of a file: the relation may belong to this connection, which cannot stream into itself."""
    import pyarrow

    _check_names(relation.columns, label)
    path, rows = scratch_file(run), pyarrow.RecordBatchReader.from_stream(relation)
    with reported(label), pyarrow.ipc.new_stream(str(path), rows.schema) as writer:
        for batch in rows:
            writer.write_batch(batch)
    with pyarrow.OSFile(str(path)) as stream:
        return run.load(pyarrow.ipc.open_stream(stream))


def _arrow(run: LocalRun, data: Any, label: str) -> Table:
    import pyarrow

    if type(data).__module__.startswith("pyarrow._dataset"):
        if hasattr(data, "scanner"):
            _check_names(data.schema.names, label)
            return run.register(data)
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
        return _registered(run, reader.read_all())
    return run.load(reader)
