"""Fuzzy comprehensive evaluation: B = W ∘ R, with R counted in the highest correlated set or in all rows."""

from abc import abstractmethod
from dataclasses import replace
from typing import ClassVar

from sqlfce._encoding.training_set import TrainingSet
from sqlfce._engines import Engine
from sqlfce._methods.fce.index import build_index
from sqlfce._methods.fce.search import chosen_plan, membership_steps, nearest_steps
from sqlfce._methods.fce.trials import trials_of
from sqlfce._methods.fce.tuning import needs_trials, trial_rows, tune
from sqlfce._methods.fitted import Fitted, tabulate
from sqlfce._methods.folds import Folds, fold_rows
from sqlfce._methods.method import Explanation, Method, Scoring
from sqlfce._options import Recipe
from sqlfce._sql import Name, Step, Table, query, step

_MOST_FOLDS_AT_ONCE = 100
_IMPORTANCE_ROWS = 1000
_IMPORTANCE_PAIRS = 300_000_000  # times planes


class _Evaluation(Method):
    options = frozenset({"bins", "bins_of", "cuts", "weights"})
    name: ClassVar[str]
    is_static: ClassVar[bool]

    @abstractmethod
    def _relation_steps(self, fitted: Fitted, scoring: Scoring) -> list[Step]:
        """Ends in `relation`, the matrix R."""

    def fit(self, engine: Engine, training: TrainingSet, recipe: Recipe) -> Fitted:
        tuned = tune(engine, training, recipe, self.is_static)
        return tabulate(engine, self.name, training, tuned.attributes).adding(trials=tuned.trials)

    def memberships(self, fitted: Fitted, scoring: Scoring) -> list[Step]:
        return [*self._relation_steps(fitted, scoring), step("fce/memberships")]

    def contributions(self, fitted: Fitted, scoring: Scoring) -> Explanation:
        return Explanation(
            [*self._relation_steps(fitted, scoring), step("fce/contributions")], ("s", "t", "weight")
        )

    def held_out(self, engine: Engine, training: TrainingSet, folds: Folds, recipe: Recipe) -> Table | None:
        # Trials share one set of attributes and weights, and compare all pairs of rows.
        too_large = training.row_count > 2 * trial_rows(training) or len(folds.ids) > _MOST_FOLDS_AT_ONCE
        if too_large or recipe.weights == "learned":
            return None
        trials = []
        for done, fold in enumerate(folds.ids):
            engine.progress("Cross-validating", done, len(folds.ids))
            with engine.scratch():
                rest = training
                if needs_trials(training, recipe):
                    rest = training.narrowed(engine, fold_rows(engine, training, folds, fold, inside=False))
                tuned = tune(engine, rest, recipe, self.is_static)
            trials.append((fold, tuned.binnings))
        weighted = [
            replace(a, weight=t.weight) for a, t in zip(training.attributes, tuned.attributes, strict=True)
        ]
        return engine.save(trials_of(engine, training, folds, self.is_static).held_out(trials, weighted))


class StaticMembership(_Evaluation):
    name = "smd"
    is_static = True

    def _relation_steps(self, fitted: Fitted, scoring: Scoring) -> list[Step]:
        return [
            step("fce/static_counts", named="class_counts", attributes=fitted.attributes),
            step("fce/relation", static_rows=fitted.row_count),
        ]

    def bytes_a_query(self, fitted: Fitted) -> int:
        return 150 * len(fitted.attributes) * len(fitted.target.classes)

    def evidence(self, fitted: Fitted, scoring: Scoring) -> Explanation:
        every_row = step("fce/jdcn", attributes=fitted.attributes)
        return Explanation([every_row, step("fce/evidence", correlated=Name("jdcn"))])


class JointDistribution(_Evaluation):
    name = "jddmd"
    is_static = False

    def fit(self, engine: Engine, training: TrainingSet, recipe: Recipe) -> Fitted:
        fitted = super().fit(engine, training, recipe)
        return fitted.adding(build_index(engine, fitted))

    def memberships(self, fitted: Fitted, scoring: Scoring) -> list[Step]:
        plan = chosen_plan(fitted, scoring)
        if plan == "literal":
            return super().memberships(fitted, scoring)
        return [*nearest_steps(fitted, plan, each_pattern=False), *membership_steps(fitted.layout)]

    def bytes_a_query(self, fitted: Fitted) -> int:
        return 4000 + 200 * len(fitted.layout.planes)

    def _correlated_steps(self, fitted: Fitted, scoring: Scoring) -> list[Step]:
        plan = chosen_plan(fitted, scoring)
        if plan == "literal":
            return [step("fce/jdcn", attributes=fitted.attributes), step("fce/highest_correlated", keep=True)]
        return [
            *nearest_steps(fitted, plan, each_pattern=True),
            step("fce/correlated_found", named="highest_correlated", attribute_count=len(fitted.attributes)),
        ]

    def _relation_steps(self, fitted: Fitted, scoring: Scoring) -> list[Step]:
        return [
            *self._correlated_steps(fitted, scoring),
            step("fce/class_counts", attributes=fitted.attributes),
            step("fce/relation", static_rows=None),
        ]

    def evidence(self, fitted: Fitted, scoring: Scoring) -> Explanation:
        listing = step("fce/evidence", correlated=Name("highest_correlated"))
        return Explanation([*self._correlated_steps(fitted, scoring), listing])

    def importance(self, engine: Engine, fitted: Fitted) -> dict[int, float]:
        """What leaving each attribute out of the JDCN costs, so that attributes that only tell
        together count too. Where none is missed, because others stand in for it, by information."""
        layout, patterns = fitted.layout, fitted.pattern_count
        size = max(1, min(_IMPORTANCE_ROWS, _IMPORTANCE_PAIRS // (patterns * len(layout.planes))))
        steps = [
            step("importance/probed", keep=True, layout=layout, size=size),
            step("importance/neighbours", keep=True, layout=layout),
            step("importance/left_out", keep=True, layout=layout),
            step("importance/true_shares"),
        ]
        shares = dict(engine.rows(query(*steps, **fitted.tables)))
        losses = {a.id: max(0.0, round(shares.get(0, 0) - shares.get(a.id, 0), 9)) for a in fitted.attributes}
        return losses if any(losses.values()) else super().importance(engine, fitted)
