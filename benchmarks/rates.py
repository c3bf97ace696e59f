"""Every method's scoring rate on every engine, beside LightGBM, on one table split 70/30.

    python benchmarks/rates.py DATA [--table adult] [--engines duckdb postgres spark]

Each model is trained in DuckDB and copied to the servers, which this starts. The test rows are scored from a
table into a table; LightGBM goes from Parquet to Parquet. On a server, learned gets 1,000 rows.
"""

import json
import sys
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pyarrow.parquet as pq
from common import parser, print_header, print_machine, print_row, seconds
from engines import loaded
from tables import OURS, Peer, split

import sqlfce

sys.path.append(str(Path(__file__).parents[1]))
from tests.engines.postgres_server import start_postgres
from tests.engines.spark_server import start_spark

FEW_ROWS = 1000  # for learned on a server


@contextmanager
def opened(engine):
    if engine == "postgres":
        with start_postgres() as server, sqlfce.connect(server.url()) as db:
            yield db
    elif engine == "spark":
        settings = {"spark.driver.memory": "6g", "spark.sql.shuffle.partitions": 4}
        with start_spark("local[2]", settings, tiny=False) as spark:
            yield sqlfce.connect(spark)
    else:
        with sqlfce.connect(threads=2) as db:
            yield db


def rates(engine, models, test):
    found = {}
    with opened(engine) as db, loaded(db, test=test, few=test.slice(0, FEW_ROWS)):
        for method, model in models.items():
            model.copy(db)
            is_slow = method == "learned" and engine != "duckdb"
            source, count = ("few", FEW_ROWS) if is_slow else ("test", len(test))
            score = partial(db.model(method).predict, f"benchmark_{source}", into="scored", replace=True)
            found[method] = count / seconds(score, runs=1 if is_slow else 2)
    return found


def peer_rate(train, test, categorical):
    peer = Peer("lightgbm", categorical, threads=2)
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, "rows.parquet"), Path(folder, "scored.parquet")
        pq.write_table(train, source)
        peer.train(source)
        pq.write_table(test, source)
        return len(test) / seconds(lambda: peer.score(source, out), runs=2)


def main():
    options = parser(__doc__)
    options.add_argument("--table", default="adult")
    options.add_argument("--engines", nargs="+", default=["duckdb", "postgres", "spark"])
    given = options.parse_args()
    train, test = split(next(given.data.glob(f"*/{given.table}.parquet")))
    categorical = json.loads(Path(given.data, "columns.json").read_text()).get(given.table, [])
    with sqlfce.connect(threads=2) as db:
        models = {m: db.train(train, "class", method=m, model=m, categorical=categorical) for m in OURS}
        found = {engine: rates(engine, models, test) for engine in given.engines}
    print_machine()
    print_header("Rows a second", *given.engines)
    for method in OURS:
        print_row(method, *(f"{found[engine][method]:,.0f}" for engine in given.engines))
    print(f"\nLightGBM: {peer_rate(train, test, categorical):,.0f} rows a second, of {len(test):,}")


if __name__ == "__main__":
    main()
