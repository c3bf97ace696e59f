"""Spark's default plan against its literal plan, and against DuckDB in the same run.

    python benchmarks/spark.py DATA_FOLDER [SET ...] [--cores 2] [--pairs 200000000] [--runs 2]

Each set is split in half. Both engines read Parquet files and write the answers to a table. Processor
time is that of Python and the JVM together (from /proc, so Linux only); on a busy machine it is the
steadier measure.
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

import pyarrow.parquet
from common import load, print_header, print_machine, print_row

import sqlfce

sys.path.append(str(Path(__file__).parents[1]))
from tests.engines.spark_server import start_spark

BINS = 5


def measured(spark, work):
    """Seconds on the clock and of the processor."""

    def now():
        fields = Path(f"/proc/{spark.sparkContext._gateway.proc.pid}/stat").read_text().split()
        jvm = (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")
        return time.perf_counter(), time.process_time() + jvm

    start = now()
    work()
    return [end - begin for begin, end in zip(start, now(), strict=True)]


def run(spark, data, folder, cores, pairs, runs):
    training, scored = data.halves()

    def file(name, table):
        pyarrow.parquet.write_table(table, path := folder / f"{data.name}_{name}.parquet")
        return path

    def report(task, rows, work, runs=1):
        wall, processor = min((measured(spark, work) for _ in range(runs)), key=lambda times: times[1])
        print_row(data.name, task, f"{rows:,}", f"{wall:.1f}", f"{processor:.1f}", f"{rows / processor:,.0f}")
        return rows / wall, rows / processor

    def predicting(db, path, plan):
        return lambda: db.model().predict(path, plan=plan, keep=[], into=plan, replace=True)

    train_file, whole = file("train", training), file("score", scored)
    rates = {}
    with sqlfce.connect(threads=cores) as duckdb:
        engines = {"DuckDB": duckdb, "Spark": sqlfce.connect(spark)}
        for name, db in engines.items():
            report(
                f"{name} train",
                training.num_rows,
                lambda db=db: db.train(train_file, "class", bins=BINS, replace=True, **data.kinds),
            )
            rates[name] = report(f"{name} default", scored.num_rows, predicting(db, whole, "auto"), runs)
        expected = duckdb._engine.connection.sql("SELECT prediction FROM auto").fetchall()
    ordered = spark.table("auto").orderBy("_metadata.file_path", "_metadata.row_index").select("prediction")
    if [tuple(row) for row in ordered.collect()] != expected:
        raise SystemExit(f"Spark and DuckDB disagree on {data.name}")
    sample = scored.slice(0, pairs // training.num_rows)
    literal = report(
        "Spark literal", sample.num_rows, predicting(engines["Spark"], file("sample", sample), "literal")
    )
    for task, faster, slower in (
        ("Spark default / literal", rates["Spark"], literal),
        ("DuckDB / Spark", rates["DuckDB"], rates["Spark"]),
    ):
        print_row(data.name, task, "", *(f"{a / b:.1f}×" for a, b in zip(faster, slower, strict=True)), "")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder")
    parser.add_argument("sets", nargs="*", default=["adult", "census_income"])
    parser.add_argument("--cores", type=int, default=2)
    parser.add_argument("--pairs", type=int, default=200_000_000, help="that the literal plan compares")
    parser.add_argument("--runs", type=int, default=2, help="of the default plan; the best counts")
    arguments = parser.parse_args()
    print_machine()
    settings = {"spark.driver.memory": "6g", "spark.sql.shuffle.partitions": 2 * arguments.cores}
    with (
        start_spark(f"local[{arguments.cores}]", settings, tiny=False) as spark,
        tempfile.TemporaryDirectory() as folder,
    ):
        print_header("Set", "Task", "Rows", "Wall s", "CPU s", "Rows a CPU second")
        for name in arguments.sets:
            data = load(arguments.folder, name)
            run(spark, data, Path(folder), arguments.cores, arguments.pairs, arguments.runs)


if __name__ == "__main__":
    main()
