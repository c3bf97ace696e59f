"""Speed of --method learned, as ratios to its peers in the same run.

    python benchmarks/learned_speed.py DATA              scoring, against scikit-learn's brute-force k-NN
    python benchmarks/learned_speed.py DATA --training   training, against XGBoost's default fit

DATA is laid out as for accuracy.py. sqlfce is timed from raw rows to predictions; the peers get
features that are already encoded.
"""

import argparse
import statistics
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
from accuracy import TARGET, Sets, one_hot
from sklearn.neighbors import KNeighborsClassifier
from threadpoolctl import threadpool_limits
from xgboost import XGBClassifier

import sqlfce

HARD_SETS = ["adult", "letter", "connect_4", "poker_hand", "census_income"]
PEER_PAIRS = 200_000_000  # brute force costs the same for every query, so a sample gives its rate


def seconds(
    clock: Callable[[], float], work: Callable[..., object], *given: object, **named: object
) -> float:
    start = clock()
    work(*given, **named)
    return clock() - start


def scoring(sets: Sets, arguments: argparse.Namespace, clock: Callable[[], float]) -> None:
    print("| Set | Training rows | Training, s | sqlfce, rows/s | k-NN, rows/s | Ratio |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    ratios = []
    for name in arguments.sets or HARD_SETS:
        frame = sets.read(name).sample(frac=1, random_state=0)
        half = len(frame) // 2
        known, new = frame[:half], frame[half : half + arguments.queries]
        categorical = sets.categorical(name)
        with sqlfce.connect(threads=arguments.threads, memory_limit="2GB") as db:
            rows, queries = (pa.Table.from_pandas(part, preserve_index=False) for part in (known, new))
            fit = seconds(clock, db.train, rows, TARGET, method="learned", categorical=categorical)
            ours = len(new) / seconds(clock, db.model().predict, queries)

        encoder = one_hot(known, categorical)
        peer = KNeighborsClassifier(algorithm="brute").fit(encoder.fit_transform(known), known[TARGET])
        features = encoder.transform(new[: max(2048, PEER_PAIRS // half)])
        theirs = len(features) / seconds(clock, peer.predict, features)
        ratios.append(ours / theirs)
        print(
            f"| {name} | {half:,} | {fit:.1f} | {ours:,.0f} | {theirs:,.0f} | {ratios[-1]:.2f} |", flush=True
        )
    print(f"| geometric mean | | | | | {statistics.geometric_mean(ratios):.2f} |")


def training(sets: Sets, arguments: argparse.Namespace, clock: Callable[[], float]) -> None:
    print("| Set | Rows | sqlfce, s | XGBoost, s | Ratio |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for name in arguments.sets or [*sets.names("paper"), "census_income"]:
        frame, categorical = sets.read(name), sets.categorical(name)
        with sqlfce.connect(threads=arguments.threads, memory_limit="2GB") as db:
            ours = seconds(
                clock, db.train, sets.paths[name], TARGET, method="learned", categorical=categorical
            )
        features = one_hot(frame, categorical).fit_transform(frame)
        labels = np.unique(frame[TARGET], return_inverse=True)[1]
        theirs = seconds(clock, XGBClassifier(n_jobs=arguments.threads).fit, features, labels)
        print(f"| {name} | {len(frame):,} | {ours:.1f} | {theirs:.2f} | {ours / theirs:.1f} |", flush=True)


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
    with threadpool_limits(arguments.threads):
        (training if arguments.training else scoring)(Sets(arguments.data), arguments, clock)


if __name__ == "__main__":
    main()
