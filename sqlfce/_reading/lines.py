"""A text file's lines and CSV records, with their numbers.

DuckDB reads the rows. This serves to look at the top of a file, to name a place in a message, and to
tidy a file that DuckDB's strict reader refuses.
"""

import re
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from sqlfce._engines import Run
from sqlfce._errors import Error
from sqlfce._reading.files import File, reported, scratch_file

MAX_LINE_BYTES = 16 * 2**20
TOO_LONG = "is longer than the limit of 16 MB"

_UNDECODED = re.compile("[\udc80-\udcff]")
_UP_TO_CLOSING_QUOTE = re.compile(r'((?:[^"]++|"")*+)"')


class Record(NamedTuple):
    line: int  # where it starts
    cells: list[str]
    fault: str | None = None

    @property
    def blank(self) -> bool:
        return not self.fault and not "".join(self.cells).strip()


def in_utf8(run: Run, file: File, encoding: str | None) -> File:
    if encoding is None:
        return file
    copy = scratch_file(run)
    try:
        with (
            reported(file.label),
            file.path.open(encoding=encoding, newline="") as text,
            copy.open("w", encoding="utf-8", newline="") as recoded,
        ):
            shutil.copyfileobj(text, recoded)
    except UnicodeError as error:
        raise Error(f"{file.label} is not {encoding} text ({error}); give the right --encoding") from None
    return replace(file, path=copy)


def not_utf8(file: File, line: int) -> Error:
    return Error(
        f"{file.label}, line {line} is not UTF-8 text; give the file's encoding, such as "
        "--encoding cp1252 or --encoding utf-16"
    )


def lines(file: File) -> Iterator[tuple[int, str]]:
    """Each line with its line end."""
    with (
        reported(file.label),
        file.path.open(encoding="utf-8-sig", errors="surrogateescape", newline="") as text,
    ):
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_BYTES + 3), ""), 1):
            if not line.isascii() and _UNDECODED.search(line):
                raise not_utf8(file, number)
            if 4 * len(line) > MAX_LINE_BYTES and len(line.rstrip("\r\n").encode()) > MAX_LINE_BYTES:
                raise Error(f"{file.label}, line {number} {TOO_LONG}; shorten it, or use Parquet")
            yield number, line


def records(numbered_lines: Iterable[tuple[int, str]], delimiter: str) -> Iterator[Record]:
    """RFC 4180, with any line ends, spaces around a quoted cell, and quotes inside an unquoted one."""
    spaces = "" if delimiter == " " else " *+"
    opening = re.compile(f'{spaces}"')
    ending = re.compile(rf"{spaces}(?:({re.escape(delimiter)})|[\r\n]*\Z)")
    rest = iter(numbered_lines)
    for number, line in rest:
        if '"' in line:
            yield _with_quotes(number, line, rest, delimiter, opening, ending)
        else:
            yield Record(number, line.rstrip("\r\n").split(delimiter))


def _with_quotes(
    number: int,
    line: str,
    rest: Iterator[tuple[int, str]],
    delimiter: str,
    opening: re.Pattern[str],
    ending: re.Pattern[str],
) -> Record:
    cells: list[str] = []
    at, size = 0, len(line.encode())
    while True:
        if not (opened := opening.match(line, at)):
            end = line.find(delimiter, at)
            if end < 0:
                return Record(number, [*cells, line[at:].rstrip("\r\n")])
            cells.append(line[at:end])
            at = end + 1
            continue
        at, pieces = opened.end(), []
        while not (closed := _UP_TO_CLOSING_QUOTE.match(line, at)):
            pieces.append(line[at:])
            at, (_, line) = 0, next(rest, (0, ""))
            size += len(line.encode())
            if not line:
                return Record(number, cells, "opens a quote that is never closed; close it")
            if size > MAX_LINE_BYTES:
                return Record(number, cells, f"starts a row that {TOO_LONG}; look for a quote left open")
        cells.append(("".join(pieces) + closed[1]).replace('""', '"'))
        if not (ended := ending.match(line, closed.end())):
            return Record(number, cells, 'has text after a closing quote; inside quotes, write a quote as ""')
        if not ended[1]:
            return Record(number, cells)
        at = ended.end()
