"""The learned JDCN by brute force, from a model's readable tables and the raw training rows."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass

VOTERS, REACH, SMOOTHING = 32, 5000, 10


@dataclass
class Answer:
    memberships: dict
    jdcn: int
    voters: dict  # training row, from 1 -> (its JDCN, its share of the vote)
    contributions: dict  # by (attribute, class)

    @property
    def prediction(self):
        best = max(self.memberships.values())
        return next(label for label, share in self.memberships.items() if share >= best - 1e-12)


class Reference:
    """`read(part)` gives a stored table's rows as dicts. Categories must be text."""

    def __init__(self, training, read):
        self.training = training
        self.classes = sorted({row["class"] for row in training})
        self.decay = next(int(r["value"]) for r in read("model") if r["setting"] == "method.decay")
        names = {r["attribute_id"]: r["name"] for r in read("attributes")}
        labels = {r["class_id"]: r["label"] for r in read("classes")}
        self.edges = {r["name"]: [] for r in read("attributes") if r["kind"] == "numeric"}
        for r in read("edges"):
            self.edges[names[r["attribute_id"]]].append(r["lower_edge"])
        self.weights = {r["attribute"]: r["weight"] for r in read("weights")}
        self.positions = {(r["attribute"], r["code"]): r for r in read("positions")}
        self.biases = {labels[r["class_id"]]: r["bias"] for r in read("biases")}
        self.leans = {
            (names[r["attribute_id"]], r["code"], labels[r["class_id"]]): r["lean"] for r in read("leans")
        }
        self.seen = {name: {row[name] for row in training} for name in self.weights}
        self.coded = [self.codes(row) for row in training]

    def code(self, name, value):
        if value is None:
            return 0
        if name in self.edges:
            return 1 + sum(edge <= value for edge in self.edges[name])
        categories = sorted(self.seen[name] - {None})
        if value in categories:
            return 1 + categories.index(value)
        return 1 + len(categories) if None in self.seen[name] else 0

    def codes(self, row):
        return {name: self.code(name, row[name]) for name in self.weights}

    def similarity(self, name, one, other):
        if one == other or not self.weights[name]:
            return self.weights[name]
        a, b = self.positions[name, one], self.positions[name, other]
        return self.weights[name] - abs(a["x"] - b["x"]) - abs(a["y"] - b["y"]) - a["mismatch"]

    def classify(self, row):
        query = self.codes(row)
        parts = [
            {name: self.similarity(name, query[name], other[name]) for name in query} for other in self.coded
        ]
        jdcns = [sum(part.values()) for part in parts]
        ranked = sorted(jdcns, reverse=True)
        least = max(ranked[:VOTERS][-1], ranked[0] - REACH // self.decay)
        lean = {
            label: self.biases[label] + sum(self.leans.get((*cell, label), 0) for cell in query.items())
            for label in self.classes
        }
        strengths = {
            i: self.decay * jdcn + lean[self.training[i]["class"]]
            for i, jdcn in enumerate(jdcns)
            if jdcn >= least
        }
        best = max(strengths.values())
        votes = {i: math.floor(1e6 * math.exp((s - best) / 1000) + 0.5) for i, s in strengths.items()}
        total = sum(votes.values())

        memberships, contributions = dict.fromkeys(self.classes, 0.0), defaultdict(float)
        for i, vote in votes.items():
            label = self.training[i]["class"]
            memberships[label] += vote / total
            for name, points in parts[i].items():
                contributions[name, label] += (
                    vote / total * (points / jdcns[i] if jdcns[i] else 1 / len(query))
                )
        voters = {i + 1: (jdcns[i], vote / total) for i, vote in votes.items()}
        return Answer(memberships, ranked[0], voters, contributions)

    def odds(self, name):
        """By (code, class), in nats: what a lean is before trust scales it."""
        codes = [row[name] for row in self.coded]
        known = [code for code in codes if code]

        def band(code):
            if name not in self.edges or not code:
                return code
            middle = sum(1000 if other < code else 500 * (other == code) for other in known) // len(known)
            return 1 + min(middle, 999) * 8 // 1000

        bands = {code: band(code) for code in set(codes)}
        labels = [row["class"] for row in self.training]
        together = Counter((bands[code], label) for code, label in zip(codes, labels, strict=True))
        return {
            (code, label): math.log1p(
                together[bands[code], label] / (SMOOTHING * labels.count(label) / len(labels))
            )
            for code in bands
            for label in self.classes
        }


def log_likelihood(pairs, strength, floor=0.002):
    """Of each query's own class under the votes of its neighbours: what training raises."""
    right, every = defaultdict(float), defaultdict(float)
    for pair in pairs:
        vote = math.exp(strength(pair))
        every[pair["sample_id"]] += vote
        right[pair["sample_id"]] += vote * pair["correct"]
    return sum(math.log(right[turn] / every[turn] + floor) for turn in every)
