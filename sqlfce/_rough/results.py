"""What `dependency` and `reducts` return."""

from dataclasses import dataclass

from sqlfce._results import Result, Section


@dataclass(frozen=True)
class AttributeDependency:
    name: str
    gamma: float  # of this attribute alone
    significance: float  # what γ loses without it
    cuts: list[float] | None  # the edges of its bins, if it has any
    terms: list[float] | None  # the centres of its fuzzy terms, if it has any


@dataclass(frozen=True)
class Dependency(Result):
    """How far attributes determine the class: together, and each one."""

    gamma: float
    positive_rows: float  # a whole number unless fuzzy
    rows: int
    attributes: list[AttributeDependency]

    def _sections(self) -> list[Section]:
        facts = [("gamma", self.gamma), ("positive rows", self.positive_rows), ("rows", self.rows)]
        columns = ["attribute", "gamma", "significance"]
        rows: list[list[object]] = [[a.name, a.gamma, a.significance] for a in self.attributes]
        for column in ("cuts", "terms"):
            if any(getattr(a, column) for a in self.attributes):
                columns.append(column)
                for row, attribute in zip(rows, self.attributes, strict=True):
                    row.append(getattr(attribute, column) or "")
        return [Section("Together", (), facts), Section("Each attribute", columns, rows)]

    def _table(self) -> Section:
        rows = [(a.name, a.gamma, a.significance, self.gamma) for a in self.attributes]
        return Section("", ("attribute", "gamma", "significance", "gamma_together"), rows)


@dataclass(frozen=True)
class Reducts(Result):
    """Minimal sets of attributes that determine the class as well as all of them do."""

    reducts: list[list[str]]
    core: list[str] | None  # None if it would take too long a search
    gamma: float

    def _sections(self) -> list[Section]:
        core = "not searched" if self.core is None else self.core or "none"
        rows = [(place, len(names), names or "none") for place, names in enumerate(self.reducts, 1)]
        return [
            Section("", (), [("gamma", self.gamma), ("core", core)]),
            Section("", ("reduct", "size", "attributes"), rows),
        ]

    def _table(self) -> Section:
        rows = [
            (place, name, None if self.core is None else name in self.core, self.gamma)
            for place, names in enumerate(self.reducts, 1)
            for name in names or [""]
        ]
        return Section("", ("reduct", "attribute", "in_core", "gamma"), rows)
