"""Metrics, thresholds and held-out answers are the same on every engine as on DuckDB."""

import pyarrow.parquet as pq
import pytest

from tests.engines.sites import assert_same
from tests.evaluation.test_deciding import campaign

OPTIONS = {"method": "smd", "bins": 4}


def rows_with_keys(seed):
    rows = campaign(seed, 120)
    keys = {"w": [n % 4 / 2 for n in range(120)], "person": [f"p{n % 17}" for n in range(120)]}
    for name, values in keys.items():
        rows = rows.append_column(name, [values])
    return rows


def decided(site):
    model = site.db.train(campaign(1, 120), "bought", model="decided", replace=True, **OPTIONS)
    fresh = rows_with_keys(2)
    found = [
        model.evaluate(fresh, row_weight="w").to_dict(),
        model.curve(fresh, gain=10, cost=3).to_pylist(),
        model.decide(fresh, gain=10, cost=3).to_dict(),
        model.decide(fresh, precision=0.7, row_weight="w").to_dict(),
        model.predict(fresh, keep=[]).to_pylist(),
    ]
    model.drop()
    return found


def held_out(site, path):
    rows = rows_with_keys(1)
    return [
        site.db.cv(rows, "bought", time="w", folds=2, ignore="person", out=path, **OPTIONS).to_dict(),
        pq.read_table(path).to_pylist(),
        site.db.suspects(rows, "bought", group="person", folds=2, ignore="w", **OPTIONS).to_pylist(),
    ]


@pytest.fixture
def other(site):
    if site.name == "duckdb":
        pytest.skip("DuckDB is what the others are compared with")
    return site


def test_thresholds(other, duckdb_site):
    assert_same(decided(other), decided(duckdb_site))


def test_folds_by_time_and_group(other, duckdb_site, tmp_path):
    assert_same(held_out(other, tmp_path / "a.parquet"), held_out(duckdb_site, tmp_path / "b.parquet"))
