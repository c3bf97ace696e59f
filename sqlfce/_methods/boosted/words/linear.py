"""Multinomial logistic regression on the words, with a ridge penalty, once for each bag.

The engine sums over the rows. Python holds the coefficients, and takes a step from each gradient.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sqlfce._encoding.attributes import Attribute
from sqlfce._engines import Run, constants
from sqlfce._methods.boosted.arrays import Floats, fetch, load
from sqlfce._methods.boosted.scales import code_count
from sqlfce._methods.boosted.settings import BAGS, ROW
from sqlfce._methods.boosted.words.descent import minimise
from sqlfce._methods.boosted.words.vocabulary import SCALE, Vocabulary
from sqlfce._sql import Query, Table, query, step

COARSER = 256.0  # weights are divided by this, which leaves room for the factors in an exact sum
_FINE = 2.0**24  # values are whole multiples of 1 / this, so that their sums are exact
_PENALTIES = (0.1, 0.4, 1.6)
_TRUSTS = (0.0, 0.25, 0.5, 0.7, 0.85, 1.0, 1.15, 1.3, 1.5)
_ENOUGH_TRUST = 1.0  # below it, a heavier penalty is tried
_TYPICAL_CURVATURE = 0.05
_STEM_SIZE, _CODE_SIZE, _CONSTANT_SIZE = 0.7, 0.5, 1.0  # as features; a text's have a length of 1
_MOST_OTHERS, _MOST_CODES, _BINS = 40, 500, 24


@dataclass(frozen=True)
class Linear:
    values: Floats  # by word and class: what a word adds to a score, for each unit of its cell's factor
    constant: Floats  # by class
    mean_factors: Floats  # by word, over the sample
    terms: Table
    beliefs: Query  # row_id, p1..pC and own, each from the bag that held the row out


class Regression:
    """Its coefficients go by feature (the terms, then the stems), bag and class."""

    def __init__(
        self,
        run: Run,
        dealt: Table,
        coded: Table,
        vocabulary: Vocabulary,
        attributes: Sequence[Attribute],
        prior: Floats,
    ) -> None:
        self._run, self._prior, self._classes = run, prior, range(1, len(prior) + 1)
        self._words = len(vocabulary.masses)  # also the constant's number
        others, self._count = _other_terms(attributes, self._words + 1)
        listing = step("boosted/words/terms", constant=self._words, others=others, scale=SCALE)
        self._inputs = {"dealt": dealt, "terms": run.save(query(listing, coded=coded, dealt=dealt))}
        ids, *sums = fetch(run, query(step("boosted/words/term_sizes", coarser=COARSER), **self._inputs))
        sizes, squares = (np.bincount(ids, own, self._count) for own in sums)
        self._mean_factors = sizes / sizes[self._words] * SCALE

        idf = np.sqrt(vocabulary.masses)
        code_sizes = np.full(self._count - self._words - 1, _CODE_SIZE)
        self._sizes = np.concatenate([idf, [_CONSTANT_SIZE], code_sizes])[:, None, None] / SCALE
        # Only a stem of several words is a feature. Its size is that of its commonest word.
        self._kin = np.flatnonzero(np.bincount(vocabulary.stems)[vocabulary.stems] > 1)
        firsts, self._stems = np.unique(vocabulary.stems[self._kin], return_inverse=True)
        self._stem_sizes = _STEM_SIZE * self._sizes[firsts]
        squares = squares * (COARSER / ROW * _TYPICAL_CURVATURE)
        self._curvatures = self._by_feature(squares[:, None, None], power=2)

    def fit(self) -> Linear:
        """The held-out rows choose the penalty, and a trust by which all the values are multiplied."""
        coefficients = np.zeros((len(self._curvatures), BAGS, len(self._prior)))
        best = (np.inf, self._by_term(coefficients))
        for penalty in _PENALTIES:
            self._run.progress("Fitting words", 0, 0)
            objective = functools.partial(self._objective, penalty)
            coefficients = minimise(objective, coefficients, self._curvatures + penalty)
            values = self._by_term(coefficients)
            with self._run.scratch():
                beliefs = self._held_beliefs(values, _TRUSTS)
                (trust, loss), *_ = self._run.rows(
                    query(step("boosted/words/trust_losses"), held_beliefs=beliefs)
                )
            if loss >= best[0]:
                break
            best = (loss, trust * values)
            if trust >= _ENOUGH_TRUST:
                break
        # The other columns go back to the granules. The constant takes over their mean.
        values, rest = best[1], slice(self._words, None)
        constant = (values[rest] * self._mean_factors[rest, None, None]).sum(axis=0)
        values[rest] = 0
        values[self._words] = constant / SCALE
        return Linear(
            values[: self._words].mean(axis=1),
            constant.mean(axis=0),
            self._mean_factors[: self._words],
            self._inputs["terms"],
            self._held_beliefs(values, [1.0]),
        )

    def _by_term(self, coefficients: Floats) -> Floats:
        """A stem's value is added to each of its words', so scoring needs no stems."""
        values = coefficients[: self._count] * self._sizes
        values[self._kin] += (coefficients[self._count :] * self._stem_sizes)[self._stems]
        return values

    def _by_feature(self, sums: Floats, power: int = 1) -> Floats:
        of_stems = np.zeros((len(self._stem_sizes), *sums.shape[1:]))
        np.add.at(of_stems, self._stems, sums[self._kin])
        return np.concatenate([sums * self._sizes**power, of_stems * self._stem_sizes**power])

    def _objective(self, penalty: float, coefficients: Floats) -> tuple[float, Floats]:
        values = self._by_term(coefficients)
        values[self._words] += np.log(self._prior) / SCALE
        steps = (
            step("boosted/words/residuals", classes=self._classes, coarser=COARSER),
            step("boosted/words/gradients", classes=self._classes),
        )
        with self._run.scratch():
            summing = query(*steps, bag_values=self._table(values), **self._inputs)
            ids, bags, losses, *found = fetch(self._run, summing)
        sums = np.zeros_like(values)
        sums[ids, bags] = np.column_stack(found) * (COARSER / ROW)
        loss = (
            losses[ids == self._words].sum() * (COARSER / ROW) + penalty / 2 * np.square(coefficients).sum()
        )
        return float(loss), self._by_feature(sums) + penalty * coefficients

    def _held_beliefs(self, values: Floats, trusts: Sequence[float]) -> Query:
        return query(
            step("boosted/words/held_scores", classes=self._classes),
            constants(self._run.dialect, "trusts", {"trust": float}, [(trust,) for trust in trusts]),
            step("boosted/words/held_beliefs", prior=self._prior.tolist()),
            bag_values=self._table(values),
            **self._inputs,
        )

    def _table(self, values: Floats) -> Table:
        term_ids, bags = np.divmod(np.arange(self._count * BAGS), BAGS)
        by_class = (np.rint(values * _FINE) / _FINE).reshape(-1, len(self._prior)).T
        columns = {f"w{c}": by_class[c - 1] for c in self._classes}
        return load(self._run, {"term_id": term_ids, "bag": bags, **columns})


def _other_terms(attributes: Sequence[Attribute], first: int) -> tuple[list[tuple[int, int, int]], int]:
    """Each attribute's id, first term and codes to a term; and the number of all the terms."""
    others = []
    usable = [a for a in attributes if a.is_numeric or code_count(a) <= _MOST_CODES]
    for a in sorted(usable, key=lambda a: a.name)[:_MOST_OTHERS]:
        width = len(a.edges) // _BINS + 1
        others.append((a.id, first, width))
        first += code_count(a) // width + 2
    return others, first
