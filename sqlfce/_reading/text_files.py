"""CSV, Excel and JSON files: their cells are read as text, and the types are decided on every row."""

from collections.abc import Sequence
from dataclasses import replace

import duckdb

from sqlfce._engines import LocalRun
from sqlfce._errors import Error
from sqlfce._reading.conversion import typed_table
from sqlfce._reading.delimited import csv_grid
from sqlfce._reading.files import File
from sqlfce._reading.grid import Grid, place_in_files, refuse_lacking, stacked
from sqlfce._reading.header import all_named
from sqlfce._reading.json_records import json_grid
from sqlfce._reading.lines import in_utf8
from sqlfce._reading.request import Request
from sqlfce._reading.source import Source
from sqlfce._reading.workbook import sheet_grid
from sqlfce._sql import query, step

_REFUSALS = (duckdb.InvalidInputException, duckdb.ConversionException, duckdb.NotImplementedException)


def open_text_files(run: LocalRun, files: Sequence[File], label: str, request: Request) -> Source:
    files = [
        file if file.format == "xlsx" else in_utf8(run, file, request.options.encoding) for file in files
    ]
    try:
        return _open(run, files, label, request, careful=False)
    except _REFUSALS:
        pass
    try:
        return _open(run, files, label, request, careful=True)
    except _REFUSALS as error:
        raise Error(f"cannot read {label}: {str(error).splitlines()[0]}") from error


def _open(run: LocalRun, files: Sequence[File], label: str, request: Request, careful: bool) -> Source:
    grids = [all_named(run, _grid(run, file, request, careful), request) for file in files]
    grid = grids[0]
    if len(files) > 1 or files[0].partitions:
        refuse_lacking(files, [[field.name for field in grid.fields] for grid in grids], request)
        table, fields = stacked(run, [(grid, [file]) for grid, file in zip(grids, files, strict=True)])
        grid = replace(grid, table=table, fields=fields)
    if len(files) > 1:
        sizes = [run.count(grid.table) for grid in grids]
        locate = place_in_files(files, sizes, lambda index, row: grids[index].locate(row))
        grid = replace(grid, label=label, locate=locate, about_rows=sum(sizes))
    if words := request.options.null:
        cells = [field.cell for field in grid.fields if not field.nested]
        nulled = step("read/null_words", table=grid.table, cells=cells, words=words)
        grid = replace(grid, table=run.view(query(nulled)))
    table = typed_table(run, grid, request)
    return Source(table, run.columns(table), grid.label, locate=grid.locate)


def _grid(run: LocalRun, file: File, request: Request, careful: bool) -> Grid:
    if file.format == "xlsx":
        return sheet_grid(run, file, request)
    return (json_grid if file.format == "json" else csv_grid)(run, file, request, careful)
