"""Calibration, thresholds and suspect labels, each judged on rows that took no part in the choice.

    python benchmarks/deciding.py DATA [--parts calibration precision profit suspects] [--methods ...]

DATA holds business/*.parquet, large/bank_marketing.parquet and large/adult.parquet; the target is `class`.
"""

import argparse
import warnings
from pathlib import Path
from statistics import fmean

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from sklearn import metrics
from sklearn.model_selection import StratifiedKFold, cross_val_predict

import sqlfce

METHODS = ("boosted", "jddmd", "smd", "learned", "frct")
PRECISION, GAIN, COST, FLIPPED = 0.95, 80, 5, 0.05


def parts_of(table, *cuts, seed=0):
    """The rows in a seeded order, cut at these shares."""
    order = np.random.default_rng(seed).permutation(table.num_rows)
    return [table.take(rows) for rows in np.split(order, [int(cut * table.num_rows) for cut in cuts])]


def business(data):
    return {path.stem: pq.read_table(path) for path in sorted((data / "business").glob("*.parquet"))}


def show(*cells):
    print("| " + " | ".join(f"{c:.3f}" if isinstance(c, float) else str(c) for c in cells) + " |", flush=True)


def prior_log_loss(model, tested):
    described = model.describe()
    shares = dict(zip(described.classes, np.array(described.class_rows) / described.rows, strict=True))
    return float(np.mean([-np.log(shares.get(label, 2.0**-52)) for label in tested["class"].to_pylist()]))


def calibration(db, arguments):
    show("method", "table", "calibration error", "log loss", "the prior's")
    for method in arguments.methods:
        found = []
        for name, table in business(arguments.data).items():
            training, tested = parts_of(table, 0.7)
            model = db.train(training, "class", method=method, calibrate=method != "boosted", replace=True)
            result = model.evaluate(tested)
            found.append((result.calibration_error, result.log_loss, prior_log_loss(model, tested)))
            show(method, name, *found[-1])
        show(method, "mean", *map(fmean, zip(*found, strict=True)))


def precision(db, arguments):
    show("table", "rows to choose on", "fresh rows accepted", "right of those")
    for name, table in business(arguments.data).items():
        training, choosing, fresh = parts_of(table, 0.5, 0.75)
        model = db.train(training, "class", method="boosted", replace=True)
        try:
            model.decide(choosing, precision=PRECISION)
        except sqlfce.Error as error:
            show(name, choosing.num_rows, "refused", str(error).partition(": ")[2].partition(";")[0])
            continue
        scored = model.predict(fresh, keep=["class"])
        accepted = scored.filter(scored["accepted"])
        right = np.array(accepted["prediction"]) == np.array(accepted["class"])
        show(name, choosing.num_rows, accepted.num_rows / fresh.num_rows, float(right.mean()))


def profit(db, arguments):
    show("split", "threshold", "profit on fresh rows", "best in hindsight", "share")
    table = pq.read_table(arguments.data / "large" / "bank_marketing.parquet").drop_columns("duration")
    for seed in range(arguments.splits):
        training, choosing, fresh = parts_of(table, 0.5, 0.75, seed=seed)
        model = db.train(training, "class", method="boosted", replace=True)
        decision = model.decide(choosing, gain=GAIN, cost=COST)
        scored = model.predict(fresh, keep=["class"])
        earnings = GAIN * (np.array(scored["class"]) == decision.positive) - COST
        scores = scored[f"membership_{decision.positive}"].to_numpy()
        best = np.bincount(np.unique(-scores, return_inverse=True)[1], earnings).cumsum().max()
        earned = earnings[np.array(scored["selected"])].sum()
        show(seed, decision.threshold, earned, int(best), float(earned / best))


def suspects(db, arguments):
    import xgboost

    table = pq.read_table(arguments.data / "large" / "adult.parquet")
    flipped = np.random.default_rng(0).random(table.num_rows) < FLIPPED
    labels = np.unique(np.array(table["class"]), return_inverse=True)[1] ^ flipped
    attributes = table.drop_columns("class")
    found = db.suspects(attributes.append_column("class", pa.array(labels)), "class")
    frame = attributes.to_pandas(strings_to_categorical=True)
    peer = xgboost.XGBClassifier(enable_categorical=True, n_jobs=arguments.threads)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    theirs = cross_val_predict(peer, frame, labels, cv=folds, method="predict_proba")
    show("ranked by", "ROC AUC", "average precision", "flipped among as many first rows")
    for name, doubts in (
        ("suspects", found.sort_by("row_number")["doubt"].to_numpy()),
        ("out-of-fold XGBoost", 1 - theirs[np.arange(len(labels)), labels]),
    ):
        figures = (metrics.roc_auc_score(flipped, doubts), metrics.average_precision_score(flipped, doubts))
        first = flipped[np.argsort(-doubts)[: flipped.sum()]].mean()
        show(name, *(f"{figure:.4f}" for figure in (*figures, first)))


PARTS = {part.__name__: part for part in (calibration, precision, profit, suspects)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=METHODS, help="for calibration")
    parser.add_argument("--splits", type=int, default=3, help="for profit")
    parser.add_argument("--threads", type=int, default=1)
    given = parser.parse_args()
    warnings.simplefilter("ignore", sqlfce.DataWarning)
    with sqlfce.connect(threads=given.threads) as database:
        for chosen in given.parts:
            print(f"\n{chosen}")
            PARTS[chosen](database, given)
