"""An engine's default plan against its literal plan, and against DuckDB.

    python benchmarks/engines.py DATA_FOLDER --db postgresql://analyst@localhost/work

Half of each set trains, with 5 bins. Rows of the other half are scored from a table into a table, so
none travel to Python. The literal plan compares every pair, so it gets a sample. The tables and the
model are named `benchmark...`, and are dropped at the end.
"""

from contextlib import contextmanager

from common import load, parser, print_header, print_machine, print_row, seconds

import sqlfce
from sqlfce._sql import query, step

LITERAL_PAIRS = 6_000_000
SINGLE_ROWS = 300


@contextmanager
def loaded(db, **tables):
    made = []
    try:
        for name, rows in tables.items():
            with db._connection.run() as run:
                table = run.stored(f"benchmark_{name}")
                run.publish([], {table: query(step("engine/all", table=run.load(rows.to_reader())))})
                made.append(table)
        yield
    finally:
        with db._connection.run() as run:
            run.publish(made, {})


def measure(db, data, most_rows, with_literal):
    """Seconds to train, and rows a second for each way to score."""

    def predict(source, plan):
        model.predict(f"benchmark_{source}", into="benchmark_scored", replace=True, keep=["class"], plan=plan)

    training, test = data.halves()
    test = test.slice(0, most_rows)
    sample = test.slice(0, LITERAL_PAIRS // training.num_rows)
    with loaded(db, training=training, test=test, sample=sample, scored=sample):
        options = {"model": "benchmark", "bins": 5, **data.kinds}
        found = {"train": seconds(lambda: db.train("benchmark_training", "class", **options))}
        model = db.model("benchmark")
        try:
            found["default"] = test.num_rows / seconds(lambda: predict("test", "auto"))
            if with_literal:
                found["literal"] = sample.num_rows / seconds(lambda: predict("sample", "literal"))
            if db._connection.dialect.name == "postgres":
                run = db._connection.native.execute
                whole = "SELECT count(*) FROM benchmark_predict('benchmark_test')"
                few = f"SELECT * FROM benchmark_test LIMIT {SINGLE_ROWS}"
                each = f"SELECT count(prediction) FROM ({few}) AS t, benchmark_predict_row(to_jsonb(t))"
                found["function"] = test.num_rows / seconds(lambda: run(whole))
                found["row by row"] = min(SINGLE_ROWS, test.num_rows) / seconds(lambda: run(each))
        finally:
            model.drop()
    return found


def main():
    options = parser(__doc__)
    options.add_argument("--db", required=True, help="a postgresql:// or sc:// URL")
    options.add_argument("--sets", default="adult,census_income")
    options.add_argument("--rows", type=int, default=20_000, help="the most rows to score")
    arguments = options.parse_args()
    print_machine()
    print_header(
        *("Set", "Train, s", "DuckDB train, s", "Default, rows/s", "Literal, rows/s", "Default / literal"),
        *("DuckDB, rows/s", "DuckDB / default", "Function, rows/s", "Row by row, rows/s"),
    )
    for name in arguments.sets.split(","):
        data, results = load(arguments.data, name), []
        for target in (arguments.db, None):
            with sqlfce.connect(target) as db:
                results.append(measure(db, data, arguments.rows, with_literal=target is not None))
        there, here = results
        print_row(
            name,
            f"{there['train']:.1f}",
            f"{here['train']:.1f}",
            f"{there['default']:,.0f}",
            f"{there['literal']:,.1f}",
            f"{there['default'] / there['literal']:,.0f}×",
            f"{here['default']:,.0f}",
            f"{here['default'] / there['default']:,.1f}×",
            *(f"{there[way]:,.0f}" if way in there else "" for way in ("function", "row by row")),
        )


if __name__ == "__main__":
    main()
