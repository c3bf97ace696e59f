"""Data held by the calling program: Arrow objects, data frames and relations."""

from typing import Any

import pyarrow

from sqlfce._engines import LocalRun
from sqlfce._errors import Error, UsageError
from sqlfce._reading.files import reported, scratch_file
from sqlfce._reading.source import Source, refuse_duplicates
from sqlfce._sql import Table

# The engine has no 16-bit float, and Arrow cannot apply the engine's filters to a string view.
_SUBSTITUTES = {"halffloat": pyarrow.float32(), "string_view": pyarrow.large_string()}


def open_frame(run: LocalRun, data: object) -> Source:
    return Source(table := arrow_table(run, data, "the data"), run.columns(table), "the data")


def arrow_table(run: LocalRun, data: Any, label: str) -> Table:
    data = _from_pandas(data) if hasattr(data, "iloc") and hasattr(data, "columns") else data
    data = data.collect() if type(data).__name__ == "LazyFrame" else data
    data = data.to_reader() if type(data).__name__ == "Scanner" else data
    is_dataset = type(data).__module__.startswith("pyarrow._dataset")
    try:
        rows = data if is_dataset else pyarrow.RecordBatchReader.from_stream(data)
    except (TypeError, pyarrow.ArrowInvalid):
        raise UsageError(
            f"cannot read a {type(data).__name__}; pass a path, a table's name, a SELECT, a pyarrow table "
            "or dataset, a pandas or polars frame, or a relation"
        ) from None
    if not rows.schema.names:
        raise Error(f"{label} has no columns")
    refuse_duplicates(rows.schema.names, label)
    if is_dataset:
        return run.register(rows)
    if hasattr(data, "sql_query") or not hasattr(data, "shape"):
        # By way of a file: a stream may come from this connection, which cannot stream into itself.
        with reported(label), pyarrow.ipc.new_stream(path := str(scratch_file(run)), rows.schema) as writer:
            for batch in rows:
                writer.write_batch(batch)
        return run.load(pyarrow.ipc.open_stream(pyarrow.OSFile(path)))
    table = rows.read_all()
    columns = [column.cast(_SUBSTITUTES.get(str(column.type), column.type)) for column in table.columns]
    return run.register(pyarrow.table(columns, names=table.column_names))


def _from_pandas(frame: Any) -> Any:
    """Arrow looks at every value of an object column, where the engine would look at a sample."""
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame, arrays = frame.reset_index(levels) if levels else frame, []
    for _, column in frame.items():
        try:
            array = pyarrow.array(column, from_pandas=True)
        except (pyarrow.ArrowException, OverflowError, TypeError):
            array = None
        if array is None or isinstance(array.type, pyarrow.ExtensionType):
            array = pyarrow.array(column.astype("string"), from_pandas=True)
        arrays.append(array)
    return pyarrow.table(arrays, names=[str(name) for name in frame.columns])
