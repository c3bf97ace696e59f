"""The reading options, which every verb that takes data accepts."""

import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

from sqlfce._errors import UsageError, suggestion

_DELIMITER_NAMES = {"\\t": "\t", "tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " "}
_DATE_FORMAT = re.compile(r"(?:[^%]|%-?[dmyjHIMS]|%[aAbBYpfgnz%])*")


class ReadOptions(TypedDict, total=False):
    delimiter: str | None
    decimal: str | None
    encoding: str | None
    skip: int | None
    no_header: bool
    null: str | Sequence[str] | None
    date_format: str | None
    sheet: str | int | None


@dataclass(frozen=True)
class Options:
    """`ReadOptions`, checked."""

    delimiter: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    skip: int | None = None
    no_header: bool = False
    null: tuple[str, ...] = ()
    date_format: str | None = None
    sheet: str | int | None = None


def checked(options: ReadOptions) -> Options:
    known = ReadOptions.__annotations__
    for name in options.keys() - known.keys():
        raise UsageError(f"there is no option {name!r}; {suggestion(name, known)}")
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    return Options(**{name: _CHECKS[name](value) for name, value in given.items()})


def _delimiter(value: object) -> str:
    mark = _DELIMITER_NAMES.get(value, value) if isinstance(value, str) else ""
    if len(mark) != 1 or mark in '"\r\n\0' or mark.isalnum() or not (mark.isascii() or mark.isprintable()):
        raise UsageError(f"--delimiter takes one punctuation mark, such as ';', or 'tab', not {value!r}")
    return mark


def _decimal(value: object) -> object:
    if value not in (".", ","):
        raise UsageError(f"--decimal takes '.' or ',', not {value!r}")
    return value


def _encoding(value: Any) -> object:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding=value)
    except (LookupError, TypeError, ValueError):
        raise UsageError(
            f"--encoding {value!r} is not known; common ones are utf-8, cp1252, latin-1 and utf-16"
        ) from None
    return value


def _skip(value: object) -> int:
    if not isinstance(value, int) or isinstance(value, bool) or value < 0:
        raise UsageError(f"--skip takes the number of lines above the header, from 0 up, not {value!r}")
    return value


def _null(value: object) -> tuple[str, ...]:
    words = list(value) if isinstance(value, Iterable) and not isinstance(value, str | bytes) else [value]
    if not all(isinstance(word, str | int | float) for word in words):
        raise UsageError(f"--null takes the text that stands for a missing value, not {value!r}")
    return tuple(str(word).strip() for word in words)


def _date_format(value: object) -> object:
    if not isinstance(value, str) or not _DATE_FORMAT.fullmatch(value) or not re.search("%-?[yY]", value):
        raise UsageError(
            f"--date-format takes a pattern such as '%d/%m/%Y' or '%m/%d/%y %H:%M', not {value!r}"
        )
    return value


def _sheet(value: object) -> object:
    if isinstance(value, bool) or not (isinstance(value, str) or (isinstance(value, int) and value >= 1)):
        raise UsageError(f"--sheet takes a sheet's name, or its position from 1, not {value!r}")
    return value


_CHECKS: dict[str, Callable[[Any], Any]] = {
    "delimiter": _delimiter,
    "decimal": _decimal,
    "encoding": _encoding,
    "skip": _skip,
    "no_header": bool,
    "null": _null,
    "date_format": _date_format,
    "sheet": _sheet,
}
