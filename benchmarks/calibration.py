"""What --calibrate gives each method: calibration error and log loss on held-out rows, beside the prior's.

    python benchmarks/calibration.py FOLDER [--methods jddmd,smd,learned,frct]

Each Parquet file of the folder, with its classes in the column `class`, is split 70/30 at random. The figures
are worked out here from what `predict` gives. The calibration error is over ten bins of equal count: of the
rarer class where there are two, and else of the winning class.
"""

import argparse
import warnings
from pathlib import Path
from statistics import fmean

import numpy as np
import pyarrow.parquet
from common import print_header, print_machine, print_row

import sqlfce


def calibration_error(chances, truths):
    bins = np.array_split(np.argsort(chances, kind="stable"), 10)
    return sum(abs(chances[rows].sum() - truths[rows].sum()) for rows in bins) / len(chances)


def measured(db, training, test, method):
    """Calibration error, log loss, and the log loss of the training rows' class shares."""
    model = db.train(training, "class", method=method, calibrate=True, replace=True)
    labels, sizes = np.unique(training["class"].to_pylist(), return_counts=True)
    scored = model.predict(test, keep=[])
    chances = np.column_stack(
        [scored[name] for name in scored.column_names if name.startswith("membership_")]
    )
    truths = np.array(test["class"].to_pylist())[:, None] == labels
    chances, truths = chances[truths.any(axis=1)], truths[truths.any(axis=1)]
    rows, judged = np.arange(len(chances)), sizes.argmin() if len(labels) == 2 else chances.argmax(axis=1)
    return (
        calibration_error(chances[rows, judged], truths[rows, judged]),
        -np.log(chances[truths]).mean(),
        -np.log(truths @ sizes / sizes.sum()).mean(),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--methods", default="jddmd,smd,learned,frct")
    options = parser.parse_args()
    methods = options.methods.split(",")
    warnings.simplefilter("ignore", sqlfce.DataWarning)
    print_machine()
    print_header("Calibration error / log loss", *methods, "Log loss of the prior")
    found = []

    def show(title, figures):
        print_row(title, *(f"{error:.3f} / {loss:.3f}" for error, loss, _ in figures), f"{figures[0][2]:.3f}")

    for path in sorted(options.folder.glob("*.parquet")):
        table = pyarrow.parquet.read_table(path)
        training, test = map(
            table.take, np.split(np.random.default_rng(0).permutation(len(table)), [len(table) * 7 // 10])
        )
        with sqlfce.connect() as db:
            found.append([measured(db, training, test, method) for method in methods])
        show(path.stem, found[-1])
    show("Mean", [[fmean(column) for column in zip(*rows, strict=True)] for rows in zip(*found, strict=True)])


if __name__ == "__main__":
    main()
