"""Weights, --no-evidence, --fit-locally and the walkthrough, for `learned` and `frct`."""

import math
from collections import Counter

import duckdb
import pytest
from pytest import approx

import sqlfce
from sqlfce._cli.walkthrough import sections
from tests.engines.conftest import postgres  # noqa: F401
from tests.support import generated, table

pytestmark = pytest.mark.filterwarnings("ignore::sqlfce.DataWarning")
TRAINING, ROWS = generated(3, rows=120, queries=12, attributes=3, noise=0.8)
CLASSES = ("c0", "c1", "c2")


def memberships(model, **options):
    return [
        row[f"membership_{c}"] for row in model.predict(table(ROWS), **options).to_pylist() for c in CLASSES
    ]


def test_a_class_weight_multiplies_the_votes_of_learned(db):
    plain = memberships(db.train(table(TRAINING), "class", method="learned"))
    model = db.train(table(TRAINING), "class", method="learned", class_weight={"c1": 5}, model="weighted")
    expected = []
    for a, b, c in zip(plain[::3], plain[1::3], plain[2::3], strict=True):
        expected += [votes / (a + 5 * b + c) for votes in (a, 5 * b, c)]
    assert memberships(model) == approx(expected, abs=1e-4)
    assert memberships(model) == memberships(model, plan="literal")
    votes = Counter()
    for e in model.explain(table(ROWS), part="evidence", max_evidence=200).to_pylist():
        votes[e["row_number"], e["class"]] += e["vote"]
    assert [votes[n, c] for n in range(1, len(ROWS) + 1) for c in CLASSES] == approx(expected, abs=1e-4)


@pytest.mark.parametrize("scale", [1, 1e-6, 1e6])
def test_a_tree_weighs_rows_on_any_scale(db, scale):
    kinds = [("p", "x", 1), ("p", "y", 3), ("q", "x", 4), ("q", "y", 1)]
    rows = table([{"a": a, "class": label, "w": w * scale} for a, label, w in kinds * 10])
    rules = db.train(rows, "class", method="frct", row_weight="w").rules().to_pydict()
    assert rules["class"] == ["x", "y"]
    assert rules["certainty"] == approx([4 / 5, 3 / 4], abs=1e-4)
    assert rules["coverage"] == approx([5 / 9, 4 / 9], abs=1e-4)


def test_a_tree_without_evidence_stores_no_row_and_answers_alike():
    connection = duckdb.connect(config={"threads": 1})
    db = sqlfce.connect(connection)
    usual = db.train(table(TRAINING), "class", method="frct", model="usual")
    bare = db.train(table(TRAINING), "class", method="frct", no_evidence=True)
    assert [connection.table(f"sqlfce_model_{part}").fetchall() for part in ("patterns", "members")] == [
        [],
        [],
    ]
    assert memberships(bare) == memberships(usual)
    assert bare.drift(table(ROWS)).equals(usual.drift(table(ROWS)))


def test_fitting_locally_gives_the_same_model_and_is_suggested(postgres, db, monkeypatch):  # noqa: F811
    expected = memberships(db.train(table(TRAINING), "class", method="learned"))
    monkeypatch.setattr("sqlfce._methods.learned.locally._ROWS_THAT_TAKE_MINUTES", len(TRAINING))
    with sqlfce.connect(postgres.url()) as server:
        options = {"method": "learned", "model": "fitted_locally", "replace": True}
        assert "gradient_terms" not in server.train(
            table(TRAINING), "class", fit_locally=True, sql=True, **options
        )
        assert memberships(server.train(table(TRAINING), "class", fit_locally=True, **options)) == expected
        with pytest.warns(sqlfce.DataWarning, match="fit.locally"):
            assert "gradient_terms" in server.train(table(TRAINING), "class", sql=True, **options)


def walk(db, method):
    model = db.train(table(TRAINING), "class", method=method)
    row = ROWS[0] | {"a0": "new", "a2": 7.5}
    found = sections(model, {"data": table([row]), "row": 1})
    assert found[0].rows[2][2].startswith("above the training range")
    return model, found, {label: share for label, share, _ in found[-1].rows if share}


def test_the_walkthrough_of_learned_is_enough_to_recompute_the_answer(db):
    model, (*_, nearest, leans, votes, _), answer = walk(db, "learned")
    *similarities, total = (weight - distance for _, _, weight, distance, _ in nearest.rows)
    assert sum(similarities) == total == max(jdcn for _, jdcn, *_ in votes.rows)
    lean = {c: sum(line[n] for line in leans.rows[:-1]) for n, c in enumerate(leans.columns) if n}
    decay, cast = int(model.describe().settings["decay"]), Counter()
    for label, jdcn, rows, *_ in votes.rows:
        cast[label] += rows * math.exp((decay * (jdcn - total) + lean[label]) / 1000)
    assert {label: amount / cast.total() for label, amount in cast.items()} == approx(answer, abs=1e-5)


def test_the_walkthrough_of_a_tree_is_enough_to_recompute_the_answer(db):
    _, (_, conditions, rules, _), answer = walk(db, "frct")
    path, ends = [], []
    for n, (condition, degree, _) in enumerate(conditions.rows, 1):
        path[condition.count("· ") :] = [degree]
        if n == len(conditions.rows) or conditions.rows[n][0].count("· ") < len(path):
            ends.append(math.prod(path))
    assert sorted(ends) == approx(sorted({rule: strength for rule, _, strength, *_ in rules.rows}.values()))
    given = Counter()
    for _, _, strength, label, share, _ in rules.rows:
        given[label] += strength * share
    assert given == approx(answer)
