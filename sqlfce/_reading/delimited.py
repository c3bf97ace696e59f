"""CSV and its relatives, as a grid of text."""

import glob
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlfce._engines import Run
from sqlfce._errors import Error
from sqlfce._reading.files import File, reported, scratch_file
from sqlfce._reading.grid import Grid
from sqlfce._reading.header import HEAD_LINES, Header, extent, find_header, header_fields, numbers_in
from sqlfce._reading.lines import Record, lines, not_utf8, records
from sqlfce._reading.request import Request
from sqlfce._sql import Ref, query, step

_DELIMITERS = ",;\t|"
# DuckDB holds several buffers of twice this size. A longer line sends the file to the careful reader.
_USUAL_LINE_BYTES = 2**20


@dataclass(frozen=True)
class _Layout:
    file: File
    delimiter: str
    header: Header
    has_header: bool

    def rows(self) -> Iterator[Record]:
        below = itertools.islice(lines(self.file), self.header.record.line - 1, None)
        found = itertools.islice(records(below, self.delimiter), int(self.has_header), None)
        return (record for record in found if not record.blank)

    def locate(self, row: int) -> str:
        record = next(itertools.islice(self.rows(), row - 1, None), None)
        return f"line {record.line}" if record else f"row {row}"

    def fits(self, record: Record) -> bool:
        """Only empty cells may be added or left out, and only where the header has no names."""
        cells, names = record.cells, self.header.record.cells
        if record.fault or len(cells) == len(names):
            return not record.fault
        return extent(names) <= len(cells) and extent(cells) <= len(names)

    def refusal(self, record: Record) -> Error:
        place = f"{self.file.label}, line {record.line}"
        if record.fault:
            return Error(f"{place} {record.fault}")
        found, wanted = len(record.cells), len(self.header.record.cells)
        cells = "1 cell" if found == 1 else f"{found} cells"
        fix = (
            "add the missing ones"
            if found < wanted
            else f"put quotes around a value that holds {self.delimiter!r}"
        )
        return Error(
            f"{place} has {cells} where line {self.header.record.line} has {wanted}; "
            f"{fix}, or give --delimiter or --skip if the file is laid out otherwise"
        )


def csv_grid(run: Run, file: File, request: Request, careful: bool) -> Grid:
    """With `careful`, every row is checked first: slower, but it names faults and forgives untidiness."""
    head = _head(file, request.options.skip or 0)
    layout = _layout(file, head, request)
    header = layout.header.record
    if header.fault:
        raise layout.refusal(header)
    if "".join(header.cells).count("\0") > 1:
        raise not_utf8(file, header.line)
    fields = header_fields(layout.header, f"{file.label}, line {header.line}", request)
    cells = [field.cell for field in fields]
    # Files joined end to end repeat their header, which in training would pass for a class of its own.
    in_training = layout.header.hits and request.categorical and not numbers_in(header.cells)
    unrepeatable = header.cells if in_training else None
    if careful or not _is_regular(layout, head):
        reading = _tidy_copy(run, layout, unrepeatable)
        unrepeatable = None
    else:
        reading = {
            "path": file.pattern,
            "delimiter": layout.delimiter,
            "skip": header.line - 1,
            "header": layout.has_header,
            "line_bytes": _USUAL_LINE_BYTES,
            "tidied": False,
        }
    rows = query(
        step("read/csv", cells=cells, **reading),
        step("read/filled_rows", table=Ref("csv"), cells=cells, header=unrepeatable),
    )
    about_rows = file.path.stat().st_size * len(head) // sum(len(line) for _, line in head)
    return Grid(run.view(rows), fields, file.label, layout.locate, about_rows, layout.delimiter)


def _head(file: File, skip: int) -> list[tuple[int, str]]:
    head, size = [], 0
    below = itertools.dropwhile(lambda line: line[0] <= skip or not line[1].strip(), lines(file))
    for number, line in itertools.islice(below, HEAD_LINES):
        head.append((number, line))
        size += len(line)
        if size > 2**17 and len(head) >= 10:
            break
    return head


