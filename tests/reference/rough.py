"""Rough sets straight from their definitions, on lists of dicts, in exact fractions.

Values are compared as they are, so numbers must be binned already. None is a value like any other.
"""

from fractions import Fraction
from itertools import combinations, pairwise, product
from math import ceil


def granule(rows, attributes, row):
    return [other for other in rows if all(other[a] == row[a] for a in attributes)]


def approximations(rows, attributes, row, beta=1):
    """The classes whose lower approximation holds the row, and those whose upper one does."""
    labels = [other["class"] for other in granule(rows, attributes, row)]
    shares = {label: Fraction(labels.count(label), len(labels)) for label in sorted(set(labels))}
    return [c for c in shares if shares[c] >= beta], [c for c in shares if shares[c] > 1 - beta]


def gamma(rows, attributes, beta=1):
    return Fraction(sum(bool(approximations(rows, attributes, row, beta)[0]) for row in rows), len(rows))


def reducts(attributes, gamma_of):
    subsets = [set(s) for size in range(len(attributes) + 1) for s in combinations(attributes, size)]
    goal = gamma_of(attributes)
    enough = [s for s in subsets if gamma_of(sorted(s)) >= goal]
    return [s for s in enough if not any(other < s for other in enough)]


def crisp_terms(values):
    """A term is the list of every row's membership in it."""
    return [[Fraction(value == term) for value in values] for term in set(values)]


def triangular_terms(values, centres):
    centres = [Fraction(str(centre)) for centre in centres]

    def memberships(value):
        if value is None:
            return [0] * len(centres) + [1]
        x = min(max(Fraction(str(value)), centres[0]), centres[-1])
        degrees = {x: 1}
        for low, high in pairwise(centres):
            if low < x < high:
                degrees = {low: (high - x) / (high - low), high: (x - low) / (high - low)}
        return [degrees.get(centre, 0) for centre in centres] + [0]

    return list(zip(*map(memberships, values), strict=True))


def combined_terms(terms_of_each, row_count):
    return [
        [min([1, *(part[i] for part in parts)]) for i in range(row_count)]
        for parts in product(*terms_of_each)
    ]


def strict_certainty(term, labels):
    return max(
        min(max(1 - degree, label == implied) for degree, label in zip(term, labels, strict=True))
        for implied in set(labels)
    )


def tolerant_certainty(term, labels, beta):
    for level in sorted({0, *(Fraction(ceil(degree * 1024), 1024) for degree in term)}):
        above = [label for degree, label in zip(term, labels, strict=True) if degree > level]
        if not above or max(map(above.count, above)) >= beta * len(above):
            return 1 - level


def fuzzy_gamma(terms_of_each, labels, beta=1):
    terms = [term for term in combined_terms(terms_of_each, len(labels)) if any(term)]
    certainties = [
        strict_certainty(term, labels) if beta == 1 else tolerant_certainty(term, labels, beta)
        for term in terms
    ]
    positive = [
        max(min(term[i], certainty) for term, certainty in zip(terms, certainties, strict=True))
        for i in range(len(labels))
    ]
    return Fraction(sum(positive)) / len(labels)
