"""The warnings that each table gets, and the share of `train` and `predict` that their checks take.

    python benchmarks/data_warnings.py FOLDER [NAME ...] [--method jddmd]

Every CSV and Parquet file below FOLDER is a table whose last column is the class. A model is trained on all
but --scored random rows, at most a fifth, which it then scores. Times are CPU seconds on one thread.
"""

import tempfile
import time
import warnings
from pathlib import Path
from unittest import mock

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet
from common import parser, print_header, print_machine, print_row

import sqlfce
from sqlfce._scoring import verbs
from sqlfce._training import fitting


def measured(work, module, check):
    """The work's time, the part of that in the module's check, and the warnings."""
    checking, spent = getattr(module, check), []

    def timed(*arguments):
        start = time.process_time()
        result = checking(*arguments)
        spent.append(time.process_time() - start)
        return result

    with (
        mock.patch.object(module, check, timed),
        warnings.catch_warnings(record=True, action="always") as said,
    ):
        start = time.process_time()
        work()
        return time.process_time() - start, sum(spent), [str(warning.message) for warning in said]


def measure(path, method, scored, scratch):
    table = pa.table(duckdb.sql("FROM query_table($path)", params={"path": str(path)}))
    is_new = np.random.default_rng(0).permutation(len(table)) < min(scored, len(table) // 5)
    old, new = scratch / "old.parquet", scratch / "new.parquet"
    pyarrow.parquet.write_table(table.filter(~is_new), old)
    pyarrow.parquet.write_table(table.filter(is_new), new)
    with sqlfce.connect(threads=1) as db:
        return (
            measured(lambda: db.train(old, table.column_names[-1], method=method), fitting, "checked"),
            measured(lambda: db.model().predict(new), verbs, "warn_of_unseen"),
        )


def main():
    options = parser(__doc__)
    options.add_argument("names", nargs="*")
    options.add_argument("--method", default="jddmd")
    options.add_argument("--scored", type=int, default=2000)
    arguments = options.parse_args()
    paths = [path for path in sorted(arguments.data.rglob("*")) if path.suffix in (".csv", ".parquet")]
    paths = [path for path in paths if path.stem in (arguments.names or [path.stem])]
    print_machine()
    print_header("Table", "`train`, s", "Checks add", "`predict`, s", "Checks add", "Warnings")
    with tempfile.TemporaryDirectory() as scratch:
        measure(min(paths, key=lambda p: p.stat().st_size), arguments.method, 20, Path(scratch))  # warms up
        for path in paths:
            found = measure(path, arguments.method, arguments.scored, Path(scratch))
            times = [
                cell for whole, part, _ in found for cell in (f"{whole:.2f}", f"{part / (whole - part):.1%}")
            ]
            print_row(path.stem, *times, "<br>".join(message for *_, said in found for message in said))


if __name__ == "__main__":
    main()
