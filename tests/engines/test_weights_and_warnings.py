"""Weights, calibration and the checks of the data give the same on every engine."""

import random
import warnings

from tests.engines.sites import assert_same
from tests.support import table

RNG = random.Random(0)
ROWS = [
    {"id": n, "size": 1e6 if n == 7 else RNG.random() * 50, "colour": RNG.choice("rgb"), "w": RNG.random()}
    for n in range(120)
]
ROWS = [row | {"class": RNG.choice(["x", row["colour"].replace("b", "g")])} for row in ROWS]
NEW = [row | {"colour": row["colour"] * 2} for row in ROWS[:6]] + ROWS[6:10]


def outcome(db, **options):
    with warnings.catch_warnings(record=True, action="always") as caught:
        model = db.train(table(ROWS), "class", model="weighed", replace=True, row_weight="w", **options)
        scored = model.predict(table(NEW))
    return scored, [str(w.message) for w in caught if "version" not in str(w.message)]


def test_weighted_and_calibrated_answers_and_their_warnings(site, duckdb_site):
    options = {"bins": 3, "class_weight": "balanced", "calibrate": True}
    (got, said), (expected, messages) = outcome(site.db, **options), outcome(duckdb_site.db, **options)
    # The curves are rounded to six decimals, and sums of chances differ in their last bits.
    assert_same(got, expected, 1e-5)
    assert said == messages
    assert all(words in " ".join(said) for words in ("identifier: 'id'", "outlier 1000000", "such as 'bb'"))


def test_bins_chosen_by_a_weighted_metric(site, duckdb_site):
    options = {"method": "smd", "metric": "roc_auc", "ignore": "size"}
    assert_same(outcome(site.db, **options)[0], outcome(duckdb_site.db, **options)[0])
