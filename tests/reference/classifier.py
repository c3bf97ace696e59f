"""The classifier straight from its definition, in exact fractions. It shares no code with the product.

A table is a list of dicts. A missing value is None or NaN.
"""

import math
import operator
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction


def is_missing(value):
    return value is None or value != value or (isinstance(value, str) and not value.strip())


def as_printed(number):
    return number if math.isinf(number) else Fraction(str(number))


def looks_numeric(values):
    present = [v for v in values if not is_missing(v)]
    if any(isinstance(v, str | bool) for v in present):
        return False
    return len(set(present)) > 10 or any(math.isinf(v) or v != int(v) for v in present)


@dataclass
class Answer:
    prediction: object
    memberships: dict
    jdcn: int | None
    support: int
    tied: bool
    n_missing: int
    n_unseen: int
    n_out_of_range: int
    correlated: list  # positions in the training table, from 1
    counts: dict  # attribute -> (s, {class: t})


class Classifier:
    def __init__(self, rows, target, bins=None, method="jddmd", weights=None, class_order=None, numeric=None):
        self.method = method
        self.names = [name for name in rows[0] if name != target]
        labelled = [(place, row) for place, row in enumerate(rows, 1) if not is_missing(row[target])]
        self.places = [place for place, _ in labelled]
        self.labels = [row[target] for _, row in labelled]
        self.classes = class_order or sorted(set(self.labels))
        given = {name: Fraction(str(weights[name])) if weights else Fraction(1) for name in self.names}
        self.weights = {name: weight / sum(given.values()) for name, weight in given.items()}
        self.ranges, self.bins = {}, {}
        for name in self.names:
            values = [row[name] for _, row in labelled]
            if name in numeric if numeric is not None else looks_numeric(values):
                finite = [as_printed(v) for v in values if not is_missing(v) and not math.isinf(v)]
                self.ranges[name] = (min(finite), max(finite)) if finite else None
                self.bins[name] = bins[name] if isinstance(bins, dict) else bins
        self.table = [self.discretise(row) for _, row in labelled]
        self.seen = [set(column) for column in zip(*self.table, strict=True)]

    def discretise(self, row):
        return tuple(self._discrete(name, row[name]) for name in self.names)

    def _discrete(self, name, value):
        if is_missing(value):
            return None
        if name not in self.ranges:
            return value.strip() if isinstance(value, str) else value
        if self.ranges[name] is None or self.ranges[name][0] == self.ranges[name][1]:
            return 1
        (low, high), k = self.ranges[name], self.bins[name]
        inside = min(max(as_printed(value), low), high)
        return min(k, math.floor((inside - low) * k / (high - low)) + 1)

    def classify(self, row):
        q = self.discretise(row)
        jdcns = [sum(map(operator.eq, known, q)) for known in self.table]
        highest = max(jdcns)
        chosen = [i for i, jdcn in enumerate(jdcns) if self.method == "smd" or jdcn == highest]
        b, counts = dict.fromkeys(self.classes, Fraction(0)), {}
        for j, name in enumerate(self.names):
            t = Counter(self.labels[i] for i in chosen if self.table[i][j] == q[j])
            counts[name] = (t.total(), t)
            for label, count in t.items():
                b[label] += self.weights[name] * Fraction(count, t.total())
        best = [label for label in self.classes if max(b.values()) - b[label] <= Fraction(1, 10**12)]
        present = [(j, name) for j, name in enumerate(self.names) if q[j] is not None]
        return Answer(
            prediction=best[0],
            memberships=b,
            jdcn=None if self.method == "smd" else highest,
            support=len(chosen),
            tied=len(best) > 1 or not any(b.values()),
            n_missing=len(q) - len(present),
            n_unseen=sum(name not in self.ranges and q[j] not in self.seen[j] for j, name in present),
            n_out_of_range=sum(
                self._is_outside(name, row[name]) for _, name in present if name in self.ranges
            ),
            correlated=[self.places[i] for i in chosen],
            counts=counts,
        )

    def _is_outside(self, name, value):
        return (
            self.ranges[name] is None or not self.ranges[name][0] <= as_printed(value) <= self.ranges[name][1]
        )
