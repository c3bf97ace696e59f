"""The user's data, opened in the engine."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from sqlfce._engines import Column
from sqlfce._errors import Error, suggestion
from sqlfce._sql import Table

# What a column's cells mean to a model, however they are stored.
ValueType = Literal["number", "text", "boolean", "timestamp", "time"]


@dataclass(frozen=True)
class Source:
    table: Table  # gives the same rows in the same order at every reading
    columns: Sequence[Column]
    label: str  # for messages
    files: Sequence[Path] = ()
    locate: Callable[[int], str] = "row {:,}".format  # a row's place, in the user's terms

    def find(self, name: str) -> Column | None:
        """By exact name, else ignoring case and outer spaces, else cut to the 63 bytes of a short name."""
        if exact := next((column for column in self.columns if column.name == name), None):
            return exact
        cut = name.encode(errors="replace")[:63].decode(errors="ignore")
        loose = [column for column in self.columns if folded(column.name) == folded(name)]
        loose = loose or [column for column in self.columns if column.name == cut]
        return loose[0] if len(loose) == 1 else None

    def column(self, name: str, option: str) -> Column:
        found = self.find(name)
        if found is None:
            hint = suggestion(name, (column.name for column in self.columns))
            raise Error(f"{self.label} has no column {name!r} for {option}; {hint}")
        return found


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip().casefold())


def refuse_duplicates(names: Iterable[str], place: str) -> None:
    """Engines match names whatever their letter case, and would rename the second of a pair."""
    seen: dict[str, tuple[int, str]] = {}
    for position, name in enumerate(names, 1):
        first, spelling = seen.setdefault(folded(name), (position, name))
        if first != position:
            both = repr(name) if spelling == name else f"{spelling!r} and {name!r}"
            raise Error(f"{place}: columns {first} and {position} have the same name, {both}; rename one")
