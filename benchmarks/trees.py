"""The tree's criteria against each other and against CART, and its training time as the rows grow.

    python benchmarks/trees.py DATA_FOLDER [default] [criteria] [samples] [growth] [--folds N]
        [--results FILE]

Everything runs on one thread and is timed in CPU seconds. With --results, each finished
cross-validation is kept in that file, and a later run takes up where this one stopped.
"""

import argparse
import json
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from common import load, print_header, print_machine, print_row, set_names
from sklearn.tree import DecisionTreeClassifier

import sqlfce

CRITERIA = ("gamma", "entropy", "gini", "discernibility", "ambiguity", "strict-gamma")
FURTHER_SETS = ("car", "credit_g", "kr_vs_kp", "splice")
FINE_NUMERIC_SETS = ("letter", "shuttle", "skin")
SAMPLE_ROWS = 10_000


def tree(data, criterion, folds):
    with sqlfce.connect(threads=1) as db:
        start = time.process_time()
        found = db.cv(
            data.table, target="class", method="frct", criterion=criterion, folds=folds, **data.kinds
        )
        return found.accuracy, found.rules, (time.process_time() - start) / folds


def cart(data, folds):
    """scikit-learn's defaults on one-hot categories, on the folds that `cv` deals."""
    frame, dealt = data.table.to_pandas(), data.folds(folds)
    labels = frame.pop("class").to_numpy()
    features = pd.get_dummies(frame, columns=data.categorical, dummy_na=True).to_numpy(float)
    scores, start = [], time.process_time()
    for fold in np.unique(dealt):
        held = dealt == fold
        model = DecisionTreeClassifier(random_state=0).fit(features[~held], labels[~held])
        scores.append((model.score(features[held], labels[held]), model.get_n_leaves()))
    return *np.mean(scores, axis=0).tolist(), (time.process_time() - start) / folds


class Results:
    def __init__(self, path):
        self.path = path
        self.kept = json.loads(path.read_text()) if path and path.exists() else {}

    def of(self, data, method, folds):
        """Accuracy in percent, rules, and CPU seconds a fold."""
        key = f"{data.name} {method} {folds}"
        if key not in self.kept:
            self.kept[key] = cart(data, folds) if method == "CART" else tree(data, method, folds)
            if self.path:
                self.path.write_text(json.dumps(self.kept, indent=1))
        return np.array(self.kept[key]) * (100, 1, 1)


def cell(result):
    return f"{result[0]:.2f} ({result[1]:.0f})"


def compare_criteria(folder, results, methods, folds):
    paper = set_names(folder, "paper")
    sets = [load(folder, name) for name in (*paper, *FURTHER_SETS)]
    found = np.array([[results.of(data, method, folds) for data in sets] for method in methods])
    print(f"{folds}-fold accuracy % (rules)\n")
    print_header("Set", *methods)
    for place, data in enumerate(sets):
        print_row(data.name, *map(cell, found[:, place]))
    print_row(f"mean of the first {len(paper)}", *map(cell, found[:, : len(paper)].mean(axis=1)))
    print_row(f"mean of all {len(sets)}", *map(cell, found.mean(axis=1)))
    print_row("CPU seconds a fold", *(f"{seconds:.3f}" for seconds in found[:, :, 2].mean(axis=1)))
    verdicts = []
    with sqlfce.connect(threads=1) as db:
        for place, measure in enumerate(("accuracy", "rules")):
            columns = dict(zip(methods, found[:, :, place].round(9), strict=True))
            table = pa.table({"data_set": [data.name for data in sets], **columns})
            test = db.compare(table, lower_is_better=measure == "rules")
            print_row(f"mean rank by {measure}", *(f"{test.average_ranks[method]:.2f}" for method in methods))
            verdicts.append(
                f"Friedman test on {measure}: F = {test.f:.2f} "
                f"(critical {test.critical_f:.2f} at α = {test.alpha}), "
                f"p = {test.p_value:.1g}; critical difference of ranks {test.critical_difference:.2f}"
            )
    print("", *verdicts, "", sep="\n")


def compare_on_samples(folder, results):
    methods = ("CART", "gamma", "entropy")
    print(f"5-fold accuracy % (rules) on {SAMPLE_ROWS:,} rows\n")
    print_header("Set", *methods)
    for name in FINE_NUMERIC_SETS:
        data = load(folder, name).sample(SAMPLE_ROWS)
        print_row(name, *(cell(results.of(data, method, 5)) for method in methods))
    print()


def generated(rows):
    """Four numbers and two categories, a curved boundary, and 5% of the labels flipped."""
    rng = np.random.default_rng(0)
    x, kinds = rng.normal(size=(4, rows)), rng.integers(5, size=(2, rows))
    labels = (x[0] * x[1] + x[2] + (kinds[0] == 2) > 0) ^ (rng.random(rows) < 0.05)
    return pa.table({f"a{j}": column for j, column in enumerate([*x, *kinds])} | {"class": labels})


def time_growth():
    print_header("Rows", "Rules", "CPU seconds", "Times the row above")
    before = None
    for rows in (10_000, 100_000, 1_000_000):
        table = generated(rows)
        with sqlfce.connect(threads=1) as db:
            start = time.process_time()
            model = db.train(table, target="class", method="frct")
            seconds = time.process_time() - start
            print_row(
                f"{rows:,}", len(model.rules()), f"{seconds:.1f}", f"{seconds / before:.1f}" if before else ""
            )
        before = seconds


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder")
    parser.add_argument("parts", nargs="*", default=["default", "criteria", "samples", "growth"])
    parser.add_argument("--folds", type=int, default=10, help="for the comparison of all criteria")
    parser.add_argument("--results", type=Path)
    arguments = parser.parse_args()
    results = Results(arguments.results)
    parts = {
        "default": lambda: compare_criteria(arguments.folder, results, ("CART", CRITERIA[0]), 10),
        "criteria": lambda: compare_criteria(arguments.folder, results, ("CART", *CRITERIA), arguments.folds),
        "samples": lambda: compare_on_samples(arguments.folder, results),
        "growth": time_growth,
    }
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"no part named {', '.join(sorted(unknown))}; choose from {', '.join(parts)}")
    print_machine()
    for part in arguments.parts:
        parts[part]()


if __name__ == "__main__":
    main()
