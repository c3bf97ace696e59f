"""JSON Lines, or a JSON array of objects, as a grid of text."""

import itertools
import json
from dataclasses import replace

from sqlfce._engines import Run
from sqlfce._errors import Error
from sqlfce._reading.files import File, reported
from sqlfce._reading.grid import Field, Grid, cell_names, refuse_too_wide
from sqlfce._reading.lines import MAX_LINE_BYTES, in_utf8, lines, not_utf8
from sqlfce._reading.request import Request
from sqlfce._reading.source import refuse_duplicates
from sqlfce._sql import query, step

_SHAPE = "give one object a row, as JSON Lines or in an array"


def json_grid(run: Run, file: File, request: Request, careful: bool) -> Grid:
    """With `careful`, the file is first searched for a fault to name."""
    with reported(file.label), file.path.open("rb") as stream:
        start = stream.read(2**16)
    if start.startswith(b"\xef\xbb\xbf"):
        return json_grid(run, in_utf8(run, file, "utf-8-sig"), request, careful)
    if not start.strip():
        raise Error(f"{file.label} is empty; check the step that wrote it")
    is_array = start.lstrip().startswith(b"[")
    # An object alone on its first line is spread over several, so lines do not number the records.
    by_line = not is_array and start.lstrip().splitlines()[0].rstrip() != b"{"
    if careful:
        (_check_lines if by_line else _check_whole)(file)

    def locate(row: int) -> str:
        filled = (number for number, line in lines(file) if line.strip())
        return f"line {next(itertools.islice(filled, row - 1, None), row)}" if by_line else f"record {row}"

    # Once each line is known to be one value, "unstructured" is safe, and takes any line ends.
    layout = "array" if is_array else "newline_delimited" if by_line and not careful else "unstructured"
    records = step("read/json_records", path=file.pattern, layout=layout, line_bytes=MAX_LINE_BYTES)
    keys = run.rows(
        query(records, step("read/json_shapes", line_bytes=MAX_LINE_BYTES), step("read/json_keys"))
    )
    for key, _, row in keys:
        if key is None:
            raise Error(
                f"{file.label}, {locate(row)} is not an object with each key once and at most 16 MB; {_SHAPE}"
            )
    # With no records there are no keys either, but scoring nothing should still give its columns.
    keys = keys or [(name, [], 0) for name in request.expect]
    if not keys:
        raise Error(f"{file.label} has no rows; {_SHAPE}")
    refuse_too_wide(len(keys), file.label)
    fields = [
        _field(Field(key.replace("\0", "").strip() or f"column{position}", cell), set(types) - {"NULL"})
        for position, ((key, types, _), cell) in enumerate(zip(keys, cell_names(len(keys)), strict=True), 1)
    ]
    refuse_duplicates([field.name for field in fields], file.label)
    if all(field.nested for field in fields):
        raise Error(f"{file.label} holds only nested values, such as {fields[0].name!r}; {_SHAPE}")
    pointers = ["/" + key.replace("~", "~0").replace("/", "~1") for key, _, _ in keys]
    table = run.save(query(records, step("read/json_cells", fields=fields, pointers=pointers)))
    return Grid(table, fields, file.label, locate, run.count(table))


def _field(field: Field, types: set[str]) -> Field:
    nested = bool(types & {"OBJECT", "ARRAY"})
    return replace(field, stored_numbers="DOUBLE" in types, stored_text=types == {"VARCHAR"}, nested=nested)


def _malformed(file: File, line: int, cause: str) -> Error:
    return Error(f"{file.label}, line {line} is not valid JSON ({cause}); correct it")


def _check_lines(file: File) -> None:
    for number, line in lines(file):
        try:
            if line.strip():
                json.loads(line, parse_int=str)
        except json.JSONDecodeError as error:
            raise _malformed(file, number, f"{error.msg} at character {error.pos + 1}") from None
        except RecursionError:
            raise _malformed(file, number, "nested too deeply") from None


def _check_whole(file: File) -> None:
    """Python names the line, but needs the whole file in memory; a large one keeps DuckDB's words."""
    if file.path.stat().st_size <= 4 * MAX_LINE_BYTES:
        try:
            json.loads(file.path.read_bytes().decode(), parse_int=str)
        except UnicodeDecodeError as error:
            raise not_utf8(file, error.object.count(b"\n", 0, error.start) + 1) from None
        except json.JSONDecodeError as error:
            raise _malformed(file, error.lineno, f"{error.msg} at character {error.colno}") from None
        except RecursionError:
            raise _malformed(file, 1, "nested too deeply") from None
