"""Some of the bags, which advance in the same statements."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sqlfce._engines import Run
from sqlfce._methods.boosted.arrays import Floats, Integers, fetch, load
from sqlfce._methods.boosted.search import Search, Split
from sqlfce._methods.boosted.settings import BAGS, UNIT, Settings
from sqlfce._methods.boosted.values import granule_values, summed_classes
from sqlfce._sql import Query, Table, query, step

LOTS = 2**31
_SLOTS = 256  # for each bag's granules
_LEAST_ERROR = 0.001
_LEAST_BELIEF = 1e-100  # PostgreSQL raises an error where a product would underflow


@dataclass(frozen=True)
class Grown:
    """One bag's granulation."""

    splits: Sequence[Split]
    values: Integers  # by granule and class; already divided by the number of bags
    weights: Floats  # by granule, as shares of the sample


@dataclass(frozen=True)
class Round:
    """What all the bags share in a round."""

    search: Search
    directions: Floats
    chance_an_error: float
    stride: int  # this and `start` draw the lots that pick rows
    start: int


class Bags:
    def __init__(
        self,
        run: Run,
        ids: Sequence[int],
        sample: Table,
        beliefs: Table,
        classes: range,
        settings: Settings,
        seed: int,
    ) -> None:
        self.run, self._sample, self._classes, self._settings = run, sample, classes, settings
        self._beliefs = self._kept = beliefs
        self._rngs = {bag: np.random.default_rng([seed, bag + 1]) for bag in ids}
        self._measure()

    def advance(self, plan: Round) -> list[Grown]:
        """Gives each bag a granulation that mends what it still gets wrong."""
        former = self._beliefs
        with self.run.scratch() as spared:
            grown, self._beliefs = self._mend(self._conditions(plan))
            spared.append(self._beliefs)
        if former != self._kept:
            self.run.discard(former)
        self._measure()
        return grown

    def keep(self) -> None:
        """The model will have every round so far."""
        self.run.discard(self._kept)
        self._kept = self._beliefs

    def out_of_fold(self) -> Query:
        answering = step("boosted/fit/out_of_fold", classes=self._classes)
        return query(answering, beliefs=self._kept, sample=self._sample)

    def _measure(self) -> None:
        standing = query(step("boosted/fit/standing", least_error=_LEAST_ERROR), beliefs=self._beliefs)
        ((self.loss, self.error),) = self.run.rows(standing)

    def _conditions(self, plan: Round) -> dict[int, list[Split]]:
        count = len(plan.directions)
        picking = step(
            "boosted/fit/picked",
            classes=self._classes,
            plan=plan,
            least_error=_LEAST_ERROR,
            bags=BAGS,
            lots=LOTS,
        )
        joining = step("boosted/fit/searched", columns=plan.search.columns, directions=range(1, count + 1))
        searched = self.run.save(query(picking, joining, beliefs=self._beliefs, sample=self._sample))
        return plan.search.conditions(self.run, searched, count, self._rngs)

    def _mend(self, splits: Mapping[int, list[Split]]) -> tuple[list[Grown], Table]:
        run, classes = self.run, self._classes
        placed = run.save(query(step("boosted/fit/placed", splits=splits), sample=self._sample))
        located, inputs = step("boosted/fit/located"), {"beliefs": self._beliefs, "placed": placed}
        summing = step("boosted/fit/sums", classes=summed_classes(classes))
        slots, *found = fetch(run, query(located, summing, **inputs))
        sums = np.zeros((BAGS * _SLOTS, len(found)))
        sums[slots] = np.column_stack(found)

        grown, factors = [], np.ones((BAGS * _SLOTS, len(classes)))
        for bag, conditions in splits.items():
            own = slice(bag * _SLOTS, bag * _SLOTS + 2 ** len(conditions))
            values = granule_values(sums[own, 1:], self._settings)
            factors[own] = np.exp(values * (BAGS / UNIT))
            grown.append(Grown(conditions, values, sums[own, 0] / sums[own, 0].sum()))
        table = load(run, {"slot": slots, **{f"f{c}": factors[slots, c - 1] for c in classes}})
        mending = step("boosted/fit/mended", classes=classes, least_belief=_LEAST_BELIEF)
        return grown, run.save(query(located, mending, factors=table, **inputs))
