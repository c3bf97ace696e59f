"""Decides how each column of text is read, from the forms in which its cells are spelled."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from sqlfce._errors import Error
from sqlfce._reading.census import Census, Tally
from sqlfce._reading.grid import Field
from sqlfce._reading.request import Request
from sqlfce._reading.source import ValueType
from sqlfce._sql import Sql

# A column with more distinct numbers than this, and at least this share of numbers, is meant as numbers.
FEW_VALUES = 10
NEARLY_ALL = 0.99

_DAY_FIRST, _MONTH_FIRST = "%d %m", "%m %d"
_DIGITS = {"bit", "whole", "big", "padded", "formatted_digits"}
_NUMBERS = _DIGITS | {"long", "scientific", "spaced_thousands"}
_EITHER_MARK = {"point_or_thousands", "comma_or_thousands"}
_DATES = {"date", "formatted", "formatted_digits"}
_PLAIN = _DIGITS | {"long", "scientific", "point", "point_or_thousands", "padded_point"}
_WHOLE = {
    ".": _DIGITS | {"spaced_thousands", "comma_thousands", "comma_or_thousands"},
    ",": _DIGITS | {"spaced_thousands", "point_thousands", "point_or_thousands"},
}
# For each type, the forms that each of its conventions can read.
_CONVENTIONS: dict[ValueType, dict[str, set[str]]] = {
    "number": {
        ".": _NUMBERS | _EITHER_MARK | {"point", "padded_point", "comma_thousands", "grouped_point"},
        ",": _NUMBERS | _EITHER_MARK | {"comma", "point_thousands", "grouped_comma"},
    },
    "timestamp": {
        _DAY_FIRST: _DATES | {"day_or_month_first", "day_first"},
        _MONTH_FIRST: _DATES | {"day_or_month_first", "month_first"},
    },
    "boolean": {"": {"boolean", "answer", "bit"}},
    "time": {"": {"time", "duration"}},
}
_TWO_WAYS = _EITHER_MARK | {"day_or_month_first"}
# The forms that speak for a type when a column's type is not known beforehand.
_SIGNS: dict[ValueType, set[str]] = {
    "timestamp": set.union({"any_order"}, *_CONVENTIONS["timestamp"].values()),
    "number": set.union(*_CONVENTIONS["number"].values()),
    "boolean": {"boolean"},
    "time": {"time"},
}
_NOUNS = {"number": "a number", "timestamp": "a date", "boolean": "true or false", "time": "a time"}


@dataclass(frozen=True)
class Reading:
    kind: ValueType | Literal["empty"]
    type: Sql
    convention: str = ""  # the decimal mark, or the order of day and month
    plain: bool = True  # a cast reads every cell
    bare: bool = False  # and no cell has outer spaces or is a word for a missing value
    verbatim: bool = False  # typed only because every cell prints back as it was typed


TEXT = Reading("text", Sql("TEXT"))
EMPTY = Reading("empty", Sql("TEXT"))


class Judge:
    """Reads the columns of one grid, which share their conventions unless their own cells say otherwise."""

    def __init__(self, census: Census, tallies: Mapping[Field, Tally], request: Request) -> None:
        self._census = census
        self._tallies = tallies
        self._request = request
        self.warnings: list[str] = []
        self._shown: dict[ValueType, set[str]] = {kind: set() for kind in _CONVENTIONS}
        for field, tally in tallies.items():
            for kind, conventions in _CONVENTIONS.items():
                able = [name for name, forms in conventions.items() if tally.forms <= forms]
                if len(able) == 1 and not field.stored_numbers and request.expected(field.name) != "text":
                    self._shown[kind].update(able)

    def reading(self, field: Field) -> Reading:
        tally = self._tallies.get(field)
        if tally is None:
            return TEXT
        if kind := self._request.expected(field.name):
            return self._as(kind, field, tally)
        if not tally.cells:
            return EMPTY
        if not self._request.uses(field.name):
            return _passed_through(field, tally)
        if self._request.is_categorical(field.name):
            try:
                return self._discovered(field, tally) or TEXT
            except Error:
                return TEXT
        return self._discovered(field, tally) or self._text(field, tally)

    def can_check(self, field: Field, reading: Reading) -> bool:
        """Whether a reading of the first rows is sure to hold for all, if each later cell fits its type."""
        tally = self._tallies[field]
        if reading is TEXT:
            return not self._request.uses(field.name) or words_in(tally) > 0 or "padded" in tally.forms
        # Decimal commas further down, even in another column, would make 1.234 a whole number.
        open_mark = "point_or_thousands" in tally.forms and "point" not in tally.forms
        return (
            reading.plain
            and reading.convention != ","
            and (self._census.grid.delimiter == "," or not open_mark)
        )

    def _discovered(self, field: Field, tally: Tally) -> Reading | None:
        if _is_code(tally):
            return TEXT
        kind = next((kind for kind, forms in _SIGNS.items() if tally.forms <= forms), None)
        return self._as(kind, field, tally) if kind else None

    def _text(self, field: Field, tally: Tally) -> Reading:
        """Text, unless a few stray words are all that keep the column from being numbers or dates."""
        for kind in ("number", "timestamp"):
            forms = _SIGNS[kind]
            alike = forms | {"measure"} if kind == "number" else forms
            if 2 * tally.count(alike) <= tally.total or tally.count(alike) <= FEW_VALUES:
                continue
            nearly_all = tally.count(forms) >= NEARLY_ALL * tally.total
            varied = self._census.distinct(field, forms if nearly_all else alike) > FEW_VALUES
            if not (varied or nearly_all):
                continue
            stray = f"{self._census.first(field, tally.forms - forms)} is not {_NOUNS[kind]}"
            if varied and nearly_all:
                raise Error(f"{stray}{self._fixes(field)}")
            self.warnings.append(f"{stray}, so the whole column is read as categories{self._fixes(field)}")
        return TEXT

    def _fixes(self, field: Field, option: str = "") -> str:
        fixes = [f"correct it{option}", "name it in --null if it stands for a missing value"]
        if not self._request.expected(field.name):
            fixes.append("name the column in --categorical")
        return "; " + ", ".join(fixes[:-1]) + ", or " + fixes[-1]

    def _as(self, kind: ValueType, field: Field, tally: Tally) -> Reading:
        convention = self._convention(kind, field, tally)
        readable = _CONVENTIONS[kind][convention]
        if field.stored_numbers and self._request.options.decimal == ",":
            readable = readable - {"comma_or_thousands"}
        if strays := tally.forms - readable:
            raise self._refusal(kind, field, strays, convention)
        if kind == "number":
            whole = tally.forms <= _WHOLE[convention] and bool(tally.cells)
            plain = tally.forms <= (_PLAIN if convention == "." else _DIGITS)
            return Reading(
                kind, Sql("BIGINT" if whole else "DOUBLE"), convention, plain, plain and tally.bare
            )
        if kind == "timestamp":
            clock = tally.has_clock or re.search("%-?[HI]", self._request.options.date_format or "")
            type_name = "TIMESTAMP" if clock else "DATE"
        else:
            type_name = "INTERVAL" if "duration" in tally.forms else kind.upper()
        return Reading(kind, Sql(type_name), convention, tally.verbatim, tally.verbatim and tally.bare)

    def _convention(self, kind: ValueType, field: Field, tally: Tally) -> str:
        """By the user's option, else the column's own cells, else the other columns."""
        conventions, options = _CONVENTIONS[kind], self._request.options
        if kind == "number" and (given := "." if field.stored_numbers else options.decimal):
            return given
        order = re.match(r"[^%]*%-?([dm])[^%]*%-?[dm]", options.date_format or "")
        if kind == "timestamp" and order:
            return _DAY_FIRST if order[1] == "d" else _MONTH_FIRST
        counts = {name: tally.count(forms) for name, forms in conventions.items()}
        best = [name for name, count in counts.items() if count == max(counts.values())]
        unclear = tally.forms & _TWO_WAYS
        if len(best) == 1 or not unclear or not tally.forms <= conventions[best[0]]:
            return best[0]
        # 1.234 is a plain number, unless semicolons or other columns suggest decimal commas.
        plain, delimiter = unclear == {"point_or_thousands"}, self._census.grid.delimiter
        if len(self._shown[kind]) == 1 and not (plain and delimiter == ","):
            return min(self._shown[kind])
        if plain and delimiter != ";":
            return "."
        raise self._two_ways(kind, field, unclear)

    def _two_ways(self, kind: ValueType, field: Field, forms: set[str]) -> Error:
        cell = self._census.first(field, forms)
        if kind == "number":
            return Error(
                f"{cell} may hold a decimal mark or a thousands mark; give --decimal . or --decimal ,"
            )
        example = "'%d-%m-%y' or '%y-%m-%d'" if "any_order" in forms else "'%d/%m/%Y' or '%m/%d/%Y'"
        return Error(f"{cell} reads as more than one date; give --date-format, such as {example}")

    def _refusal(self, kind: ValueType, field: Field, strays: set[str], convention: str) -> Error:
        if kind == "timestamp" and strays == {"any_order"}:
            return self._two_ways(kind, field, strays)
        noun, option = _NOUNS[kind], ""
        if kind == "number" and strays <= _SIGNS[kind]:
            noun, option = f"a number with the decimal mark {convention!r}", ", give the mark with --decimal"
        elif kind == "timestamp":
            option = ", give its spelling with --date-format"
            if strays <= _SIGNS[kind]:
                noun += f" with the {'day' if convention == _DAY_FIRST else 'month'} first"
        return Error(f"{self._census.first(field, strays)} is not {noun}{self._fixes(field, option)}")


def _is_code(tally: Tally) -> bool:
    """Digits that a number would not keep: leading zeros, or more than 64 bits hold."""
    if not tally.forms <= _SIGNS["number"]:
        return False
    too_long = "long" in tally.forms and tally.forms <= _DIGITS | {"long"}
    return too_long or bool(tally.forms & {"padded", "padded_point"})


def _passed_through(field: Field, tally: Tally) -> Reading:
    kind: ValueType
    if field.stored_numbers and tally.forms <= _PLAIN and not _is_code(tally):
        return Reading("number", Sql("DOUBLE"), ".")
    if field.stored_text or not tally.verbatim:
        return TEXT
    if tally.forms <= _DIGITS:
        kind, type_name = "number", "BIGINT"
    elif tally.forms <= _PLAIN - {"big"}:
        kind, type_name = "number", "DOUBLE"
    elif tally.forms == {"date"}:
        kind, type_name = "timestamp", "TIMESTAMP" if tally.has_clock else "DATE"
    elif tally.forms == {"time"}:
        kind, type_name = "time", "TIME"
    elif tally.forms == {"boolean"}:
        kind, type_name = "boolean", "BOOLEAN"
    else:
        return TEXT
    return Reading(kind, Sql(type_name), _DAY_FIRST if kind == "timestamp" else ".", verbatim=True)


def words_in(tally: Tally) -> int:
    """The cells that speak against the likelier of numbers and dates."""
    return tally.total - max(tally.count(_SIGNS["number"]), tally.count(_SIGNS["timestamp"]))
