"""`boosted` on tables of text and times, against scikit-learn and LightGBM in the same run.

    python benchmarks/text.py FOLDER [NAME ...] [--splits 3]

FOLDER holds Parquet files whose last column is the class. Each is split 70/30. Times are CPU seconds on one
thread. Scoring is timed on the test rows repeated to --rows, each text made distinct by a number at its end.
"""

import argparse
import time
import warnings
from pathlib import Path
from statistics import fmean

import lightgbm
import numpy as np
import pandas as pd
import pyarrow
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from threadpoolctl import threadpool_limits

import sqlfce


def timed(action, *arguments, **options):
    start = time.process_time()
    return action(*arguments, **options), time.process_time() - start


def for_peers(frame):
    """Each timestamp as a number, with its hour, weekday and month."""
    frame = frame.copy()
    for name in frame.select_dtypes("datetime").columns:
        for part in ("hour", "day_of_week", "month"):
            frame[f"{name} {part}"] = getattr(frame[name].dt, part).astype("category")
        frame[name] = frame[name].astype("int64")
    texts = frame.select_dtypes(["object", "string"]).columns
    return frame.fillna(dict.fromkeys(texts, ""))


def linear_peer(frame, texts):
    numbers = list(frame.select_dtypes("number").columns)
    labels = [name for name in frame.columns if name not in (*texts, *numbers)]
    features = make_column_transformer(
        *((TfidfVectorizer(), name) for name in texts),
        (OneHotEncoder(handle_unknown="ignore"), labels),
        (make_pipeline(SimpleImputer(), StandardScaler()), numbers),
    )
    return make_pipeline(features, LogisticRegression(C=4, max_iter=1000))


def tree_accuracy(frame, labels, training, test, texts):
    others = frame.drop(columns=texts)
    if others.columns.empty:
        return np.nan
    others = others.astype(dict.fromkeys(others.select_dtypes(["object", "string"]).columns, "category"))
    peer = lightgbm.LGBMClassifier(n_jobs=1, verbose=-1).fit(others.iloc[training], labels[training])
    return np.mean(peer.predict(others.iloc[test]) == labels[test])


def measure(table, seed, rows):
    target, labels = table.columns[-1], table.iloc[:, -1].to_numpy()
    training, test = train_test_split(
        np.arange(len(table)), test_size=0.3, random_state=seed, stratify=labels
    )
    db = sqlfce.connect(threads=1)
    model, seconds = timed(db.train, table.iloc[training], target, method="boosted")
    texts = [a["name"] for a in model.describe().attributes if a["kind"] == "text"]
    given = table.drop(columns=target)
    frame = for_peers(given)
    peer, peer_seconds = timed(linear_peer(frame, texts).fit, frame.iloc[training], labels[training])
    answers = model.predict(given.iloc[test], keep=[])["prediction"].to_numpy()

    many = given.iloc[np.resize(test, rows)].reset_index(drop=True)
    for name in texts:
        many[name] += " " + many.index.astype(str)
    _, scoring = timed(model.predict, pyarrow.Table.from_pandas(many), keep=[])
    _, peer_scoring = timed(lambda: peer.predict_proba(for_peers(many)))
    return {
        "texts": len(texts),
        "boosted": 100 * np.mean(answers == labels[test]),
        "logistic": 100 * np.mean(peer.predict(frame.iloc[test]) == labels[test]),
        "LightGBM": 100 * tree_accuracy(frame, labels, training, test, texts),
        "train s": seconds,
        "x logistic": seconds / peer_seconds,
        "rows/s": rows / scoring,
        "speed ratio": peer_scoring / scoring,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--splits", type=int, default=3)
    parser.add_argument("--rows", type=int, default=100_000)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", sqlfce.DataWarning)
    figures = {}
    for path in sorted(arguments.folder.glob("*.parquet")):
        if path.stem in (arguments.names or [path.stem]):
            with threadpool_limits(1):
                runs = [
                    measure(pd.read_parquet(path), seed, arguments.rows) for seed in range(arguments.splits)
                ]
            figures[path.stem] = {name: fmean(run[name] for run in runs) for name in runs[0]}
    print(pd.DataFrame(figures).T.round(2).to_string(na_rep=""))


if __name__ == "__main__":
    main()
