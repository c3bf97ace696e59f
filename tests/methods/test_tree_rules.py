"""What a tree says about itself: rules, the rules that fired, importance, and its terms."""

import random
import re
from collections import defaultdict

import duckdb
import pyarrow as pa
import pytest

import sqlfce
from tests.reference.tree import c_means
from tests.support import PENGUINS, table


def train(db, rows, **options):
    return db.train(table(rows), target="class", method="frct", **options)


def rules(model):
    return {
        row["rule"]: (row["class"], row["coverage"], row["certainty"]) for row in model.rules().to_pylist()
    }


def test_rules_of_categories(db):
    kinds = [("sun", "calm", "go")] * 4 + [("sun", "gale", "stay")] * 2 + [("rain", "calm", "stay")] * 3
    kinds += [("rain", "gale", "stay")] * 2 + [("sun", "calm", "stay")]
    model = train(db, [dict(zip(("sky", "wind", "class"), kind, strict=True)) for kind in kinds])
    assert rules(model) == {
        "if sky is 'rain' then stay": ("stay", 5 / 12, 1),
        "if sky is not 'rain' and wind is 'calm' then go": ("go", 5 / 12, 4 / 5),
        "if sky is not 'rain' and wind is not 'calm' then stay": ("stay", 2 / 12, 1),
    }
    # Gini impurity times rows is 16/3 at the root, 24/7 after sky and 8/5 after wind.
    found = {row["attribute"]: row["importance"] for row in model.importance().to_pylist()}
    assert found["sky"] / found["wind"] == pytest.approx((16 / 3 - 24 / 7) / (24 / 7 - 8 / 5))


def test_a_category_makes_its_exclusions_needless(db):
    model = train(db, [{"a": value, "class": value} for value in "ppppqqqrr"])
    assert list(rules(model)) == [
        "if a is 'p' then p",
        "if a is 'q' then q",
        "if a is not 'p' and a is not 'q' then r",
    ]


def test_rules_of_cuts(db):
    model = train(db, [{"x": n / 2, "class": "ab"[n >= 6]} for n in range(10)], cuts="x=1,3")
    assert list(rules(model)) == ["if x is below 3 then a", "if x is at least 3 then b"]


def test_two_rules_share_a_row_between_their_terms(db):
    model = train(
        db, [{"x": x, "class": label} for x, label in [(10, "cold"), (30, "warm")] * 3], terms="x=10,30"
    )
    fired = model.explain(pa.table({"x": [15.9, 14.9, None]})).to_pylist()
    low, high = "if x is low (about 10 or less) then cold", "if x is high (about 30 or more) then warm"
    assert [(r["row_number"], r["rule"], r["class"], r["contribution"]) for r in fired[:4]] == [
        (1, low, "cold", 0.7),
        (1, high, "warm", 0.3),
        (2, low, "cold", 0.8),
        (2, high, "warm", 0.2),
    ]
    assert [(r["class"], r["contribution"]) for r in fired[4:]] == [("cold", 0.5), ("warm", 0.5)]
    assert fired[4]["rule"].startswith("if x is missing then cold (no training row")
    assert list(rules(model)) == [low, high]


def test_contributions_add_up_to_the_memberships_also_in_the_macros():
    connection = duckdb.connect(config={"threads": 1})
    model = sqlfce.connect(connection).train(PENGUINS, target="species", method="frct")
    totals, listed = defaultdict(float), {row["rule_id"]: row["rule"] for row in model.rules().to_pylist()}
    fired = model.explain(PENGUINS).to_pylist()
    for row in fired:
        totals[row["row_number"], row["class"]] += row["contribution"]
        assert listed.get(row["rule_id"]) == row["rule"] or "no training row" in row["rule"]
    scored = model.predict(PENGUINS).to_pylist()
    for number, row in enumerate(scored, 1):
        shares = {label: row[f"membership_{label}"] for label in ("Adelie", "Chinstrap", "Gentoo")}
        assert shares == pytest.approx({label: totals[number, label] for label in shares}, abs=1e-12)
        assert sum(shares.values()) == pytest.approx(1, abs=1e-12)
    connection.read_csv(str(PENGUINS)).create("birds")
    by_macro = connection.sql("SELECT membership FROM model_predict('birds')").fetchall()
    assert by_macro == [(row["membership"],) for row in scored]
    by_macro = connection.sql("SELECT rule, contribution FROM model_explain('birds')").fetchall()
    assert by_macro == [(row["rule"], row["contribution"]) for row in fired]


@pytest.mark.parametrize(("count", "tolerance"), [(3, 0), (300, 0), (5000, 0.02)])
def test_centres_are_those_of_fuzzy_c_means(count, tolerance):
    """Past 1,000 distinct values the fit works on a summary."""
    rng = random.Random(count)
    values = [rng.gauss(rng.choice((0, 0, 4, 11)), 1) for _ in range(count)]
    connection = duckdb.connect(config={"threads": 1})
    train(sqlfce.connect(connection), [{"x": x, "class": "a"} for x in values])
    names, centres = zip(
        *connection.sql("SELECT term, centre FROM sqlfce_model_terms ORDER BY centre").fetchall(), strict=True
    )
    assert names == ("low", "medium", "high")
    assert centres == pytest.approx(c_means(values), abs=tolerance)


def test_a_soft_cut_is_given_in_few_digits(db):
    rows = [{"x": n / 7, "class": "ab"[n >= 30 or n == 27]} for n in range(40)]
    first = next(iter(rules(train(db, rows))))
    assert re.match(r"if x is below about [34]\.\d{1,3} ", first), first
