"""Rough sets: γ against pandas, growth with the rows, and fuzzy γ in little memory.

    python benchmarks/rough.py [--rows N] [--parts pandas,growth,fuzzy] [--tables few,text,many]

The tables are generated. `dependency` always gives each attribute's γ and significance as well; pandas is
timed for the γ of all attributes alone.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
from common import print_header, print_machine, print_row

import sqlfce

TABLES = {
    "few": ("integers, 3 values each", pa.array(range(3))),
    "text": ("text, 3 values each", pa.array(["low", "medium", "high"])),
    "many": ("integers, 5 values each", pa.array(range(5))),
}


def write_crisp(path, rows, values):
    """Ten attributes. Three decide the class, and a fourth marks the rows where it is often random."""
    rng = np.random.default_rng(0)
    codes = rng.integers(0, len(values), (10, rows), dtype=np.int8)
    is_noisy = (codes[3] == 0) & (rng.random(rows) < 0.3)
    classes = np.where(is_noisy, rng.integers(0, 3, rows), (codes[0] + codes[1] * codes[2]) % 3)
    columns = {f"a{j}": values.take(column) for j, column in enumerate(codes)}
    pyarrow.parquet.write_table(pa.table({**columns, "class": classes}), path)
    return path


def write_numeric(path, rows):
    a, b, c, d = np.random.default_rng(0).normal(size=(4, rows))
    pyarrow.parquet.write_table(pa.table({"a": a, "b": b, "c": c, "d": d, "class": a + b > 0}), path)
    return path


def pandas_gamma(path):
    frame = pd.read_parquet(path)
    granules = frame.groupby(list(frame.columns[:-1]), sort=False)["class"].agg(["min", "max", "size"])
    return granules["size"][granules["min"] == granules["max"]].sum() / len(frame)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--parts", default="pandas,growth,fuzzy")
    parser.add_argument("--tables", default="few,text,many")
    options = parser.parse_args()
    rows = options.rows

    def timed(work, *arguments, **settings):
        start = time.perf_counter()
        result = work(*arguments, **settings)
        return time.perf_counter() - start, result

    def gamma(path, memory_limit=None, **settings):
        with sqlfce.connect(memory_limit=memory_limit) as db:
            return db.dependency(path, "class", **settings).gamma

    print_machine()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.parquet")
        # Neither side is timed while it imports its modules or compiles its templates.
        write_crisp(path, 100_000, TABLES["few"][1])
        gamma(path), pandas_gamma(path), gamma(write_numeric(path, 1000), fuzzy=True)

        if "pandas" in options.parts:
            print_header(f"{rows:,} rows, 10 attributes", "γ", "sqlfce, s", "pandas, s", "Ratio")
            for title, values in map(TABLES.get, options.tables.split(",")):
                ours, found = timed(gamma, write_crisp(path, rows, values))
                theirs, expected = timed(pandas_gamma, path)
                assert found == expected, (found, expected)
                print_row(title, f"{found:.4f}", f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}×")
            print()

        print_header("Measure", "Rows", "Seconds", "Ten times the rows", "Growth")

        def growth(title, most, write, **settings):
            small, large = (timed(gamma, write(size), **settings)[0] for size in (most // 10, most))
            print_row(title, f"{most // 10:,}", f"{small:.2f}", f"{large:.2f}", f"{large / small:.1f}×")

        if "growth" in options.parts:
            growth("γ, 10 attributes", rows, lambda size: write_crisp(path, size, TABLES["few"][1]))
        if "fuzzy" in options.parts:
            title = "fuzzy γ, 4 numeric attributes, 1 GB limit"
            growth(title, rows // 10, lambda size: write_numeric(path, size), fuzzy=True, memory_limit="1GB")


if __name__ == "__main__":
    main()
