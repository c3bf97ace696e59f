"""Cross-validation of many binnings in one statement.

A trial holds one fold out and bins by the range of the other folds. Categories keep one coding
throughout, which leaks nothing: a category that a trial's training rows lack matches none of them.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from sqlfce._encoding.attributes import Attribute
from sqlfce._encoding.bins import Binning, edges_of
from sqlfce._encoding.cells import plane_steps
from sqlfce._encoding.planes import Layout, lay_out
from sqlfce._encoding.training_set import TrainingSet
from sqlfce._engines import Run, constants
from sqlfce._methods.decision import decision_steps
from sqlfce._methods.fce.search import membership_steps, scan_steps
from sqlfce._methods.fitted import ATTRIBUTE_COLUMNS, attribute_rows
from sqlfce._methods.folds import Folds
from sqlfce._sql import Query, Ref, Step, query, step

Binnings = Mapping[int, Binning]  # by attribute id
_Range = tuple[float | None, float | None]


@dataclass(frozen=True)
class Trials:
    run: Run
    training: TrainingSet
    folds: Folds
    is_static: bool
    ranges: Mapping[tuple[int, int], _Range]  # by attribute and fold: that of the other folds

    def accuracies(self, candidates: Sequence[Binnings], weighted: Sequence[Attribute]) -> list[Fraction]:
        """The mean accuracy over the folds of each candidate, as exact fractions so that ties are ties."""
        ids = self.folds.ids
        scoring = self.held_out([(fold, binnings) for binnings in candidates for fold in ids], weighted)
        sums = [Fraction(0)] * len(candidates)
        with self.run.scratch():
            for trial, right, rows in self.run.rows(
                query(*scoring.steps, step("trials/hits"), **scoring.inputs)
            ):
                sums[trial // len(ids)] += Fraction(right, rows)
        return [total / len(ids) for total in sums]

    def held_out(self, trials: Sequence[tuple[int, Binnings]], weighted: Sequence[Attribute]) -> Query:
        """Ends in `held_out` (trial, row_number, class_id, winner, m1..mC)."""
        training, dialect = self.training, self.run.dialect
        layout = lay_out([_with_room_for(a, trials) for a in weighted])
        classes = training.target.classes
        numeric = [a for a in layout.attributes if a.is_numeric]
        interval_columns: dict[str, type] = {
            "trial": int,
            "attribute_id": int,
            "lowest": float,
            "highest": float,
        }
        interval_columns.update((plane.name, int) for plane in layout.planes)
        steps = [
            constants(
                dialect, "trials", {"trial": int, "fold": int}, [(n, t[0]) for n, t in enumerate(trials)]
            ),
            constants(dialect, "intervals", interval_columns, self._intervals(layout, trials)),
            constants(dialect, "attributes", ATTRIBUTE_COLUMNS, attribute_rows(layout.attributes)),
            step("trials/categorical_cells", named="cells", attributes=layout.attributes),
            *plane_steps(layout, ("row_number", "class_id")),
            step("trials/trial_rows", keep=True, layout=layout, numeric=numeric),
            step("trials/patterns", keep=True, layout=layout),
            step("trials/queries", keep=True, layout=layout, trial_count=len(trials)),
            *self._membership_steps(layout),
            *decision_steps(classes),
            step("trials/held_out", layout=layout, classes=classes),
        ]
        return query(*steps, training=training.rows, categories=training.categories, folds=self.folds.table)

    def _membership_steps(self, layout: Layout) -> list[Step]:
        rows = self.training.row_count
        if not self.is_static:
            return [*scan_steps(layout, rows, in_trials=True), *membership_steps(layout)]
        return [
            step("encode/unpacked", named="query_codes", layout=layout, table=Ref("queries")),
            step("encode/unpacked", named="pattern_codes", layout=layout, table=Ref("patterns")),
            step("trials/static_counts", named="class_counts", attributes=layout.attributes),
            step("fce/relation", static_rows=rows),
            step("fce/memberships"),
        ]

    def _intervals(self, layout: Layout, trials: Sequence[tuple[int, Binnings]]) -> list[tuple[object, ...]]:
        rows: list[tuple[object, ...]] = []
        for attribute in (a for a in layout.attributes if a.is_numeric):
            bits = [_bits(layout, attribute, code) for code in range(len(attribute.edges) + 2)]
            for trial, (fold, binnings) in enumerate(trials):
                edges = edges_of(binnings[attribute.id], *self.ranges[attribute.id, fold])
                below = [math.nextafter(edge, -math.inf) for edge in edges]
                closed = zip((-math.inf, *edges), (*below, math.inf), strict=True)
                rows += [(trial, attribute.id, *bounds, *bits[code]) for code, bounds in enumerate(closed, 1)]
        return rows


def _with_room_for(attribute: Attribute, trials: Sequence[tuple[int, Binnings]]) -> Attribute:
    """The attribute with as many edges as any trial gives it, so that one layout fits them all."""
    if not attribute.is_numeric:
        return attribute
    binnings = [binnings[attribute.id] for _, binnings in trials]
    most = max(binning - 1 if isinstance(binning, int) else len(binning) for binning in binnings)
    return replace(attribute, edges=(0.0,) * most)


def _bits(layout: Layout, attribute: Attribute, code: int) -> list[int]:
    """What a code adds to each plane."""
    own = {
        plane.name: code if plane.level is None else (code >> plane.level & 1) << attribute.bit
        for plane in layout.words[attribute.word].planes
    }
    return [own.get(plane.name, 0) for plane in layout.planes]


def trials_of(run: Run, training: TrainingSet, folds: Folds, is_static: bool) -> Trials:
    within: dict[int, list[tuple[int, float, float]]] = {a.id: [] for a in training.numeric}
    if within:
        measuring = step("trials/fold_ranges", attributes=training.numeric)
        for attribute_id, *extent in run.rows(query(measuring, training=training.rows, folds=folds.table)):
            within[attribute_id].append(tuple(extent))
    ranges = {
        (attribute_id, fold): (
            min((low for other, low, _ in extents if other != fold), default=None),
            max((high for other, _, high in extents if other != fold), default=None),
        )
        for attribute_id, extents in within.items()
        for fold in folds.ids
    }
    return Trials(run, training, folds, is_static, ranges)