def _layout(file: File, head: Sequence[tuple[int, str]], request: Request) -> _Layout:
    given = request.options.delimiter
    present = [mark for mark in _DELIMITERS if any(mark in line for _, line in head)]
    # A delimiter that is absent stands for a file of one column, such as 1,5 below the header x.
    absent = [mark for mark in _DELIMITERS if mark not in present][:1]
    layouts = [
        _Layout(file, mark, header, not request.options.no_header)
        for mark in ([given] if given else present + absent)
        if (header := find_header(list(records(head, mark)), request))
    ]
    if not layouts or not any(re.search(r'[^\s,;|"]', line) for _, line in head):
        after = f" below the {request.options.skip} lines of --skip" if request.options.skip else ""
        raise Error(f"{file.label} is empty{after}; check the step that wrote it")
    ranked = sorted(((_merit(layout), layout) for layout in layouts), key=lambda pair: pair[0], reverse=True)
    tied = [layout for merit, layout in ranked if merit == ranked[0][0]]
    if len(tied) > 1 and tied[0].header.record.cells != tied[1].header.record.cells:
        raise Error(
            f"{file.label} splits into columns at {tied[0].delimiter!r} as well as at {tied[1].delimiter!r}; "
            "give --delimiter"
        )
    return tied[0]


def _merit(layout: _Layout) -> tuple[float, ...]:
    header = layout.header
    width = len(header.record.cells)
    fitting = [record for record in header.body if layout.fits(record)]
    return (
        header.hits,
        not header.record.fault,
        width > 1,
        len(fitting),
        sum(numbers_in(record.cells) for record in fitting[:5]),
        width,
    )


def _is_regular(layout: _Layout, head: Sequence[tuple[int, str]]) -> bool:
    """Whether DuckDB will find the same header and cells: it has rules of its own for stray quotes."""
    header = layout.header.record
    above = [line for _, line in itertools.islice(lines(layout.file), header.line - 1)]
    line_ends = {line[len(line.rstrip("\r\n")) :] for line in (*above, *(line for _, line in head))}
    return (
        len(line_ends - {""}) <= 1
        and not any('"' in text for text in (*above, *header.cells))
        and not any(re.search("[\r\n]", cell) for cell in header.cells)
        and layout.delimiter != " "
        and not _would_be_misread(layout)
    )


def _would_be_misread(layout: _Layout) -> bool:
    """DuckDB silently drops a last line that overflows its buffer, and after two or more spaces it takes
    a cell's quotes for part of its text."""
    indented = re.compile(rb'(?:\A|[\r\n]|%b)  +"' % re.escape(layout.delimiter.encode()))
    with layout.file.path.open("rb") as stream:
        while block := stream.read(_USUAL_LINE_BYTES // 2) + stream.readline(_USUAL_LINE_BYTES):
            if len(block) > _USUAL_LINE_BYTES:
                return True
            # Each search is slower than the one before it.
            if b'"' in block and b'  "' in block and indented.search(block):
                return True
    return False


def _tidy_copy(run: Run, layout: _Layout, unrepeatable: list[str] | None) -> dict[str, Any]:
    path, width, longest = scratch_file(run), len(layout.header.record.cells), 0
    with reported(layout.file.label), path.open("wb") as copy:
        for record in layout.rows():
            if not layout.fits(record):
                raise layout.refusal(record)
            cells = (record.cells + [""] * (width - len(record.cells)))[:width]
            if cells == unrepeatable:
                raise Error(
                    f"{layout.file.label}, line {record.line} repeats the header; remove it, or give the "
                    "files that were joined as a glob"
                )
            line = '"' + '","'.join([cell.replace('"', '""') for cell in cells]) + '"\n'
            longest = max(longest, copy.write(line.encode()))
    line_bytes = max(longest + 16, _USUAL_LINE_BYTES)
    return {
        "path": glob.escape(str(path)),
        "delimiter": ",",
        "skip": 0,
        "header": False,
        "line_bytes": line_bytes,
        "tidied": True,
    }
