"""Parquet and Arrow files, which bring their own types and are read where they lie."""

import itertools
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pyarrow
import pyarrow.parquet

from sqlfce._engines import LocalRun
from sqlfce._errors import Error
from sqlfce._reading.files import File, start_of
from sqlfce._reading.frames import arrow_table
from sqlfce._reading.grid import Field, Grid
from sqlfce._reading.source import folded, refuse_duplicates
from sqlfce._sql import Name, Table, query, step


@contextmanager
def _intact(file: File, kind: str) -> Iterator[None]:
    try:
        yield
    except (pyarrow.ArrowException, OSError) as error:
        cause = str(error).splitlines()[0]
        raise Error(f"{file.label} is cut off, damaged or not {kind} ({cause}); write it again") from None


def typed_grids(run: LocalRun, files: Sequence[File]) -> list[Grid]:
    """Neighbours of one kind share a grid, so that the statement does not grow with the files."""
    if files[0].format == "arrow":
        return [_arrow_grid(run, file) for file in files]
    kinds, sizes = {}, {}
    for file in files:
        with _intact(file, "Parquet"), pyarrow.parquet.ParquetFile(file.path) as parquet:
            schema, sizes[file.path] = parquet.schema_arrow, parquet.metadata.num_rows
        refuse_duplicates(schema.names, file.label)
        # The engine lines up integers and doubles by itself, without losing a digit.
        columns = {(field.name, re.sub(r"^(u?int\d+|double|null)$", "", str(field.type))) for field in schema}
        # A column of this name hides the engine's own, which tells a grid's files apart.
        alone = file.partitions and "file_index" in map(folded, schema.names) and file.path
        kinds[file.path] = (columns, list(file.partitions), alone)
    groups = [list(alike) for _, alike in itertools.groupby(files, key=lambda file: kinds[file.path])]
    return [_grid(run, run.view(query(step("read/parquet", files=g))), g, sizes) for g in groups]


def _arrow_grid(run: LocalRun, file: File) -> Grid:
    import pyarrow.dataset

    with _intact(file, "Arrow"):
        if start_of(file.path, file.label).startswith(b"ARROW1"):
            data = pyarrow.dataset.dataset(file.path, format="ipc")
        else:
            data = pyarrow.ipc.open_stream(pyarrow.memory_map(str(file.path))).read_all()
        return _grid(run, arrow_table(run, data, file.label), [file], {})


def _grid(run: LocalRun, table: Table, files: Sequence[File], sizes: dict[Path, int]) -> Grid:
    columns = [column for column in run.columns(table) if column.name != "sqlfce_file"]
    fields = [Field(c.name, Name(c.name), frozenset(() if "NULL" in c.type else [c.family])) for c in columns]
    return Grid(table, fields, files, files[0].label, sizes=[sizes[file.path] for file in files if sizes])
