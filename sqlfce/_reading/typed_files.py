"""Parquet and Arrow files, which bring their own types and are read where they lie."""

import itertools
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import duckdb

from sqlfce._engines import Column, LocalRun
from sqlfce._errors import Error
from sqlfce._reading.conversion import readings_of, typed
from sqlfce._reading.files import File
from sqlfce._reading.frames import open_frame
from sqlfce._reading.grid import Field, Grid, place_in_files, refuse_lacking, stacked
from sqlfce._reading.readings import Reading
from sqlfce._reading.request import Request
from sqlfce._reading.source import Source, folded, refuse_duplicates
from sqlfce._sql import Name, query, step

# Files that one table holds together.
_Part = tuple[Source, Sequence[File]]
_FILE_INDEX = "sqlfce_file"


def open_parquet(run: LocalRun, files: Sequence[File], label: str, request: Request) -> Source:
    if len(files) == 1 and not files[0].partitions:
        source = _parquet(run, files, files[0].label)
        # DuckDB renames the second of two columns a and A to A_1.
        if any(re.search(r"_\d+$", column.name) for column in source.columns):
            _schemas(run, files)
        return source
    schemas = _schemas(run, files)
    refuse_lacking(files, [list(schema) for schema in schemas], request)
    # DuckDB lines up most columns by itself. Files are kept apart where it would lose digits or miss
    # a difference in spaces, and where a column changes between text and another type.
    parts: list[_Part] = []
    traits = {file.path: _traits(file, schema) for file, schema in zip(files, schemas, strict=True)}
    for _, group in itertools.groupby(files, key=lambda file: traits[file.path]):
        alike = list(group)
        parts.append((_parquet(run, alike, label), alike))
    sizes = dict(run.rows(query(step("read/parquet_sizes", paths=[file.pattern for file in files]))))
    return _combined(run, parts, [sizes[str(file.path.absolute())] for file in files], label, request)


def open_arrow(run: LocalRun, files: Sequence[File], label: str, request: Request) -> Source:
    sources = [_arrow(run, file) for file in files]
    if len(files) == 1 and not files[0].partitions:
        return sources[0]
    refuse_lacking(files, [[column.name for column in source.columns] for source in sources], request)
    parts: list[_Part] = [(source, [file]) for source, file in zip(sources, files, strict=True)]
    return _combined(run, parts, [run.count(source.table) for source in sources], label, request)


def _arrow(run: LocalRun, file: File) -> Source:
    import pyarrow
    import pyarrow.dataset

    try:
        with file.path.open("rb") as stream:
            if stream.read(6) == b"ARROW1":
                return open_frame(run, pyarrow.dataset.dataset(file.path, format="ipc"), file.label)
        return open_frame(
            run, pyarrow.ipc.open_stream(pyarrow.memory_map(str(file.path))).read_all(), file.label
        )
    except (pyarrow.ArrowException, OSError) as error:
        raise _damaged(file.label, "Arrow", error) from None


def _damaged(label: str, kind: str, error: Exception) -> Error:
    return Error(f"{label} is cut off, damaged or not {kind} ({str(error).splitlines()[0]}); write it again")


@contextmanager
def _reading(files: Sequence[File]) -> Iterator[None]:
    try:
        yield
    except (duckdb.InterruptException, duckdb.OutOfMemoryException):
        raise
    except duckdb.Error as error:
        named = [
            file.label
            for file in files
            if len(files) == 1 or f"{file.path.absolute()}'" in str(error).replace('"', "'")
        ]
        raise _damaged(named[0] if named else "one of the files", "Parquet", error) from error


def _parquet(run: LocalRun, files: Sequence[File], label: str) -> Source:
    indexed = len(files) > 1 and any(file.partitions for file in files)
    with _reading(files):
        table = run.view(query(step("read/parquet", paths=[file.pattern for file in files], indexed=indexed)))
        return Source(table, [column for column in run.columns(table) if column.name != _FILE_INDEX], label)


def _schemas(run: LocalRun, files: Sequence[File]) -> list[dict[str, str]]:
    """Each file's columns, with their physical types."""
    with _reading(files):
        nodes = run.rows(query(step("read/parquet_schemas", paths=[file.pattern for file in files])))
    trees: dict[str, list[tuple[str, str, int]]] = {}
    for path, name, physical_type, children in nodes:
        trees.setdefault(path, []).append((name, physical_type, children))
    schemas = []
    for file in files:
        columns, descendants = [], 0
        for name, physical_type, children in trees[str(file.path.absolute())][1:]:
            if descendants:
                descendants -= 1
            else:
                columns.append((name, physical_type))
            descendants += children
        refuse_duplicates([name for name, _ in columns], file.label)
        schemas.append(dict(columns))
    return schemas


def _traits(file: File, schema: dict[str, str]) -> object:
    if file.partitions and "file_index" in map(folded, schema):
        return file.path  # this column hides DuckDB's own, which tells the files of one table apart
    return {(name, kind if kind in ("FLOAT", "BYTE_ARRAY") else "") for name, kind in schema.items()}


def _combined(
    run: LocalRun, parts: Sequence[_Part], sizes: Sequence[int], label: str, request: Request
) -> Source:
    files = [file for _, alike in parts for file in alike]
    locate = place_in_files(files, sizes, lambda _, row: f"row {row}")
    families: dict[str, set[str]] = {}
    for column in (column for source, _ in parts for column in source.columns):
        if "NULL" not in column.type:
            families.setdefault(folded(column.name), set()).add(column.family)
    grids = [(Grid(source.table, _fields(source.columns), label, locate), alike) for source, alike in parts]
    table, fields = stacked(run, grids)
    grid = Grid(table, fields, label, locate, sum(sizes))
    # Text beside another type is read as text from any other file would be; so are partitions.
    loose = [field for field in fields if request.expected(field.name) != "text"]
    mixed = [field for field in loose if families.get(folded(field.name), set()) > {"text"}]
    keys = {folded(key) for file in files for key in file.partitions} - families.keys()
    partitions = [field for field in loose if folded(field.name) in keys]
    readings = readings_of(run, grid, mixed, request) | _partitions(run, files, partitions, label, request)
    table = run.view(typed(grid, readings, request))
    return Source(table, run.columns(table), label, locate=locate)


def _fields(columns: Sequence[Column]) -> list[Field]:
    return [Field(column.name, Name(column.name), narrow=column.family == "float") for column in columns]


def _partitions(
    run: LocalRun, files: Sequence[File], fields: Sequence[Field], label: str, request: Request
) -> dict[Field, Reading]:
    """Decided on a table with a row for each file, so that no file is read for it."""
    if not fields:
        return {}
    by_key = [{folded(key): value for key, value in file.partitions.items()} for file in files]
    rows = [[values.get(folded(field.name)) for field in fields] for values in by_key]
    table = run.constants("partitions", {field.cell.text: str for field in fields}, rows)
    return readings_of(run, Grid(table, fields, label, lambda row: files[row - 1].label), fields, request)
