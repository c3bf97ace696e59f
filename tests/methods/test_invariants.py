"""What holds for every method."""

import math
import random
from collections import Counter

import duckdb
import pyarrow as pa
import pytest

import sqlfce
from tests.support import METHODS, generated, table

ROWS, QUERIES = generated(31, rows=120, queries=30, attributes=5, noise=0.5)


@pytest.fixture(scope="module", params=METHODS)
def trained(request):
    with duckdb.connect() as connection:
        connection.register("queries", table(QUERIES))
        model = sqlfce.connect(connection, threads=1).train(table(ROWS), "class", method=request.param)
        yield connection, model, model.predict("queries", keep=[])


def test_order_of_rows_and_columns_and_threads_do_not_matter(trained):
    _, model, scored = trained
    shuffled = table(random.Random(1).sample(ROWS, len(ROWS)))
    with sqlfce.connect(threads=2) as db:
        again = db.train(
            shuffled.select(shuffled.column_names[::-1]), "class", method=model.describe().method
        )
        rows = again.predict(table(QUERIES[::-1]), keep=[]).to_pylist()[::-1]
    assert rows == [pytest.approx(row, abs=1e-12) for row in scored.to_pylist()]


def test_contributions_sum_to_the_memberships(trained):
    _, model, scored = trained
    sums, baselines = Counter(), {}
    for part in model.explain("queries").to_pylist():
        sums[part["row_number"], part["class"]] += part["contribution"]
        baselines[part["class"]] = part.get("baseline")
    description = model.describe()
    if description.method == "boosted":  # its contributions sum to scores, and memberships are their softmax
        odds = {(n, c): math.exp(baselines[c] + total) for (n, c), total in sums.items()}
        sums = {
            (n, c): o / sum(odds[n, label] for label in description.classes) for (n, c), o in odds.items()
        }
    for label in description.classes:
        totals = [sums[number, label] for number in range(1, len(QUERIES) + 1)]
        assert totals == pytest.approx(scored[f"membership_{label}"].to_pylist(), abs=1e-12)


def test_macros_equal_the_verbs(trained):
    connection, model, _ = trained
    for macro, verb in (("predict", model.predict), ("explain", model.explain)):
        assert (
            pa.table(connection.sql(f"FROM model_{macro}('queries')")).to_pylist()
            == verb("queries").to_pylist()
        )


def test_importance_is_a_share(trained):
    shares = trained[1].importance()["importance"].to_pylist()
    assert shares == sorted(shares, reverse=True) and min(shares) >= 0 and sum(shares) == pytest.approx(1)


@pytest.mark.parametrize("method", METHODS)
def test_one_row_of_one_class(db, method):
    model = db.train(table([{"x": 0.5, "word": "a", "class": "only"}]), "class", method=method)
    assert model.predict(table([{"x": 7.0, "word": "b"}]))["prediction"].to_pylist() == ["only"]


def test_auto_picks_the_best_method_and_says_why(db):
    rng = random.Random(0)
    points = [(rng.random(), rng.random()) for _ in range(60)]
    rows = [{"x": x, "y": y, "class": (x > 0.5) != (y > 0.5)} for x, y in points]
    described = db.train(table(rows), "class", method="auto", bins=2).describe()
    tried = {trial["choice"]: trial["accuracy"] for trial in described.trials if trial["setting"] == "method"}
    assert tuple(tried) == METHODS and described.method == max(tried, key=tried.get) != "smd"
    assert tried["smd"] == pytest.approx(db.cv(table(rows), "class", method="smd", bins=2, folds=5).accuracy)
    assert f"{tried[described.method]:.1%}" in described.settings["picked for"]


def test_an_option_of_another_method_is_pointed_out(db):
    with pytest.warns(
        sqlfce.DataWarning, match=r"(--criterion|criterion=) has no effect on (--method jddmd|method=)"
    ):
        db.train(table(ROWS), "class", bins=2, criterion="gini")
