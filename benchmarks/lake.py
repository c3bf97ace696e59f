"""Scores many Parquet files from an S3 server and back to it, against the same job on a local disk.

    python benchmarks/lake.py [--rows 10000000] [--files 200] [--method boosted]

The server is SeaweedFS on loopback, as in the tests, so it takes its share of the same cores. Each job is
a process of its own with --memory-limit 1GB, timed from its start to its end.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import generate
import measure
import numpy as np
import pyarrow.dataset
import pyarrow.fs
import pyarrow.parquet
from common import print_header, print_machine, print_row

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.lake.s3_server import start_s3

TRAINING_ROWS = 4000  # a small model, since the quicker it scores the more the store counts
FILES_A_DAY = 10


def write_files(folder, rows, count):
    rng = np.random.default_rng(1)
    for number in range(count):
        path = folder / f"day={number // FILES_A_DAY:02}" / f"part-{number % FILES_A_DAY}.parquet"
        path.parent.mkdir(parents=True, exist_ok=True)
        pyarrow.parquet.write_table(generate.chunk(rows // count, rng).drop_columns("class"), path)


def timed(database, data, out):
    start = time.perf_counter()
    peak = measure.predict(database, data, out=out, resume=True, replace=False, memory_limit="1GB").megabytes
    return time.perf_counter() - start, peak


def predictions(path, store=None):
    return pyarrow.dataset.dataset(path, filesystem=store).to_table(["prediction"])["prediction"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--files", type=int, default=200)
    parser.add_argument("--method", default="boosted")
    given = parser.parse_args()
    rows = given.rows // given.files * given.files
    print_machine()
    with tempfile.TemporaryDirectory() as name, start_s3() as server:
        folder, store = Path(name), server.file_system()
        database = folder / "models.duckdb"
        generate.write(folder / "train.parquet", TRAINING_ROWS)
        measure.train(database, folder / "train.parquet", method=given.method)
        write_files(folder / "in", rows, given.files)
        pyarrow.fs.copy_files(str(folder / "in"), "lake/in", destination_filesystem=store)

        local = timed(database, folder / "in", f"{folder}/out/")
        remote = timed(database, "s3://lake/in/", "s3://lake/out/")
        again = timed(database, "s3://lake/in/", "s3://lake/out/")
        answers = predictions("lake/out", store)
        assert len(answers) == rows
        assert answers.equals(predictions(folder / "out"))

    print_header("Job", "Seconds", "Rows/s", "Peak MB", "Ratio")
    print_row("Disk to disk", f"{local[0]:.1f}", f"{rows / local[0]:,.0f}", f"{local[1]:,.0f}", "")
    rate = f"{local[0] / remote[0]:.2f} of the local rate"
    print_row("Server to server", f"{remote[0]:.1f}", f"{rows / remote[0]:,.0f}", f"{remote[1]:,.0f}", rate)
    share = f"1/{remote[0] / again[0]:.0f} of the time"
    print_row("Again, with nothing new", f"{again[0]:.1f}", "", f"{again[1]:,.0f}", share)


if __name__ == "__main__":
    main()
