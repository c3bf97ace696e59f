"""Times loading a clean CSV file, as a ratio to DuckDB's own read_csv in the same run.

    python benchmarks/reading.py [DATA_FOLDER] [--rows 1000000] [--threads 2] [--repeats 5]

Both sides fill a temporary table. Two generated tables are always measured; each Parquet file below
DATA_FOLDER is also written as CSV, repeated up to --rows, and measured. Its last column is the class.
"""

import argparse
import tempfile
from pathlib import Path

import duckdb
from common import print_header, print_machine, print_row, seconds

from sqlfce._engines import open_connection
from sqlfce._reading import open_source

GENERATED = {
    "decimals": """SELECT round(random() * 100, 2) AS a, round(random(), 4) AS b, round(random() * 9, 1) AS c,
        random() AS d, round(random() * 1e4, 2) AS e, round(random() - 0.5, 6) AS f, range % 3 AS class
        FROM range($rows)""",
    "mixed": """SELECT range AS id, 'C' || hash(range) % 1000000 AS customer,
        round(random() * 500, 2) AS amount, random() < 0.3 AS member,
        DATE '2020-01-01' + CAST(random() * 1500 AS INTEGER) AS day,
        CASE WHEN random() < 0.9 THEN CAST(random() * 90 AS INTEGER) END AS age,
        ['Oslo', 'New York', 'Zürich'][1 + range % 3] AS city, ['yes', 'no'][1 + range % 2] AS class
        FROM range($rows)""",
}
REPEATED = "SELECT data.* FROM read_parquet($path) AS data, range($times) LIMIT $rows"
EXPECTED = {
    "text": "text",
    "boolean": "boolean",
    "date": "timestamp",
    "timestamp": "timestamp",
    "time": "time",
}


def tables(folder, rows):
    for name, select in GENERATED.items():
        yield name, duckdb.sql(select, params={"rows": rows})
    for path in sorted(folder.rglob("*.parquet")) if folder else ():
        times = -(-rows // len(duckdb.read_parquet(str(path))))
        yield path.stem, duckdb.sql(REPEATED, params={"path": str(path), "times": times, "rows": rows})


def measure(engine, path, repeats):
    """The best times of read_csv, of opening for training and of opening for scoring."""

    def peer():
        engine.native.execute("CREATE TEMPORARY TABLE peer AS FROM read_csv(?)", [str(path)])
        engine.native.execute("DROP TABLE peer")

    def opened(**roles):
        with engine.run() as run:
            return open_source(run, path, {}, **roles).columns

    with engine.run() as run:
        *attributes, target = open_source(run, path, {}, unused=()).columns
    expect = {column.name: EXPECTED.get(column.family, "number") for column in attributes}
    contenders = [peer, lambda: opened(categorical=(target.name,), unused=()), lambda: opened(expect=expect)]
    return [seconds(contender, repeats) for contender in contenders]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    engine = open_connection(threads=arguments.threads)
    print_machine()
    print_header("Table", "MB", "`read_csv`, s", "Training", "Scoring")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "clean.csv")
        for name, table in tables(arguments.folder, arguments.rows):
            table.write_csv(str(path))
            peer, training, scoring = measure(engine, path, arguments.repeats)
            size = path.stat().st_size / 1e6
            print_row(name, f"{size:.0f}", f"{peer:.2f}", f"{training / peer:.2f}×", f"{scoring / peer:.2f}×")


if __name__ == "__main__":
    main()
