"""Scores many binnings on many folds in one statement: the usual pipeline, partitioned by trial.

A trial is one candidate with one fold held out, and bins by the range of the other folds. Categories keep one
coding throughout, which leaks nothing: a category that a trial's training rows lack matches none of them.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from sqlfce._encoding.attributes import Attribute
from sqlfce._encoding.bins import Binning, edges_of
from sqlfce._encoding.cells import plane_steps
from sqlfce._encoding.planes import Layout, lay_out
from sqlfce._encoding.training_set import TrainingSet
from sqlfce._engines import Run, constants
from sqlfce._methods.decision import decision_steps
from sqlfce._methods.estimates import Estimate, estimates
from sqlfce._methods.fitted import ATTRIBUTE_COLUMNS, attribute_rows, copies_column, pattern_steps
from sqlfce._methods.folds import Folds
from sqlfce._options import Recipe
from sqlfce._sql import Name, Query, Ref, Step, query, step

Binnings = Mapping[int, Binning]  # by attribute id
MembershipSteps = Callable[[Layout, int, Name], list[Step]]  # by layout, training rows and `copies_column`
_Range = tuple[float | None, float | None]


@dataclass(frozen=True)
class Trials:
    run: Run
    training: TrainingSet
    folds: Folds
    recipe: Recipe
    membership_steps: MembershipSteps
    ranges: Mapping[tuple[int, int], _Range]  # by attribute and fold: that of the other folds

    def estimates(self, candidates: Sequence[Binnings], attributes: Sequence[Attribute]) -> list[Estimate]:
        trials = [(n, fold, binnings) for n, binnings in enumerate(candidates) for fold in self.folds.ids]
        return estimates(self.run, self.answers(trials, attributes), self.training, self.recipe)

    def answers(self, trials: Sequence[tuple[int, int, Binnings]], attributes: Sequence[Attribute]) -> Query:
        """For each (candidate, fold, binnings), the held-out rows' `answers`."""
        training, dialect, classes = self.training, self.run.dialect, self.training.target.classes
        plain = lay_out([_with_room_for(a, [binnings for *_, binnings in trials]) for a in attributes])
        layout = replace(plain, partition="trial")
        shared = partial(step, layout=layout, weighted=training.is_weighted)
        categorical = query(
            step(
                "fce/tuning/categorical_cells",
                named="cells",
                attributes=layout.attributes,
                carried=training.carried,
            ),
            *plane_steps(plain, training.carried),
            training=training.rows,
            categories=training.categories,
        )
        listed = [(number, candidate, fold) for number, (candidate, fold, _) in enumerate(trials)]
        bounds = {
            "attribute_id": int,
            "lowest": float,
            "highest": float,
            **dict.fromkeys(layout.columns, int),
        }
        steps = [
            constants(dialect, "trials", {"trial": int, "candidate": int, "fold": int}, listed),
            constants(dialect, "intervals", bounds, self._intervals(layout, trials)),
            constants(dialect, "attributes", ATTRIBUTE_COLUMNS, attribute_rows(layout.attributes)),
            shared("fce/tuning/trial_rows", keep=True, numeric=training.numeric, trial_count=len(trials)),
            step("fce/tuning/trial_part", named="encoded", held_out=False),
            step("fce/tuning/trial_part", named="batch", held_out=True),
            *pattern_steps(layout, training.is_weighted),
            shared("model/counts"),
            step("score/queries", keep=True, layout=layout),
            step("encode/unpacked", named="query_codes", layout=layout, table=Ref("queries")),
            *self.membership_steps(layout, training.row_count, copies_column(training.is_weighted)),
            *decision_steps(classes),
            shared("fce/tuning/answers", classes=classes),
        ]
        return query(*steps, categorical=categorical, training=training.rows, folds=self.folds.table)

    def _intervals(
        self, layout: Layout, trials: Sequence[tuple[int, int, Binnings]]
    ) -> list[tuple[object, ...]]:
        rows: list[tuple[object, ...]] = []
        for attribute in (a for a in layout.attributes if a.is_numeric):
            bits = [_bits(layout, attribute, code) for code in range(len(attribute.edges) + 2)]
            for trial, (_, fold, binnings) in enumerate(trials):
                edges = edges_of(binnings[attribute.id], *self.ranges[attribute.id, fold])
                below = [math.nextafter(edge, -math.inf) for edge in edges]
                closed = zip((-math.inf, *edges), (*below, math.inf), strict=True)
                rows += [(attribute.id, *bounds, trial, *bits[code]) for code, bounds in enumerate(closed, 1)]
        return rows


def _with_room_for(attribute: Attribute, trials: Sequence[Binnings]) -> Attribute:
    """The attribute with as many edges as any trial gives it, so that one layout fits them all."""
    if not attribute.is_numeric:
        return attribute
    binnings = [binnings[attribute.id] for binnings in trials]
    most = max(binning - 1 if isinstance(binning, int) else len(binning) for binning in binnings)
    return replace(attribute, edges=(0.0,) * most)


def _bits(layout: Layout, attribute: Attribute, code: int) -> list[int]:
    """What a code adds to each plane."""
    own = {
        plane.name: code if plane.level is None else (code >> plane.level & 1) << attribute.bit
        for plane in layout.words[attribute.word].planes
    }
    return [own.get(plane.name, 0) for plane in layout.planes]


def trials_of(
    run: Run, training: TrainingSet, folds: Folds, recipe: Recipe, membership_steps: MembershipSteps
) -> Trials:
    within: dict[int, list[tuple[int, float, float]]] = {a.id: [] for a in training.numeric}
    if within:
        measuring = step("fce/tuning/fold_ranges", attributes=training.numeric)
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
    return Trials(run, training, folds, recipe, membership_steps, ranges)
