"""A sheet of an Excel workbook, as a grid of text."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from sqlfce._engines import LocalRun
from sqlfce._errors import Error, listing, require, suggestion, warn
from sqlfce._reading.files import File, reported
from sqlfce._reading.grid import Grid
from sqlfce._reading.header import HEAD_LINES, Header, find_header, header_fields
from sqlfce._reading.lines import Record
from sqlfce._reading.request import Request
from sqlfce._reading.source import folded
from sqlfce._sql import Ref, query, step

_ERROR_CELLS = {
    "Div0": "#DIV/0!",
    "NA": "#N/A",
    "Name": "#NAME?",
    "Null": "#NULL!",
    "Num": "#NUM!",
    "Ref": "#REF!",
}


def sheet_grid(run: LocalRun, file: File, request: Request) -> Grid:
    fastexcel = require("fastexcel", "excel")
    try:
        with reported(file.label):
            workbook = fastexcel.read_excel(file.path.read_bytes())
        return _grid(run, file, workbook, request)
    except fastexcel.FastExcelError as error:
        cause = str(error).splitlines()[0]
        raise Error(
            f"{file.label} is not a readable Excel workbook ({cause}); save it again as .xlsx"
        ) from None


def _grid(run: LocalRun, file: File, workbook: Any, request: Request) -> Grid:
    import pyarrow
    import pyarrow.compute as compute

    sheet, texts, header = _chosen_sheet(file, workbook, request)
    label = file.label if len(workbook.sheet_names) == 1 else f"sheet {sheet!r} of {file.label}"
    fields = header_fields(header, f"{label}, row {header.record.line}", request)
    above = header.record.line - request.options.no_header
    # As text, numbers are rounded to nine decimals; as booleans, only stored numbers have a value.
    numbers, stored = (_load(workbook, sheet, kind).to_arrow().slice(above) for kind in ("float", "boolean"))
    columns = {}
    for index, field in enumerate(fields):
        columns[field.cell.text] = texts[index].slice(above)
        columns[f"number{index + 1}"], columns[f"stored{index + 1}"] = numbers[index], stored[index]
        values = numbers[index].filter(stored[index].is_valid())
        fractions = compute.any(compute.not_equal(values, compute.floor(values))).as_py()
        fields[index] = replace(field, stored_numbers=bool(fractions))
    cells = [field.cell for field in fields]
    rows = query(
        step("read/sheet", table=run.register(pyarrow.table(columns)), cells=cells),
        step("read/filled_rows", table=Ref("sheet"), cells=cells, header=None),
    )

    def locate(row: int) -> str:
        filled = (record for record in _records(texts, above) if not record.blank)
        return f"row {next(itertools.islice(filled, row - 1, None)).line}"

    return Grid(run.save(rows), fields, label, locate, texts.num_rows)


def _load(workbook: Any, sheet: str, kind: str) -> Any:
    return workbook.load_sheet(sheet, header_row=None, skip_rows=0, schema_sample_rows=None, dtypes=kind)


def _texts(sheet: Any) -> Any:
    """The cells as text, with a failed formula as Excel shows it rather than as an empty cell."""
    import pyarrow

    batch, errors = sheet.to_arrow_with_errors()
    patched: dict[int, list[str | None]] = {}
    for error in errors.errors if errors else ():
        row, column = error.offset_position
        if column not in patched:
            patched[column] = batch[column].to_pylist()
        code = re.search(r"Error\((\w+)\)", error.detail)
        patched[column][row] = _ERROR_CELLS.get(code[1] if code else "", "#VALUE!")
    for column, cells in patched.items():
        batch = batch.set_column(column, batch.schema.names[column], pyarrow.array(cells, pyarrow.string()))
    return batch


def _records(texts: Any, above: int) -> Iterator[Record]:
    for start in range(above, texts.num_rows, HEAD_LINES):
        columns = (column.to_pylist() for column in texts.slice(start, HEAD_LINES).columns)
        for number, cells in enumerate(zip(*columns, strict=True), start + 1):
            yield Record(number, [cell or "" for cell in cells])


def _chosen_sheet(file: File, workbook: Any, request: Request) -> tuple[str, Any, Header]:
    """The sheet of --sheet; otherwise the first visible one with the most columns that the verb asks for."""
    wish = request.options.sheet
    found = []
    for name in workbook.sheet_names if wish is None else [_named_sheet(file, workbook.sheet_names, wish)]:
        sheet = _load(workbook, name, "string")
        if wish is not None or sheet.visible == "visible":
            texts = _texts(sheet)
            filled = (record for record in _records(texts, request.options.skip or 0) if not record.blank)
            if header := find_header(list(itertools.islice(filled, HEAD_LINES)), request):
                found.append((name, texts, header))
    if not found:
        what = file.label if wish is None else f"sheet {wish!r} of {file.label}"
        raise Error(f"{what} is empty; check --sheet and --skip")
    best = max(found, key=lambda entry: entry[2].hits)
    if others := [name for name, _, header in found if header.hits == best[2].hits and name != best[0]]:
        warn(f"{file.label}: read sheet {best[0]!r} and not {listing(others)}; choose with --sheet")
    return best


def _named_sheet(file: File, names: list[str], wish: str | int) -> str:
    for name in names:
        if isinstance(wish, str) and folded(name) == folded(wish):
            return name
    if re.fullmatch("[0-9]{1,9}", str(wish)) and 1 <= int(wish) <= len(names):
        return names[int(wish) - 1]
    raise Error(f"{file.label} has no sheet {wish!r} for --sheet; {suggestion(str(wish), names)}")
