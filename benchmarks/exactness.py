"""Scores half of a large set on the default plan, and checks some rows against the brute-force reference.

python benchmarks/exactness.py DATA_FOLDER [--set census_income] [--rows 200]
"""

import sys
import tempfile
from pathlib import Path

import common
import measure
import pyarrow.compute
import pyarrow.parquet

sys.path.append(str(Path(__file__).parents[1]))
from tests.reference.classifier import Classifier
from tests.support import assert_as_reference

BINS = 5


def main():
    parser = common.parser(__doc__)
    parser.add_argument("--set", default="census_income")
    parser.add_argument("--rows", type=int, default=200)
    given = parser.parse_args()
    data = common.load(given.data, given.set)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        training, scoring = data.write_halves(folder)
        measure.train(folder / "model.duckdb", folder / "train.parquet", bins=BINS, **data.kinds)
        measured = measure.predict(folder / "model.duckdb", folder / "score.parquet")
        scored = pyarrow.parquet.read_table(folder / "scored.parquet")
    accuracy = pyarrow.compute.mean(pyarrow.compute.equal(scored["prediction"], scored["class"])).as_py()
    rate = len(scored) / measured.seconds
    print(f"{rate:,.0f} rows a second, {measured.megabytes:.0f} MB, accuracy {accuracy:.2%}")
    checked = range(0, len(scored), max(1, len(scored) // given.rows))[: given.rows]
    reference = Classifier(training.to_pylist(), "class", BINS, numeric=data.numeric)
    assert_as_reference(scored.take(list(checked)), reference, scoring.take(list(checked)).to_pylist())
    print(f"{len(checked)} rows equal the reference")


if __name__ == "__main__":
    main()
