"""What training `frct` and `learned` costs on hard, generated tables, in CPU seconds on one thread.

    python benchmarks/training_costs.py overlapping     frct on 20,000 rows of 20 numbers and 10 classes
    python benchmarks/training_costs.py wide METHOD     2,000 rows of 200 numbers under a 256 MB memory limit
    python benchmarks/training_costs.py server URL      learned on 30,000 rows: DuckDB, then --fit-locally

The PostgreSQL server must run on this machine, whose /proc gives its CPU time.
"""

import os
import resource
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import pyarrow as pa

import sqlfce


def numbers(rows, attributes, classes, apart):
    """Each class is a unit normal cloud around a centre of its own."""
    rng = np.random.default_rng(0)
    labels = rng.integers(classes, size=rows)
    points = (rng.normal(size=(classes, attributes)) * apart)[labels] + rng.normal(size=(rows, attributes))
    return pa.table({f"x{j}": points[:, j] for j in range(attributes)} | {"class": [f"c{n}" for n in labels]})


def cpu_seconds(db, data, **options):
    start = time.process_time()
    db.train(data, "class", model="benchmark", replace=True, **options)
    return time.process_time() - start


def overlapping():
    print(f"{cpu_seconds(sqlfce.connect(threads=1), numbers(20_000, 20, 10, 0.5), method='frct'):.1f} CPU s")


def wide(method):
    took = cpu_seconds(
        sqlfce.connect(threads=1, memory_limit="256MB"), numbers(2_000, 200, 3, 0.3), method=method
    )
    print(f"{took:.1f} CPU s, peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


def server(url):
    import psycopg

    data = numbers(30_000, 14, 2, 0.5)
    alone = cpu_seconds(sqlfce.connect(threads=1), data, method="learned")
    with psycopg.connect(url, autocommit=True) as connection:
        here = cpu_seconds(sqlfce.connect(connection), data, method="learned", fit_locally=True)
        ticks = (
            Path(f"/proc/{connection.info.backend_pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        )
        sqlfce.connect(connection).drop("benchmark")
    there = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
    print(
        f"DuckDB {alone:.1f} CPU s; PostgreSQL {there:.1f} + {here:.1f} here: {(there + here) / alone:.1f}×"
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    cases = {case.__name__: case for case in (overlapping, wide, server)}
    if len(sys.argv) < 2 or sys.argv[1] not in cases:
        sys.exit(__doc__)
    cases[sys.argv[1]](*sys.argv[2:])
