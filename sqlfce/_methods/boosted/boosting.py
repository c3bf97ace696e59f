"""The rounds of training. In each, every bag gets a granulation that mends what it still gets wrong."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sqlfce._engines import Run
from sqlfce._methods.boosted.arrays import Floats, Integers, fetch, load
from sqlfce._methods.boosted.scales import Column
from sqlfce._methods.boosted.search import Search, Split
from sqlfce._methods.boosted.settings import BAGS, ROW, UNIT, Settings
from sqlfce._sql import Query, Table, query, step

_SLOTS = 256  # for each bag's granules
_LOTS = 2**31
_LEAST_DOUBT = 0.001
_LEAST_BELIEF = 1e-100  # PostgreSQL raises an error where a product would underflow


@dataclass(frozen=True)
class Learned:
    """One bag's granulation."""

    splits: Sequence[Split]
    values: Integers  # by granule and class; already divided by the number of bags
    weights: Floats  # by granule, as shares of the sample


@dataclass(frozen=True)
class Outcome:
    granulations: Sequence[Learned]
    rounds: int
    log_loss: float
    beliefs: Table  # after those rounds


class Booster:
    def __init__(
        self, run: Run, sample: Table, columns: Sequence[Column], prior: Floats, settings: Settings, seed: int
    ) -> None:
        self._run, self._sample, self._columns, self._settings = run, sample, columns, settings
        self._prior, self._classes = prior, range(1, len(prior) + 1)
        self._rng = np.random.default_rng(seed)
        self._whole = Search(columns, settings) if 0 < len(columns) <= settings.searched_columns else None
        self._merits, self._last_searched = np.zeros(len(columns)), np.zeros(len(columns))

    def boost(self, total_weight: float, from_words: Query | None = None) -> Outcome:
        """Stops when the held-out log loss has not fallen for some rounds, and goes back to its lowest."""
        run, settings = self._run, self._settings
        starting = step("boosted/fit/start", prior=self._prior.tolist(), bags=BAGS)
        if from_words is None:
            beliefs = run.save(query(starting, sample=self._sample))
        else:
            starting = step("boosted/words/start", classes=self._classes, bags=BAGS)
            beliefs = run.save(query(starting, sample=self._sample, held_beliefs=run.save(from_words)))
        loss, doubt = self._standing(beliefs)
        best, granulations = Outcome([], 0, loss / total_weight, beliefs), []
        for done in range(settings.rounds if self._columns and len(self._prior) > 1 else 0):
            run.progress("Boosting", done, settings.rounds)
            with run.scratch() as spared:
                learned, mended = self._mend(beliefs, self._conditions(beliefs, doubt, done + 1))
                spared.append(mended)
            granulations += learned
            unwanted, beliefs = {beliefs, best.beliefs}, mended
            loss, doubt = self._standing(beliefs)
            if loss / total_weight < best.log_loss - settings.least_gain:
                best = Outcome(list(granulations), done + 1, loss / total_weight, beliefs)
            for table in sorted(unwanted - {best.beliefs}, key=str):
                run.discard(table)
            if done + 1 - best.rounds >= settings.patience:
                break
        return best

    def _standing(self, beliefs: Table) -> tuple[float, float]:
        ((loss, doubt),) = self._run.rows(
            query(step("boosted/fit/standing", least_doubt=_LEAST_DOUBT), beliefs=beliefs)
        )
        return loss, doubt

    def _conditions(self, beliefs: Table, doubt: float, number: int) -> list[list[Split]]:
        run, directions = self._run, self._directions()
        chosen = self._worth_searching(number)
        search = self._whole or Search([self._columns[place] for place in chosen], self._settings)
        picking = step(
            "boosted/fit/picked",
            classes=self._classes,
            directions=directions.tolist(),
            least_doubt=_LEAST_DOUBT,
            chance_a_doubt=BAGS * self._settings.searched_rows / max(doubt, 1.0),
            bags=BAGS,
            lots=_LOTS,
            stride=int(self._rng.integers(_LOTS)) | 1,
            start=int(self._rng.integers(_LOTS)),
        )
        picked = run.save(query(picking, beliefs=beliefs))
        joining = step(
            "boosted/fit/searched", columns=search.columns, directions=range(1, len(directions) + 1)
        )
        searched = run.save(query(joining, picked=picked, sample=self._sample))
        splits = search.conditions(run, searched, len(directions), self._rng)
        self._merits[chosen] = search.column_gains()
        return splits

    def _worth_searching(self, number: int) -> Integers:
        """Of many columns, a round takes those that offered the most, and those that have waited longest."""
        most = self._settings.searched_columns
        best = np.argsort(-self._merits, kind="stable")[: most // 2]
        self._last_searched[best[self._merits[best] > 0]] = -1
        chosen = np.sort(np.argsort(self._last_searched, kind="stable")[:most])
        self._last_searched[chosen] = number
        return chosen

    def _directions(self) -> Floats:
        """Gradients sum to 0, so C - 1 directions hold them whole. Many classes get a few random ones."""
        count, most = len(self._prior), self._settings.directions
        if count - 1 > most:
            return (2.0 * self._rng.integers(2, size=(most, count)) - 1) / math.sqrt(most)
        rows = [[1.0] * k + [-k] + [0.0] * (count - k - 1) for k in range(1, count)]
        return np.array([np.array(row) / math.sqrt(k * (k + 1)) for k, row in enumerate(rows, 1)])

    def _mend(self, beliefs: Table, splits: list[list[Split]]) -> tuple[list[Learned], Table]:
        run, settings = self._run, self._settings
        placed = run.save(query(step("boosted/fit/placed", splits=splits), sample=self._sample))
        located, inputs = step("boosted/fit/located"), {"beliefs": beliefs, "placed": placed}
        # Of two classes, one's sums mirror the other's.
        summed = self._classes[1:] if len(self._classes) == 2 else self._classes
        slots, *found = fetch(run, query(located, step("boosted/fit/sums", classes=summed), **inputs))
        sums = np.zeros((BAGS * _SLOTS, len(found)))
        sums[slots] = np.column_stack(found)

        learned, factors = [], np.ones((BAGS * _SLOTS, len(self._classes)))
        for bag, conditions in enumerate(splits):
            own = slice(bag * _SLOTS, bag * _SLOTS + 2 ** len(conditions))
            steps = newton_steps(sums[own, 1::2] / ROW, sums[own, 2::2] / ROW, settings)
            if len(self._classes) == 2:
                steps = steps * [-0.5, 0.5]
            values = np.rint(steps * (settings.rate * UNIT / BAGS)).astype(np.int64)
            factors[own] = np.exp(values * (BAGS / UNIT))
            learned.append(Learned(conditions, values, sums[own, 0] / sums[own, 0].sum()))
        table = load(run, {"slot": slots, **{f"f{c}": factors[slots, c - 1] for c in self._classes}})
        mending = step("boosted/fit/mended", classes=self._classes, least_belief=_LEAST_BELIEF)
        return learned, run.save(query(located, mending, factors=table, **inputs))


def newton_steps(gradients: Floats, curvatures: Floats, settings: Settings) -> Floats:
    """By granule and class: G / H, shrunk toward the step of the granule that has one condition less."""
    steps = np.zeros((1, gradients.shape[1]))
    for depth in range(len(gradients).bit_length()):
        g, h = (sums.reshape(-1, 2**depth, sums.shape[1]).sum(axis=0) for sums in (gradients, curvatures))
        parents = np.tile(steps, (2, 1)) if depth else steps
        steps = (g + settings.shrinkage * parents) / (h + settings.shrinkage)
    return np.clip(steps, -settings.longest_step, settings.longest_step)
