"""What reading decides reaches every engine alike."""

import math
from datetime import timedelta

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from sqlfce._reading import open_source
from sqlfce._sql import query, step

PRICES = "(VALUES ('$9.50', '1%', 'a'), ('$1,200.00', '$2', 'b'), ('NA', '3%', 'b')) AS v(price, mixed, y)"


def opened(site, data, options=None, **roles):
    with site.db._connection.run() as run:
        source = open_source(run, data, options or {}, **roles)
        return run.rows(query(step("engine/all", table=source.table)))


def test_amounts_and_where_in_a_query(site):
    select, roles = f"SELECT * FROM {PRICES}", {"categorical": ("y",), "unused": ()}
    assert opened(site, select, **roles) == [(9.5, "1%", "a"), (1200, "$2", "b"), (None, "3%", "b")]
    assert opened(site, select, {"where": "price > 100 OR y = 'a;'"}, **roles) == [(1200, "$2", "b")]


def test_a_parquet_file(site, tmp_path):
    waits = pa.array([timedelta(hours=30 * n) for n in range(20)], pa.duration("ns"))
    columns = {"wait": waits, "price": [f"${n},000.50" for n in range(1, 21)], "x": [math.nan, *range(1, 20)]}
    pq.write_table(pa.table(columns | {"y": ["a"] * 10 + ["b"] * 10}), path := tmp_path / "d.parquet")
    model = site.db.train(path, "y", model="parquet_types", bins=2)
    found = [(a["value_type"], a["maximum"], a["missing_rows"]) for a in model.describe().attributes]
    assert found == [("time", "23 days, 18:00:00", 0), ("number", 20000.5, 0), ("number", 19, 1)]
    assert model.evaluate(path).accuracy == 1
    assert opened(site, path, {"where": "x > 18"}, expect={"x": "number"})[0][2:] == (19, "b")
    assert len(opened(site, path, {"where": "x IS NULL OR x > 18"}, expect={"x": "number"})) == 2


@pytest.mark.parametrize("kind", [pa.date32(), pa.timestamp("us")])
def test_dates_before_year_one(site, kind):
    days = [-800_000 + 1000 * n for n in range(12)]
    data = pa.table({"day": pa.array(days, pa.date32()).cast(kind), "y": ["a"] * 6 + ["b"] * 6})
    model = site.db.train(data, "y", model="ancient", bins=2, replace=True)
    assert float(model.describe().attributes[0]["minimum"]) == days[0] * 86400
    scored = model.predict(data)
    assert (scored["prediction"], scored["day"].cast(kind)) == (
        data["y"].cast(scored["prediction"].type),
        data["day"],
    )
