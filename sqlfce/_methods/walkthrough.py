"""One row's answer, and the parts of its walkthrough that several methods share."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from sqlfce._engines import Run
from sqlfce._methods.fitted import Fitted
from sqlfce._options import names
from sqlfce._results import Section, shown


@dataclass(frozen=True)
class OneRow:
    run: Run  # still open, for a method that has more to look up
    values: Sequence[str | float | None]  # by attribute
    codes: Sequence[int]  # 0 if missing, -1 if unseen
    answer: Mapping[str, Any]  # the row of `scored`
    contributions: Sequence[Mapping[str, Any]]
    evidence: Sequence[Mapping[str, Any]]


def evidence_sections(fitted: Fitted, row: OneRow) -> list[Section]:
    if not (evidence := row.evidence):
        return []
    count, support = len(fitted.attributes), evidence[0]["support"]
    rows = []
    for e in evidence:
        differing = names("differs_on", e["differs_on"])
        agreeing = [a.name for a in fitted.attributes if a.name not in differing]
        agrees = "all" if not differing else f"the other {len(agreeing)}" if len(agreeing) > 4 else agreeing
        rows.append((str(e["training_row"]), str(e["class"]), e["jdcn"], agrees, differing))
    extent = f"{support:,}" if support <= len(evidence) else f"the first {len(evidence)} of {support:,}"
    title = f"The training rows that decided ({extent}), compared on {count} attributes"
    return [Section(title, ("training row", "class", "JDCN", "agrees on", "differs on"), rows)]


def contributions_section(
    fitted: Fitted,
    row: OneRow,
    title: str = "What each attribute gave each class",
    cell: Callable[[Mapping[str, Any]], object] = itemgetter("contribution"),
) -> Section:
    """An attribute or word a line, and a column for each class that got anything."""
    classes = list(dict.fromkeys(c["class"] for c in row.contributions if c["contribution"]))
    cells: dict[str, dict[str, dict[object, object]]] = defaultdict(lambda: defaultdict(dict))
    for c in row.contributions:
        line = f"{c['attribute']}: {c['word']}" if c.get("word") else c["attribute"]
        cells[c["attribute"]][line][c["class"]] = cell(c)
    rows = [
        (line, a.weight, *map(given.get, classes))
        for a in fitted.attributes
        for line, given in (cells[a.name] or {a.name: {}}).items()
    ]
    return Section(title, ("attribute", "weight", *map(shown, classes)), rows)
