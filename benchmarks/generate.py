"""Large tables with correlated attributes and mostly distinct rows.

    python benchmarks/generate.py FILE.parquet ROWS [--seed 0]

Each row comes from one of many hidden kinds, as people come from towns and trades. A kind sets a usual
value for each attribute; a row keeps most of them and draws the rest afresh. Attributes come in pairs,
and the second often follows the first. Every seed draws from the same population.
"""

import argparse

import numpy as np
import pyarrow as pa
import pyarrow.parquet

ATTRIBUTES = 20
KINDS = 2000
LEVELS = 8
CLASSES = 4
REDRAWN = 0.2
CHUNK = 500_000


def chunk(rows, rng):
    population = np.random.default_rng(0)
    usual = population.integers(LEVELS, size=(KINDS, ATTRIBUTES))
    labels = population.integers(CLASSES, size=KINDS)
    kinds = rng.integers(KINDS, size=rows)
    shape = (rows, ATTRIBUTES)
    levels = np.where(rng.random(shape) < REDRAWN, rng.integers(LEVELS, size=shape), usual[kinds])
    follows = (kinds % 2 == 0)[:, None] & (rng.random((rows, ATTRIBUTES // 2)) < 0.9)
    levels[:, 1::2] = np.where(follows, levels[:, ::2], levels[:, 1::2])
    words = pa.array([f"level {level}" for level in range(LEVELS)])
    columns = {
        f"a{j}": np.round(levels[:, j] + rng.random(rows), 2) if j % 4 == 3 else words.take(levels[:, j])
        for j in range(ATTRIBUTES)
    }
    noisy = np.where(rng.random(rows) < 0.1, rng.integers(CLASSES, size=rows), labels[kinds])
    return pa.table(columns | {"class": noisy})


def write(path, rows, seed=0):
    rng = np.random.default_rng([1, seed])
    with pyarrow.parquet.ParquetWriter(path, chunk(1, rng).schema) as writer:
        for start in range(0, rows, CHUNK):
            writer.write_table(chunk(min(CHUNK, rows - start), rng), row_group_size=125_000)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file")
    parser.add_argument("rows", type=int)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    write(given.file, given.rows, given.seed)
