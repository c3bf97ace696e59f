"""The least certain rows, each with what spoke for its two leading classes, and its evidence."""

import csv
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlfce._encoding.attributes import show
from sqlfce._encoding.target import Class
from sqlfce._engines import Run, constants
from sqlfce._methods import method_named
from sqlfce._methods.fitted import Fitted
from sqlfce._scoring import pipelines
from sqlfce._scoring.batches import Batches, Input
from sqlfce._scoring.verbs import batches_for
from sqlfce._sql import Name, Table, query, step

MOST_ROWS = 20
_MOST_TRAINING_ROWS = 8
_MOST_REASONS = 12
_MOST_CLASSES = 5


@dataclass(frozen=True)
class Reason:
    """An attribute or a rule, and what it added to two classes' memberships."""

    name: str
    value: str | None  # None if missing, and for a rule
    for_winner: float
    for_runner_up: float


@dataclass(frozen=True)
class TrainingRow:
    training_row: str
    label: Class
    jdcn: int
    differs_on: Sequence[str]


@dataclass(frozen=True)
class UncertainRow:
    row_number: int
    margin: float
    jdcn: int | None
    support: int | None
    tied: bool
    ranking: Sequence[tuple[Class, float]]  # the winner, then the next few by membership
    key: str | None = None  # its value in the model's id column
    actual: str | None = None
    values: Sequence[tuple[str, str | None]] = ()  # for rules: of the attributes that they name
    reasons: Sequence[Reason] = ()  # those that part the two classes most
    more_reasons: int = 0
    evidence_rows: Sequence[TrainingRow] = ()

    @property
    def winner(self) -> Class:
        return self.ranking[0][0]

    @property
    def runner_up(self) -> Class | None:
        return self.ranking[1][0] if len(self.ranking) > 1 else None


def least_certain(
    run: Run, fitted: Fitted, given: Input, all_rows: Batches, scored: Table
) -> list[UncertainRow]:
    classes = fitted.target.classes
    queries = all_rows.answer(pipelines.query_steps(fitted)[:1])
    picking = step("report/uncertain_rows", classes=classes, most=MOST_ROWS)
    found = run.rows(query(step("report/margins", classes=classes), picking, scored=scored, queries=queries))
    uncertain_rows = [
        UncertainRow(row, margin, jdcn, support, tied, _ranking(classes, winner, memberships))
        for row, winner, margin, jdcn, support, tied, *memberships in found
    ]
    key = given.source.find(fitted.id_column) if fitted.id_column else None
    cells = [*given.cells, *filter(None, [given.class_cell])]
    columns = list(dict.fromkeys([*(cell.column for cell in cells), *filter(None, [key])]))
    picked = step("report/picked_rows", columns=columns, rows=[d.row_number for d in uncertain_rows])
    given = replace(given, numbered=run.save(query(picked, source=given.numbered)))

    with run.quietly():
        batches = batches_for(run, fitted, given)
        amounts = _two_classes(run, fitted, given, batches, uncertain_rows)
        evidence_rows = _evidence(run, fitted, batches)
    values = {row: rest for row, *rest in run.rows(query(given.cells_step(), source=given.numbered))}
    keys = {}
    if key:
        listing = step("engine/all", table=given.numbered, columns=[Name("sqlfce_row"), Name(key.name)])
        keys = {row: _text(value) for row, value in run.rows(query(listing)) if value is not None}
    return [
        replace(
            _explained(fitted, d, values[d.row_number], amounts[d.row_number]),
            key=keys.get(d.row_number),
            evidence_rows=evidence_rows[d.row_number],
        )
        for d in uncertain_rows
    ]


def _ranking(
    classes: Sequence[Class], winner: int, memberships: Sequence[float]
) -> list[tuple[Class, float]]:
    pairs = zip(classes, memberships, strict=True)
    ranked = sorted(pairs, key=lambda pair: (pair[0].id != winner, -round(pair[1], 11)))
    return ranked[:2] + [pair for pair in ranked[2:_MOST_CLASSES] if pair[1] > 0]


def _two_classes(
    run: Run, fitted: Fitted, given: Input, batches: Batches, uncertain_rows: Sequence[UncertainRow]
) -> dict[int, list[tuple[Any, float, float]]]:
    """By row: each attribute's id or rule's text, and what it gave the winner and the runner-up."""
    pairs = [(d.row_number, d.winner.id, d.runner_up.id if d.runner_up else 0) for d in uncertain_rows]
    rivals = constants(run.dialect, "rivals", {"row_number": int, "winner": int, "runner_up": int}, pairs)
    by_attribute = method_named(fitted.method).contributions(fitted, batches.scoring).by_attribute
    explaining = pipelines.contributions(fitted, batches.scoring, given.cells).answer
    table = batches.answer([*explaining, rivals, step("report/two_classes", by_attribute=by_attribute)])
    amounts = defaultdict(list)
    for row, part, for_winner, for_runner_up in sorted(run.rows(query(step("engine/all", table=table)))):
        amounts[row].append((part, for_winner, for_runner_up))
    return amounts


def _evidence(run: Run, fitted: Fitted, batches: Batches) -> dict[int, list[TrainingRow]]:
    evidence_rows: dict[int, list[TrainingRow]] = defaultdict(list)
    if (evidence := pipelines.evidence(fitted, batches.scoring, _MOST_TRAINING_ROWS)) is None:
        return evidence_rows
    columns = list(map(Name, ("row_number", "place", "training_row", "class_id", "jdcn", "differs_on")))
    listing = step("engine/all", table=batches.answer(evidence.answer), columns=columns, order=columns[:2])
    for row, _, training_row, class_id, jdcn, differs_on in run.rows(query(listing)):
        names = next(csv.reader([differs_on]), [])
        evidence_rows[row].append(
            TrainingRow(_text(training_row), fitted.target.classes[class_id - 1], jdcn, names)
        )
    return evidence_rows


def _text(key: object) -> str:
    return show(key, "number") if isinstance(key, float) else "" if key is None else str(key)


def _explained(
    fitted: Fitted, uncertain: UncertainRow, cells: Sequence[Any], parts: Sequence[tuple[Any, float, float]]
) -> UncertainRow:
    count = len(fitted.attributes)
    values = {
        a.id: (a.name, None if cell is None else a.show(cell))
        for a, cell in zip(fitted.attributes, cells[:count], strict=True)
    }
    ranked = sorted(parts, key=lambda c: (-round(abs(c[1] - c[2]), 9), -round(c[1], 9)))[:_MOST_REASONS]
    rules = " ".join(part for part, _, _ in ranked if isinstance(part, str))
    named = [pair for pair in values.values() if f" {pair[0]} is " in rules]
    actual = cells[count] if len(cells) > count else None
    return replace(
        uncertain,
        actual=None if actual is None else show(actual, fitted.target.value_type),
        values=named[: 2 * _MOST_REASONS],
        reasons=[Reason(*values.get(part, (part, None)), *amounts) for part, *amounts in ranked],
        more_reasons=len(parts) - len(ranked),
    )
