"""A table whose columns go by position, on its way from one or more files to a `Source`."""

import bisect
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlfce._engines import Run
from sqlfce._errors import Error
from sqlfce._reading.files import File
from sqlfce._reading.request import Request
from sqlfce._reading.source import folded
from sqlfce._sql import Name, Table, query, step

MOST_TEXT_COLUMNS = 5000


@dataclass(frozen=True)
class Field:
    name: str  # the user's
    cell: Name  # in the grid's table
    stored_numbers: bool = False  # some fractions were stored as numbers, so their mark is the point
    stored_text: bool = False  # the format has types, and says that every cell is text
    nested: bool = False
    narrow: bool = False  # a 32-bit float


@dataclass(frozen=True)
class Grid:
    table: Table
    fields: Sequence[Field]
    label: str
    locate: Callable[[int], str]
    about_rows: int = 0  # 0 if unknown
    delimiter: str | None = None  # of a CSV file: it hints at the decimal mark


@dataclass(frozen=True)
class Origin:
    """Where one table of a stack gets a column from."""

    cell: Name | None = None
    widen: bool = False
    by_file: Sequence[str | None] = ()


def refuse_too_wide(count: int, place: str) -> None:
    if count > MOST_TEXT_COLUMNS:
        raise Error(
            f"{place} has {count:,} columns; the limit is {MOST_TEXT_COLUMNS:,} for a text file and 1,000 "
            "attributes for a model, so leave some out"
        )


def cell_names(count: int) -> list[Name]:
    return [Name(f"cell{position}") for position in range(1, count + 1)]


def place_in_files(
    files: Sequence[File], sizes: Sequence[int], locate: Callable[[int, int], str]
) -> Callable[[int], str]:
    """Names a row of several files by its own file; `locate` takes the file's index and the row in it."""
    ends = list(itertools.accumulate(sizes))

    def place(row: int) -> str:
        index = min(bisect.bisect_left(ends, row), len(files) - 1)
        return f"{locate(index, row - ends[index] + sizes[index])} of {files[index].label}"

    return place


def refuse_lacking(files: Sequence[File], names: Sequence[Sequence[str]], request: Request) -> None:
    """A column that the verb uses must be in every file, or its absence would pass for missing values."""
    held = [[*own, *file.partitions] for file, own in zip(files, names, strict=True)]
    holders = {folded(name): (name, file) for file, own in zip(files, held, strict=True) for name in own}
    used = {key for key, (name, _) in holders.items() if request.uses(name)}
    for file, own in zip(files, held, strict=True):
        for key in sorted(used.difference(map(folded, own))):
            name, holder = holders[key]
            fix = "" if folded(name) in request.names else ", or name the column in --ignore"
            raise Error(
                f"{file.label} has no column {name!r}, as {holder.label} has; leave the file out{fix}"
            )


def stacked(run: Run, parts: Sequence[tuple[Grid, Sequence[File]]]) -> tuple[Table, list[Field]]:
    """The grids one below the other, matched by column name, with their files' partitions as columns."""
    by_name = [{folded(field.name): field for field in grid.fields} for grid, _ in parts]
    partitions = [
        [{folded(key): value for key, value in file.partitions.items()} for file in files]
        for _, files in parts
    ]
    names: dict[str, str] = {}
    for name in itertools.chain(
        (field.name for grid, _ in parts for field in grid.fields),
        (key for _, files in parts for file in files for key in file.partitions),
    ):
        names.setdefault(folded(name), name)
    fields: list[Field] = []
    origins: list[list[Origin]] = [[] for _ in parts]
    for (key, name), cell in zip(names.items(), cell_names(len(names)), strict=True):
        found = [own[key] for own in by_name if key in own]
        fields.append(
            Field(
                name,
                cell,
                stored_numbers=any(field.stored_numbers for field in found),
                stored_text=bool(found) and all(field.stored_text for field in found),
                nested=any(field.nested for field in found),
            )
        )
        mixed = not all(field.narrow for field in found)
        for row, own, values in zip(origins, by_name, partitions, strict=True):
            if key in own:
                row.append(Origin(own[key].cell, widen=mixed and own[key].narrow))
            elif any(key in value for value in values):
                row.append(Origin(by_file=[value.get(key) for value in values]))
            else:
                row.append(Origin())
    tables = [(grid.table, row) for (grid, _), row in zip(parts, origins, strict=True)]
    return run.view(query(step("read/stack", parts=tables, cells=[field.cell for field in fields]))), fields
