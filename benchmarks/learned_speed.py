"""Speed of --method learned, as ratios to its peers in the same run.

    python benchmarks/learned_speed.py DATA              scoring, against scikit-learn's brute-force k-NN
    python benchmarks/learned_speed.py DATA --training   training, against XGBoost's default fit

DATA is laid out as common.py describes. sqlfce is timed from raw rows to predictions; the peers get
features that are already encoded.
"""

import argparse
import statistics
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
from accuracy import TARGET, one_hot
from common import HARD_SETS, load, print_header, print_machine, print_row, set_names
from sklearn.neighbors import KNeighborsClassifier
from threadpoolctl import threadpool_limits
from xgboost import XGBClassifier

import sqlfce

PEER_PAIRS = 200_000_000  # brute force costs the same for every query, so a sample gives its rate


def seconds(
    clock: Callable[[], float], work: Callable[..., object], *given: object, **named: object
) -> float:
    start = clock()
    work(*given, **named)
    return clock() - start


def scoring(arguments: argparse.Namespace, clock: Callable[[], float]) -> None:
    print_header("Set", "Training rows", "Training, s", "sqlfce, rows/s", "k-NN, rows/s", "Ratio")
    ratios = []
    for name in arguments.sets or HARD_SETS:
        data = load(arguments.data, name)
        known, new = data.halves()
        new = new.slice(0, arguments.queries)
        with sqlfce.connect(threads=arguments.threads, memory_limit="2GB") as db:
            fit = seconds(clock, db.train, known, TARGET, method="learned", **data.kinds)
            ours = len(new) / seconds(clock, db.model().predict, new)

        frame = known.to_pandas()
        encoder = one_hot(frame, data.categorical)
        peer = KNeighborsClassifier(algorithm="brute").fit(encoder.fit_transform(frame), frame[TARGET])
        features = encoder.transform(new.slice(0, max(2048, PEER_PAIRS // len(known))).to_pandas())
        theirs = len(features) / seconds(clock, peer.predict, features)
        ratios.append(ours / theirs)
        print_row(
            name, f"{len(known):,}", f"{fit:.1f}", f"{ours:,.0f}", f"{theirs:,.0f}", f"{ratios[-1]:.2f}"
        )
    print_row("geometric mean", "", "", "", "", f"{statistics.geometric_mean(ratios):.2f}")


def training(arguments: argparse.Namespace, clock: Callable[[], float]) -> None:
    print_header("Set", "Rows", "sqlfce, s", "XGBoost, s", "Ratio")
    for name in arguments.sets or [*set_names(arguments.data, "paper"), "census_income"]:
        data = load(arguments.data, name)
        with sqlfce.connect(threads=arguments.threads, memory_limit="2GB") as db:
            ours = seconds(clock, db.train, data.table, TARGET, method="learned", **data.kinds)
        frame = data.table.to_pandas()
        features = one_hot(frame, data.categorical).fit_transform(frame)
        labels = np.unique(frame[TARGET], return_inverse=True)[1]
        theirs = seconds(clock, XGBClassifier(n_jobs=arguments.threads).fit, features, labels)
        print_row(name, f"{len(frame):,}", f"{ours:.1f}", f"{theirs:.2f}", f"{ours / theirs:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="+")
    parser.add_argument("--training", action="store_true")
    parser.add_argument("--queries", type=int, default=20_000, help="at most this many rows are scored")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--cpu-time", action="store_true", help="for a machine that is busy with other work")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    clock = time.process_time if arguments.cpu_time else time.perf_counter
    print_machine()
    with threadpool_limits(arguments.threads):
        (training if arguments.training else scoring)(arguments, clock)


if __name__ == "__main__":
    main()
