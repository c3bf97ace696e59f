"""Speed of --method learned, as ratios to its peers in the same run.

    python benchmarks/learned_speed.py DATA              scoring, against scikit-learn's brute-force k-NN
    python benchmarks/learned_speed.py DATA --training   training, against XGBoost's default fit

DATA is laid out as common.py describes. sqlfce is timed from raw rows to predictions; the peers get
features that are already encoded.
"""

import statistics
import warnings
from functools import partial

import numpy as np
from accuracy import TARGET, one_hot
from common import HARD_SETS, load, parser, print_header, print_machine, print_row, seconds, set_names
from sklearn.neighbors import KNeighborsClassifier
from threadpoolctl import threadpool_limits
from xgboost import XGBClassifier

import sqlfce

PEER_PAIRS = 200_000_000  # brute force costs the same for every query, so a sample gives its rate


def scoring(arguments):
    print_header("Set", "Training rows", "Training, s", "sqlfce, rows/s", "k-NN, rows/s", "Ratio")
    ratios = []
    for name in arguments.sets or HARD_SETS:
        data = load(arguments.data, name)
        known, new = data.halves()
        new = new.slice(0, arguments.queries)
        with sqlfce.connect(threads=arguments.threads, memory_limit="2GB") as db:
            fit = seconds(partial(db.train, known, TARGET, method="learned", **data.kinds))
            ours = len(new) / seconds(partial(db.model().predict, new))

        frame = known.to_pandas()
        encoder = one_hot(frame, data.categorical)
        peer = KNeighborsClassifier(algorithm="brute").fit(encoder.fit_transform(frame), frame[TARGET])
        features = encoder.transform(new.slice(0, max(2048, PEER_PAIRS // len(known))).to_pandas())
        theirs = len(features) / seconds(partial(peer.predict, features))
        ratios.append(ours / theirs)
        print_row(
            name, f"{len(known):,}", f"{fit:.1f}", f"{ours:,.0f}", f"{theirs:,.0f}", f"{ratios[-1]:.2f}"
        )
    print_row("geometric mean", "", "", "", "", f"{statistics.geometric_mean(ratios):.2f}")


def training(arguments):
    print_header("Set", "Rows", "sqlfce, s", "XGBoost, s", "Ratio")
    for name in arguments.sets or [*set_names(arguments.data, "paper"), "census_income"]:
        data = load(arguments.data, name)
        with sqlfce.connect(threads=arguments.threads, memory_limit="2GB") as db:
            ours = seconds(partial(db.train, data.table, TARGET, method="learned", **data.kinds))
        frame = data.table.to_pandas()
        features = one_hot(frame, data.categorical).fit_transform(frame)
        labels = np.unique(frame[TARGET], return_inverse=True)[1]
        theirs = seconds(partial(XGBClassifier(n_jobs=arguments.threads).fit, features, labels))
        print_row(name, f"{len(frame):,}", f"{ours:.1f}", f"{theirs:.2f}", f"{ours / theirs:.1f}")


def main():
    options = parser(__doc__)
    options.add_argument("--sets", nargs="+")
    options.add_argument("--training", action="store_true")
    options.add_argument("--queries", type=int, default=20_000, help="at most this many rows are scored")
    options.add_argument("--threads", type=int, default=2)
    arguments = options.parse_args()
    warnings.simplefilter("ignore")
    print_machine()
    with threadpool_limits(arguments.threads):
        (training if arguments.training else scoring)(arguments)


if __name__ == "__main__":
    main()
