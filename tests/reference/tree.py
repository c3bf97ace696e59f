"""The fuzzy-rough tree by its definition: recursive, row by row, trying every cut in full.

A row is a dict from attribute name to value. None is missing, and an attribute of text is categorical.
"""

import math
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import pairwise

UNIT = 100_000
TIE = 1e-12


def c_means(values):
    distinct = sorted(set(values))
    if len(distinct) <= 3:
        return distinct
    centres = [distinct[(2 * j + 1) * len(distinct) // 6] for j in range(3)]
    for _ in range(30):
        pulls = []
        for x in values:
            if x in centres:
                pulls.append([float(x == centre) for centre in centres])
            else:
                pulls.append([sum(((x - c) / (x - other)) ** 2 for other in centres) ** -2 for c in centres])
        centres = [
            sum(pull[j] * x for pull, x in zip(pulls, values, strict=True)) / sum(pull[j] for pull in pulls)
            for j in range(3)
        ]
    centres.sort()
    digits = 2 - math.floor(math.log10(min(b - a for a, b in pairwise(centres))))
    return [round(centre, digits) for centre in centres]


@cache
def decimal(x):
    return Fraction(str(x))


class Numeric:
    def __init__(self, values, crisp, centres=None, cuts=None):
        values = [x for x in values if x is not None]
        self.softness = None if centres else 0 if crisp or cuts else Fraction(3, 4)
        self.centres = [decimal(c) for c in centres or ([] if crisp or cuts else c_means(values))]
        edges = {a + (b - a) * Fraction(k, 20) for a, b in pairwise(self.centres) for k in range(1, 20, 2)}
        edges |= {decimal(cut) for cut in cuts or []}
        if not centres and not cuts:
            distinct, quantile = sorted(set(values)), 0
            for rank, (low, high) in enumerate(pairwise(distinct), 1):
                share = Fraction(sum(x <= low for x in values), len(values)) + Fraction(rank, len(distinct))
                if math.floor(50 * share) > quantile:
                    edges.add((decimal(low) + decimal(high)) / 2)
                quantile = math.floor(50 * share)
        self.edges = sorted(edges)
        self.cell, self.own_terms = cache(self.cell), cache(self.own_terms)

    def cell(self, x):
        return 1 + sum(edge <= decimal(x) for edge in self.edges)

    def own_terms(self, x):
        position = sum(min(1, max(0, (decimal(x) - a) / (b - a))) for a, b in pairwise(self.centres))
        return triangles(position)

    def ramp(self, cut, reach):
        def terms(x):
            offset = self.cell(x) - cut
            return triangles(min(1, max(0, (offset / reach + 1) / 2)) if reach else int(offset >= 0))

        return terms


@cache
def triangles(position):
    """Memberships in tenths."""
    tenths = math.floor(10 * position + Fraction(1, 2))
    return {term: 10 - abs(tenths - 10 * term) for term in range(9) if abs(tenths - 10 * term) < 10}


def totals(pairs):
    masses = Counter()
    for label, weight in pairs:
        masses[label] += weight
    return masses


def by_term(items):
    """`items` are (memberships, class, weight). Returns each term's class masses."""
    terms = {term for degrees, _, _ in items for term in degrees}
    return [totals((c, w * mu[term] / 10) for mu, c, w in items if term in mu) for term in terms]


def entropy(items):
    parts = by_term(items)
    nats = sum(-m * math.log(m / part.total()) for part in parts for m in part.values())
    return nats / sum(w for _, _, w in items)


def gini(items):
    impurity = sum(m * (1 - m / part.total()) for part in by_term(items) for m in part.values())
    return impurity / sum(w for _, _, w in items)


def ambiguity(items):
    result = 0
    for part in by_term(items):
        possibilities = [m / max(part.values()) for m in sorted(part.values(), reverse=True)] + [0]
        result += part.total() * sum(
            (a - b) * math.log(i) for i, (a, b) in enumerate(pairwise(possibilities), 1)
        )
    return result / sum(w for _, _, w in items)


def pairs_told_apart(items):
    cells = [(t, c, m) for t, part in enumerate(by_term(items)) for c, m in part.items()]
    pairs = sum(m * n for t, c, m in cells for u, d, n in cells if t != u and c != d)
    return pairs / sum(w for _, _, w in items) ** 2


def gamma(items, strict):
    masses = totals((c, w) for _, c, w in items)
    exponent = min(8, max(1, 0.9 / (1 - max(masses.values()) / masses.total())))
    certainty = {}
    for term in {term for degrees, _, _ in items for term in degrees}:
        size, votes = sum(w * mu.get(term, 0) / 10 for mu, _, w in items), []
        for level in range(10):
            above = totals((c, w) for mu, c, w in items if mu.get(term, 0) > level + 0.5)
            q = (above.total() - max(above.values(), default=0)) / size
            votes.append(q == 0 if strict else max(0, 1 - q) ** exponent)
        certainty[term] = sum(votes) / 10
    return sum(w * max(min(mu[t] / 10, certainty[t]) for t in mu) for mu, _, w in items) / masses.total()


SCORES = {
    "gamma": lambda items: gamma(items, strict=False),
    "strict-gamma": lambda items: gamma(items, strict=True),
    "entropy": lambda items: -entropy(items),
    "gini": lambda items: -gini(items),
    "ambiguity": lambda items: -ambiguity(items),
    "discernibility": pairs_told_apart,
}


def best(options, score):
    scores = [score(option) for option in options]
    return [option for option, value in zip(options, scores, strict=True) if value >= max(scores) - TIE]


class Tree:
    def __init__(self, rows, labels, criterion="gamma", terms=None, cuts=None):
        self.criterion, self.names, self.classes = criterion, sorted(rows[0]), sorted(set(labels))
        self.numeric = {
            name: Numeric(
                [row[name] for row in rows],
                criterion == "discernibility",
                (terms or {}).get(name),
                (cuts or {}).get(name),
            )
            for name in self.names
            if not any(isinstance(row[name], str) for row in rows)
        }
        self.leaf_cost = UNIT * max(0.5, len(rows) / 10_000)
        self.root = self.grow([(row, c, UNIT, True) for row, c in zip(rows, labels, strict=True)], 0, set())

    def best_ramp(self, name, members):
        attribute = self.numeric[name]
        known = [(attribute.cell(row[name]), c, w) for row, c, w, _ in members if row[name] is not None]
        cuts = [Fraction(a + b, 2) for a, b in pairwise(sorted({cell for cell, _, _ in known}))]
        if not cuts:
            return None
        score = SCORES["discernibility" if self.criterion == "discernibility" else "gini"]
        cut = best(cuts, lambda cut: score([({cell > cut: 10}, c, w) for cell, c, w in known]))[0]
        if len({(cell > cut, c) for cell, c, _ in known}) == 2:
            return attribute.ramp(cut, 0)
        sides = [[(cell, w) for cell, _, w in known if (cell > cut) == side] for side in (False, True)]
        means = [Fraction(sum(cell * w for cell, w in side), sum(w for _, w in side)) for side in sides]
        return attribute.ramp(cut, attribute.softness * min(abs(mean - cut) for mean in means))

    def candidates(self, members, spent):
        """(attribute, whether by its own terms, value -> memberships), in the order that breaks ties."""

        def or_missing(terms):
            return lambda x: {"missing": 10} if x is None else terms(x)

        for name in self.names:
            values = {row[name] for row, *_ in members}
            if attribute := self.numeric.get(name):
                if attribute.centres and name not in spent:
                    yield name, True, or_missing(attribute.own_terms)
                if attribute.softness is not None and (ramp := self.best_ramp(name, members)):
                    yield name, False, or_missing(ramp)
                values &= {None}
            for value in sorted(values, key=lambda value: (value is not None, value)):
                yield name, False, lambda x, value=value: {x == value: 10}

    def grow(self, members, depth, spent):
        masses = totals((c, w) for _, c, w, _ in members)
        majority = max(self.classes, key=lambda c: masses[c])
        error = masses.total() - masses[majority]
        wrong = sum(home and c != majority for _, c, _, home in members)
        leaf = {"masses": masses, "cost": error + self.leaf_cost, "wrong": wrong, "children": {}}
        if masses.total() < 2 * UNIT or error <= self.leaf_cost or not wrong or depth == 16:
            return leaf
        options, barred = [], set(spent)
        if self.criterion == "gamma" and masses[majority] < masses.total() / 2:
            barred |= {name for name, attribute in self.numeric.items() if attribute.softness}
        for name, own, terms in self.candidates(members, barred):
            table = {value: terms(value) for value in {row[name] for row, *_ in members}}
            items = [(table[row[name]], c, w) for row, c, w, _ in members]
            if any(mu != items[0][0] for mu, _, _ in items):
                options.append((items, name, own, terms))
        if not options:
            return leaf
        leaders = best(options, lambda option: SCORES[self.criterion](option[0]))
        items, name, own, terms = best(leaders, lambda option: -entropy(option[0]))[0]
        parts = {}
        for (row, c, w, home), (mu, _, _) in zip(members, items, strict=True):
            strongest = max(mu, key=lambda term: (mu[term], term))
            for term, tenths in mu.items():
                if (home and term == strongest) or w * tenths // 10 >= UNIT / 20:
                    parts.setdefault(term, []).append((row, c, w * tenths // 10, home and term == strongest))
        children = {
            t: self.grow(part, depth + 1, spent | {name} if own else spent) for t, part in parts.items()
        }
        lost = masses.total() - sum(child["masses"].total() for child in children.values())
        cost = sum(child["cost"] for child in children.values()) + lost * error / masses.total()
        wrong_below = sum(child["wrong"] for child in children.values())
        if cost < leaf["cost"] * (1 - TIE) and wrong_below < wrong:
            return {**leaf, "cost": cost, "wrong": wrong_below, "children": children, "test": (name, terms)}
        return leaf

    def memberships(self, row, node=None):
        node = node or self.root
        shares = [node["masses"][c] / node["masses"].total() for c in self.classes]
        if not node["children"]:
            return shares
        name, terms = node["test"]
        result = [0.0] * len(shares)
        for term, tenths in terms(row[name]).items():
            votes = self.memberships(row, node["children"][term]) if term in node["children"] else shares
            result = [total + vote * tenths / 10 for total, vote in zip(result, votes, strict=True)]
        return result

    def leaves(self, node=None):
        node = node or self.root
        return [leaf for child in node["children"].values() for leaf in self.leaves(child)] or [node]
