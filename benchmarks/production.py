"""What it costs to change a model: `add` against training, and the slowest call while a model is replaced.

    python benchmarks/production.py DATA_FOLDER [--traffic]

On DuckDB, 99% of a set trains with the default options, and the rest is added.
With --traffic, a PostgreSQL is started as for the tests. 8 connections call `_predict_row`, half at READ
COMMITTED and half at REPEATABLE READ: alone, and then during 50 replacements and rollbacks. The replacements
are copies of two models that DuckDB trained, so that they follow each other as fast as they can.
"""

import json
import sys
import threading
import time
from functools import partial
from pathlib import Path

import numpy as np
from common import load, parser, print_header, print_machine, print_row, seconds

import sqlfce

sys.path.append(str(Path(__file__).parents[1]))
from tests.engines.postgres_server import start_postgres

WRITES, CONNECTIONS, TRAINING_ROWS = 50, 8, 2000
PAUSE = 0.2  # seconds between a connection's calls


def adding(folder, names):
    print_header("Set", "Method", "Rows", "Train, s", "Add 1%, s", "Add / train")
    for name in names:
        data = load(folder, name)
        rows = data.shuffled()
        old, new = rows.slice(rows.num_rows // 100), rows.slice(0, rows.num_rows // 100)
        for method in ("jddmd", "smd", "learned"):
            with sqlfce.connect() as db:
                training = seconds(partial(db.train, old, "class", method=method, **data.kinds))
                added = seconds(partial(db.model().add, new))
            figures = (f"{figure:.2f}" for figure in (training, added, added / training))
            print_row(name, f"`{method}`", f"{rows.num_rows:,}", *figures)


def calls_during(url, row, work):
    """The seconds of each call, and how many gave no answer."""
    import psycopg

    taken, failed, done = [], [], threading.Event()

    def call(level):
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute(f"SET default_transaction_isolation = '{level}'")
            connection.execute("SELECT FROM benchmark_predict_row(%s)", [row])
            while not done.wait(PAUSE):
                start = time.perf_counter()
                try:
                    ((_,),) = connection.execute("SELECT prediction FROM benchmark_predict_row(%s)", [row])
                except (psycopg.Error, ValueError) as error:
                    failed.append(error)
                taken.append(time.perf_counter() - start)

    levels = ["read committed", "repeatable read"] * (CONNECTIONS // 2)
    threads = [threading.Thread(target=call, args=(level,)) for level in levels]
    for thread in threads:
        thread.start()
    try:
        work()
    finally:
        done.set()
        for thread in threads:
            thread.join()
    return taken, len(failed)


def replacing(folder, name, url):
    data = load(folder, name).sample(TRAINING_ROWS)
    row = json.dumps(data.table.slice(0, 1).to_pylist()[0])
    with sqlfce.connect() as laptop, sqlfce.connect(url) as db:
        trained = [laptop.train(data.table, "class", model=f"b{n}", bins=n, **data.kinds) for n in (4, 9)]
        model = db.train(data.table, "class", model="benchmark", keep_versions=2, bins=4, **data.kinds)

        def write():
            for n in range(1, WRITES + 1):
                if n % 3:
                    trained[n % 2].copy(db, to_model="benchmark", replace=True)
                else:
                    model.rollback()

        print_header(
            "Meanwhile", "Calls", "Failed or empty", "Median, ms", "99th percentile, ms", "Slowest, ms"
        )
        for label, work in (("nothing", partial(time.sleep, 5)), (f"{WRITES} writes", write)):
            taken, failed = calls_during(url, row, work)
            times = (f"{1000 * figure:.0f}" for figure in np.percentile(taken, [50, 99, 100]))
            print_row(label, f"{len(taken):,}", failed, *times)


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--traffic", action="store_true")
    options.add_argument("--sets", nargs="+", default=["adult", "census_income"])
    given = options.parse_args()
    print_machine()
    if given.traffic:
        with start_postgres() as server:
            replacing(given.data, given.sets[0], server.url())
    else:
        adding(given.data, given.sets)
