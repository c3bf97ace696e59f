"""Counts the forms in which a grid's cells are spelled. The forms are defined in sql/read/forms.sql."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlfce._engines import Run
from sqlfce._reading.grid import Field, Grid
from sqlfce._sql import Step, query, step

_FEW_CELLS = 20_000


@dataclass
class Tally:
    """The filled cells of one column."""

    cells: dict[str, int] = field(default_factory=dict)  # by form, words for a missing value apart
    missing_words: int = 0
    verbatim: bool = True  # every cell would print back as it was typed
    bare: bool = True  # no outer spaces, typographic signs or words for a missing value
    has_clock: bool = False

    @property
    def forms(self) -> set[str]:
        return set(self.cells)

    @property
    def total(self) -> int:
        return sum(self.cells.values())

    def count(self, forms: Collection[str]) -> int:
        return sum(count for form, count in self.cells.items() if form in forms)


@dataclass(frozen=True)
class Census:
    run: Run
    grid: Grid
    date_format: str | None
    limit: int | None = None  # look at the first rows only

    def tallies(self, fields: Sequence[Field]) -> dict[Field, Tally]:
        # Over many rows, a second reading would cost more than planning for every form at once.
        few_rows = self.limit is not None or self.grid.about_rows * len(fields) <= _FEW_CELLS
        tallies = self._tallies(fields, thorough=not few_rows)
        rare = [field for field, tally in tallies.items() if "rare" in tally.cells]
        return tallies | self._tallies(rare, thorough=True)

    def _tallies(self, fields: Sequence[Field], thorough: bool) -> dict[Field, Tally]:
        tallies = {field: Tally() for field in fields}
        if fields:
            counts = self._rows(fields, step("read/census"), thorough=thorough)
            for position, form, cells, verbatim, bare, has_clock in counts:
                tally = tallies[fields[position]]
                tally.verbatim &= verbatim
                tally.bare &= bare
                tally.has_clock |= has_clock
                if form == "missing":
                    tally.missing_words = cells
                else:
                    tally.cells[form] = cells
        return tallies

    def first(self, field: Field, forms: Collection[str]) -> str:
        """The start of a message about the first cell in one of the forms."""
        last = step("read/first_of_form", forms=sorted(forms))
        ((row, cell),) = self._rows([field], last, numbered=True)
        shown = cell if len(cell) <= 60 else cell[:60] + "…"
        return f"{self.grid.label}, {self.grid.locate(row)}: {shown!r} in column {field.name!r}"

    def distinct(self, field: Field, forms: Collection[str]) -> int:
        return int(self._rows([field], step("read/distinct_of_form", forms=sorted(forms)))[0][0])

    def _rows(
        self, fields: Sequence[Field], last: Step, *, numbered: bool = False, thorough: bool = True
    ) -> list[tuple[Any, ...]]:
        cells = {position: field.cell for position, field in enumerate(fields)}
        filled = step(
            "read/filled_cells", table=self.grid.table, cells=cells, limit=self.limit, numbered=numbered
        )
        forms = step("read/forms", date_format=self.date_format, thorough=thorough)
        return self.run.rows(query(filled, forms, last))
