"""Finds the header among the first rows of a CSV file or a sheet, and names the columns."""

import re
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlfce._engines import Run
from sqlfce._errors import Error
from sqlfce._reading.grid import Field, Grid, cell_names, refuse_too_wide
from sqlfce._reading.lines import Record
from sqlfce._reading.request import Request
from sqlfce._reading.source import folded, refuse_duplicates
from sqlfce._sql import query, step

# How many lines from the top are searched for the header.
HEAD_LINES = 100

_NUMBER = re.compile(r"\s*[-+]?[\d.,]*\d\s*")


@dataclass(frozen=True)
class Header:
    record: Record  # with --no-header, the first row of data
    body: Sequence[Record]  # the rows of data that were looked at
    hits: int  # how many of the names that the verb asks for are in it


def extent(cells: Sequence[str]) -> int:
    """The position of the last filled cell."""
    return next((len(cells) - back for back, cell in enumerate(reversed(cells)) if cell.strip()), 0)


def numbers_in(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if _NUMBER.fullmatch(cell))


def find_header(head: Sequence[Record], request: Request) -> Header | None:
    """The first row with the most names that the verb asks for, else the first that spans the table."""
    rows = [record for record in head if not record.blank]
    if not rows:
        return None
    if request.options.no_header:
        return Header(rows[0], rows, 0)

    def hits(index: int) -> int:
        return len(request.names.intersection(map(folded, rows[index].cells)))

    width = statistics.median_high(extent(row.cells) for row in rows)

    def spans(index: int) -> bool:
        cells = rows[index].cells
        return extent(cells) >= width and 2 * sum(1 for cell in cells if cell.strip()) > width

    if request.options.skip is not None:
        return Header(rows[0], rows[1:], hits(0))
    chosen = next(filter(spans, range(len(rows))), 0)
    if hits(chosen) < len(request.names):
        # A row of data may hold a column's name too, so a later row must also look like a header.
        rivals = [
            index
            for index in range(len(rows))
            if index <= chosen
            or (hits(index) and _could_name(rows[chosen:index], rows[index], rows[index + 1 :]))
        ]
        chosen = max(rivals, key=lambda index: (hits(index), spans(index)))
    return Header(rows[chosen], rows[chosen + 1 :], hits(chosen))


def _could_name(above: Sequence[Record], row: Record, below: Sequence[Record]) -> bool:
    repeated = any(
        cell.strip() and cell == other
        for later in below
        for cell, other in zip(row.cells, later.cells, strict=False)
    )
    full_above = sum(extent(earlier.cells) >= extent(row.cells) for earlier in above)
    return not repeated and not numbers_in(row.cells) and full_above <= max(len(below), 1)


def header_fields(header: Header, place: str, request: Request) -> list[Field]:
    """A field for each cell of the header; one with no name yet has the name ''."""
    cells = header.record.cells
    refuse_too_wide(len(cells), place)
    if request.options.no_header:
        names = [""] * len(cells)
    else:
        names = [cell.replace("\0", "").strip() for cell in cells]
        if request.names and not header.hits and 2 * numbers_in(cells) > len(cells):
            raise Error(
                f"{place} holds numbers, not column names; add a header, give its line with --skip, or use "
                "--no-header, which names the columns column1, column2 and so on"
            )
    refuse_duplicates([name or _by_position(position) for position, name in enumerate(names, 1)], place)
    return [Field(name, cell) for name, cell in zip(names, cell_names(len(names)), strict=True)]


def _by_position(position: int) -> str:
    return f"column{position}"


def all_named(run: Run, grid: Grid, request: Request) -> Grid:
    """Drops the columns with neither name nor values, and names by position the others that have no name."""
    unnamed = [field for field in grid.fields if not field.name]
    if not unnamed:
        return grid
    counting = step("read/filled_counts", cells=[field.cell for field in unnamed])
    rows, *counts = run.rows(query(step("engine/numbered", table=grid.table), counting))[0]
    filled = dict(zip(unnamed, zip(counts[::2], counts[1::2], strict=True), strict=True))
    last_named = extent([field.name for field in grid.fields])
    fields = []
    for position, field in enumerate(grid.fields, 1):
        count, first = filled.get(field, (0, 0))
        if 0 < last_named < position and 0 < 2 * count <= rows:
            raise Error(
                f"{grid.label}, {grid.locate(first)} has a value in column {position}, which has no name; "
                "remove the value or name the column"
            )
        if field.name or count or (request.options.no_header and _by_position(position) in request.names):
            fields.append(replace(field, name=field.name or _by_position(position)))
    return replace(grid, fields=fields)
