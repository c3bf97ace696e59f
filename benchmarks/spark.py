"""Spark's default plan against its literal plan, and against DuckDB in the same run.

    python benchmarks/spark.py DATA_FOLDER [--sets adult,census_income] [--cores 2] [--pairs 200000000]

Each set is split in half. Both engines read Parquet files and write the answers to a table. The literal
plan compares every pair, so it gets a sample.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

import pyarrow.parquet
from common import load, parser, print_header, print_machine, print_row, seconds

import sqlfce

sys.path.append(str(Path(__file__).parents[1]))
from tests.engines.spark_server import start_spark

BINS = 5


def compare(spark, data, folder, cores, pairs):
    training, scoring = data.write_halves(folder)
    sample = scoring.slice(0, pairs // len(training))
    pyarrow.parquet.write_table(sample, folder / "sample.parquet")

    def train(db):
        options = {"bins": BINS, "replace": True, **data.kinds}
        return seconds(partial(db.train, folder / "train.parquet", "class", **options))

    def score(db, file, plan, runs):
        options = {"plan": plan, "keep": [], "into": plan, "replace": True}
        return seconds(partial(db.model().predict, folder / file, **options), runs)

    with sqlfce.connect(spark) as there, sqlfce.connect(threads=cores) as here:
        trained = [train(db) for db in (there, here)]
        default, local = (len(scoring) / score(db, "score.parquet", "auto", runs=2) for db in (there, here))
        literal = len(sample) / score(there, "sample.parquet", "literal", runs=1)
        expected = here._connection.native.sql("SELECT prediction FROM auto").fetchall()
    ordered = spark.table("auto").orderBy("_metadata.file_path", "_metadata.row_index").select("prediction")
    if [tuple(row) for row in ordered.collect()] != expected:
        raise SystemExit(f"Spark and DuckDB disagree on {data.name}")
    print_row(
        *(data.name, *(f"{taken:.1f}" for taken in trained), f"{default:,.0f}", f"{literal:,.1f}"),
        *(f"{default / literal:,.0f}×", f"{local:,.0f}", f"{local / default:.0f}×"),
    )


def main():
    options = parser(__doc__)
    options.add_argument("--sets", default="adult,census_income")
    options.add_argument("--cores", type=int, default=2)
    options.add_argument("--pairs", type=int, default=200_000_000, help="that the literal plan compares")
    given = options.parse_args()
    print_machine()
    settings = {"spark.driver.memory": "6g", "spark.sql.shuffle.partitions": 2 * given.cores}
    with start_spark(f"local[{given.cores}]", settings, tiny=False) as spark:
        print_header(
            *("Set", "Train, s", "DuckDB train, s", "Default, rows/s", "Literal, rows/s"),
            *("Default / literal", "DuckDB, rows/s", "DuckDB / default"),
        )
        for name in given.sets.split(","):
            with tempfile.TemporaryDirectory() as folder:
                compare(spark, load(given.data, name), Path(folder), given.cores, given.pairs)


if __name__ == "__main__":
    main()
