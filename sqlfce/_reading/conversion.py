"""Turns a grid of text into a table of typed columns."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import duckdb

from sqlfce._engines import Run
from sqlfce._errors import Error, warn
from sqlfce._reading.census import Census
from sqlfce._reading.grid import Field, Grid
from sqlfce._reading.readings import NEARLY_ALL, TEXT, Judge, Reading, words_in
from sqlfce._reading.request import Request
from sqlfce._sql import Name, Query, Table, query, step

# Up to this many rows, looking at every cell first is quicker than planning a check of each.
FEW_ROWS = 2000
_SAMPLE_CELLS = 5000
# Enough of a large file that a column of words in it cannot turn out to be nearly all numbers.
_SAMPLE_SHARE = 1.25 * (1 - NEARLY_ALL)
_MISFIT = "a cell does not fit the type guessed from the first rows"


def typed_table(run: Run, grid: Grid, request: Request) -> Table:
    fields = [field for field in grid.fields if not field.nested and request.expected(field.name) != "text"]
    if fields and grid.about_rows > FEW_ROWS and (table := _in_one_pass(run, grid, fields, request)):
        return table
    return run.save(typed(grid, readings_of(run, grid, fields, request), request))


def readings_of(run: Run, grid: Grid, fields: Sequence[Field], request: Request) -> dict[Field, Reading]:
    """Decided on every row."""
    census = Census(run, grid, request.options.date_format)
    judge = Judge(census, census.tallies(fields), request)
    readings = {field: judge.reading(field) for field in fields}
    if judge.warnings:
        # One stray row, such as units below the header, would otherwise give a warning for every column.
        others = len(judge.warnings) - 1
        warn(judge.warnings[0] + (f" (likewise in {others} more of the columns)" if others else ""))
    return readings


def typed(grid: Grid, readings: Mapping[Field, Reading], request: Request, guessed: bool = False) -> Query:
    columns = [(field, readings.get(field, TEXT)) for field in grid.fields]
    date_format = request.options.date_format
    return query(
        step(
            "read/typed",
            table=grid.table,
            columns=columns,
            date_format=date_format,
            guessed=guessed,
            misfit=_MISFIT,
        )
    )


def _in_one_pass(run: Run, grid: Grid, fields: Sequence[Field], request: Request) -> Table | None:
    """Guess the types from the first rows and check each cell on the way in; None if that does not work.

    The values are those that looking at every row first would give.
    """
    if request.options.date_format:
        return None
    census = Census(run, grid, None, limit=max(min(_SAMPLE_CELLS // len(fields), FEW_ROWS // 2), 100))
    judge = Judge(census, census.tallies(fields), request)
    try:
        readings = {field: judge.reading(field) for field in fields}
    except Error:
        return None
    if not all(judge.can_check(field, reading) for field, reading in readings.items()):
        return None
    try:
        table = run.save(typed(grid, readings, request, guessed=True))
        rows = run.count(table)
    except duckdb.InvalidInputException as error:
        if _MISFIT in str(error):
            return None
        raise
    texts = [field for field in fields if readings[field] is TEXT and request.discovers(field.name)]
    loaded = [replace(field, cell=Name(field.name)) for field in texts]
    _look_for_strays(run, replace(grid, table=table, fields=loaded), rows, request)
    return table


def _look_for_strays(run: Run, grid: Grid, rows: int, request: Request) -> None:
    """Words in the first rows make a column text, but may be strays among the numbers that follow."""
    sample = Census(run, grid, None, limit=int(_SAMPLE_SHARE * rows) + 1).tallies(grid.fields)
    unsettled = [field for field in grid.fields if words_in(sample[field]) <= (1 - NEARLY_ALL) * rows]
    readings_of(run, grid, unsettled, request)
