"""Probabilities, thresholds, suspect labels and reasons, each judged on rows that took no part in them.

    python benchmarks/deciding.py DATA [--parts probabilities profit suspects reasons] [--methods ...]

DATA holds business/*.parquet, large/bank_marketing.parquet and large/adult.parquet; the target is `class`.
Every figure is worked out here, from the rows that the verbs give.
"""

from statistics import fmean

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from common import parser, print_header, print_row
from sklearn import metrics
from sklearn.model_selection import StratifiedKFold, cross_val_predict

import sqlfce

METHODS = ("boosted", "jddmd", "smd", "learned", "frct")
PRECISION, GAIN, COST, FLIPPED = 0.95, 80, 5, 0.05
GENERATED_ROWS, EXPLAINED_ROWS = 10_000, 2000


def parts_of(table, seed=0):
    """Half of the rows to train on, a quarter to choose a threshold on, and a fresh quarter."""
    order = np.random.default_rng(seed).permutation(table.num_rows)
    return [table.take(rows) for rows in np.split(order, [len(order) // 2, len(order) * 3 // 4])]


def show(*cells):
    print_row(*(f"{cell:.3f}" if isinstance(cell, float) else cell for cell in cells))


def calibration(model, tested):
    """Calibration error, log loss, that of the training rows' class shares, and the gap's standard error."""
    described, scored = model.describe(), model.predict(tested, keep=[])
    sizes = np.array(described.class_rows)
    chances = np.column_stack([scored[n] for n in scored.column_names if n.startswith("membership_")])
    assert chances.min() > 0 and chances.max() < 1
    truths = np.array(tested["class"].to_pylist())[:, None] == np.array(described.classes)
    # No model can give a chance to a class that it never saw.
    chances, truths = chances[truths.any(axis=1)], truths[truths.any(axis=1)]
    judged = np.arange(len(chances)), sizes.argmin() if len(sizes) == 2 else chances.argmax(axis=1)
    tenths = np.array_split(np.argsort(chances[judged], kind="stable"), 10)
    error = sum(abs((chances[judged] - truths[judged])[rows].sum()) for rows in tenths) / len(chances)
    own, prior = -np.log(chances[truths]), -np.log(truths @ sizes / sizes.sum())
    return error, own.mean(), prior.mean(), (own - prior).std() / len(own) ** 0.5


def accepted(model, choosing, fresh):
    """Whether each answer that is accepted of the fresh rows is right; None if the precision is refused."""
    try:
        model.decide(choosing, precision=PRECISION)
    except sqlfce.Error as error:
        if "cannot be reached" not in str(error):
            raise
        return None
    scored = model.predict(fresh, keep=["class"])
    return (np.array(scored["prediction"]) == np.array(scored["class"]))[np.array(scored["accepted"])]


def probabilities(db, arguments):
    print_header("Method", "Table", "Calibration error", "Log loss", "The prior's", "±", "Accepted", "Right")
    for method in arguments.methods:
        found, answers = [], []
        for path in sorted((arguments.data / "business").glob("*.parquet")):
            training, choosing, fresh = parts_of(pq.read_table(path))
            model = db.train(training, "class", method=method, calibrate=method != "boosted", replace=True)
            found.append(calibration(model, pa.concat_tables([choosing, fresh])))
            if (right := accepted(model, choosing, fresh)) is None:
                show(method, path.stem, *found[-1], "refused", "")
                continue
            answers += right.tolist()
            show(method, path.stem, *found[-1], f"{len(right):,} of {len(fresh):,}", right.mean())
        means = map(fmean, zip(*found, strict=True))
        show(method, "all", *means, f"{len(answers):,}", fmean(answers) if answers else "")


def profit(db, arguments):
    print_header("Split", "Threshold", "Profit on fresh rows", "Best in hindsight", "Share")
    table = pq.read_table(arguments.data / "large" / "bank_marketing.parquet").drop_columns("duration")
    for seed in range(arguments.splits):
        training, choosing, fresh = parts_of(table, seed)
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
    print_header("Ranked by", "ROC AUC", "Average precision", "Flipped among as many first rows")
    for name, doubts in (
        ("suspects", found.sort_by("row_number")["doubt"].to_numpy()),
        ("out-of-fold XGBoost", 1 - theirs[np.arange(len(labels)), labels]),
    ):
        figures = (metrics.roc_auc_score(flipped, doubts), metrics.average_precision_score(flipped, doubts))
        first = flipped[np.argsort(-doubts)[: flipped.sum()]].mean()
        show(name, *(f"{figure:.4f}" for figure in (*figures, first)))


def customers(rng, count):
    """Four columns that will be causes, and four of noise."""
    return {
        "contract": rng.choice(["monthly", "yearly", "two years"], count, p=[0.2, 0.5, 0.3]),
        "tenure": rng.uniform(0, 72, count).round(1),
        "charge": rng.normal(65, 20, count).round(2),
        "calls": rng.poisson(1.5, count),
        "noise_colour": rng.choice(list("abcdef"), count),
        "noise_flag": rng.choice(["yes", "no"], count),
        "noise_normal": rng.normal(size=count).round(3),
        "noise_skewed": rng.exponential(size=count).round(3),
    }


def triggers(c):
    """What each cause adds to the log odds, and the rows to judge: those that have just one of the causes."""
    parts = 3.0 * np.array([c["contract"] == "monthly", c["tenure"] < 9, c["charge"] > 90, c["calls"] > 3])
    return parts, np.count_nonzero(parts, axis=0) == 1


def slopes(c):
    """Every cause moves every row, so the true reason is the largest, however narrowly."""
    contract = np.select([c["contract"] == "monthly", c["contract"] == "yearly"], [3.0, 1.0], 0.0)
    parts = np.array([contract, 4 * np.exp(-c["tenure"] / 15), (c["charge"] - 65) / 20, 0.7 * c["calls"]])
    return parts, np.full(parts.shape[1], True)


def reasons(db, arguments):
    print_header("Causes", "Method", "Top reason is true", "Top reason is noise", "Noise effect / cause's")
    for causes in (triggers, slopes):
        rng = np.random.default_rng(0)
        training, asked = customers(rng, GENERATED_ROWS), customers(rng, EXPLAINED_ROWS)
        leaves = rng.logistic(size=GENERATED_ROWS) < causes(training)[0].sum(axis=0) - 3
        training = pa.table(training | {"class": np.where(leaves, "left", "stayed")})
        parts, judged = causes(asked)
        true = np.array(list(asked))[np.abs(parts - parts.mean(axis=1, keepdims=True)).argmax(axis=0)]
        for method in arguments.methods:
            model = db.train(training, "class", method=method, replace=True)
            found = model.reasons(pa.table(asked), top=len(asked), positive="left")
            names, sizes = np.array(found["attribute"], dtype=str), np.abs(found["effect"].to_numpy())
            is_noise, is_top = np.char.startswith(names, "noise"), found["rank"].to_numpy() == 1
            right = (names[is_top] == true)[judged].mean()
            noise = sizes[is_noise].mean() / sizes[~is_noise].mean()
            show(causes.__name__, method, right, is_noise[is_top].mean(), noise)


PARTS = {part.__name__: part for part in (probabilities, profit, suspects, reasons)}

if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    options.add_argument("--methods", nargs="+", choices=METHODS, default=METHODS)
    options.add_argument("--splits", type=int, default=3, help="for profit")
    options.add_argument("--threads", type=int, default=1)
    given = options.parse_args()
    with sqlfce.connect(threads=given.threads) as database:
        for chosen in given.parts:
            print(f"\n{chosen}")
            PARTS[chosen](database, given)
