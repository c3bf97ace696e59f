"""Every method beside CatBoost, LightGBM and XGBoost, on whole tables split 70/30.

    python benchmarks/tables.py DATA --results tables.jsonl
    python benchmarks/tables.py DATA --results tables.jsonl --tables business adult --methods boosted catboost

DATA holds business/*.parquet and large/*.parquet. Each measurement is appended to the results file, and
one that is there already is not repeated, so the benchmark can be run in pieces. Training is timed from
the Parquet file, and scoring from Parquet to Parquet. --million also scores a million rows, made by drawing
each column apart from the test rows so that nearly all differ.
"""

import json
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute
import pyarrow.parquet as pq
from common import parser, print_header, print_machine, print_row
from sklearn.metrics import roc_auc_score

import sqlfce

GROUPS = ("business", "large")
OURS = ("boosted", "jddmd", "smd", "learned", "frct")
PEERS = ("catboost", "lightgbm", "xgboost")
MILLION = 1_000_000


class Ours:
    def __init__(self, method, categorical, threads):
        self.method, self.categorical = method, categorical
        self.db = sqlfce.connect(threads=threads)

    def train(self, path):
        self.model = self.db.train(path, "class", method=self.method, categorical=self.categorical)
        self.classes = [str(label) for label in self.model.describe().classes]

    def score(self, path, out):
        self.model.predict(path, out=out, replace=True)


class Peer:
    """With its defaults and its own handling of categories; CatBoost has 500 iterations."""

    def __init__(self, method, categorical, threads):
        self.method, self.categorical, self.threads = method, categorical, threads

    def train(self, path):
        table = pq.read_table(path)
        texts = [
            f.name for f in table.schema if pa.types.is_string(f.type) or pa.types.is_large_string(f.type)
        ]
        self.names = [name for name in table.column_names if name != "class"]
        self.levels = {
            name: table[name].unique().drop_null().sort()
            for name in self.names
            if name in texts or name in self.categorical
        }
        labels, truth = np.unique(table["class"].to_numpy(), return_inverse=True)
        self.labels, self.classes = pa.array(labels), [str(label) for label in labels.tolist()]
        self.model = self._estimator().fit(self._frame(table), truth)

    def _estimator(self):
        if self.method == "catboost":
            from catboost import CatBoostClassifier

            return CatBoostClassifier(
                iterations=500,
                cat_features=list(self.levels),
                thread_count=self.threads,
                verbose=False,
                allow_writing_files=False,
            )
        if self.method == "lightgbm":
            from lightgbm import LGBMClassifier

            return LGBMClassifier(n_jobs=self.threads, verbose=-1)
        from xgboost import XGBClassifier

        return XGBClassifier(n_jobs=self.threads, enable_categorical=True)

    def _frame(self, table):
        columns = {}
        for name in self.names:
            cells = table[name]
            if name in self.levels:
                codes = pa.compute.index_in(cells, self.levels[name]).fill_null(-1).to_numpy()
                if self.method == "catboost":
                    columns[name] = pd.Categorical.from_codes(codes + 1, range(len(self.levels[name]) + 1))
                else:
                    columns[name] = pd.Categorical.from_codes(codes, range(len(self.levels[name])))
            else:
                if pa.types.is_temporal(cells.type):
                    cells = cells.cast(pa.timestamp("s")).cast(pa.int64())
                columns[name] = cells.cast(pa.float64()).to_numpy()
        return pd.DataFrame(columns)

    def score(self, path, out):
        table = pq.read_table(path)
        threads = {"thread_count": self.threads} if self.method == "catboost" else {}
        shares = self.model.predict_proba(self._frame(table), **threads)
        table = table.append_column("prediction", self.labels.take(shares.argmax(axis=1)))
        table = table.append_column("membership", pa.array(shares.max(axis=1)))
        for label, column in zip(self.classes, shares.T, strict=True):
            table = table.append_column(f"membership_{label}", pa.array(column))
        pq.write_table(table, out)


def split(path, seed=0):
    table = pq.read_table(path)
    table = table.take(np.random.default_rng(seed).permutation(table.num_rows))
    return table.slice(0, table.num_rows * 7 // 10), table.slice(table.num_rows * 7 // 10)


def redrawn(table, rows):
    rng = np.random.default_rng(0)
    return pa.table(
        {name: table[name].take(rng.integers(len(table), size=rows)) for name in table.column_names}
    )


def quality(truth, classes, shares):
    """AUC is each class against the rest, weighted by class size."""
    is_class = np.array([str(label) for label in truth])[:, None] == np.array(classes)
    shares = shares + (shares.sum(axis=1, keepdims=True) == 0)
    shares = shares / shares.sum(axis=1, keepdims=True)
    present = np.flatnonzero(is_class.any(axis=0))
    areas = [roc_auc_score(is_class[:, c], shares[:, c]) for c in present]
    return {
        "accuracy": 100 * float(is_class[np.arange(len(truth)), shares.argmax(axis=1)].mean()),
        "auc": 100 * float(np.average(areas, weights=is_class.sum(axis=0)[present])),
        "log_loss": float(-np.log(np.maximum((shares * is_class).sum(axis=1), 1e-15)).mean()),
    }


def timed(work, *arguments):
    """Wall and CPU seconds."""
    wall, cpu = time.perf_counter(), time.process_time()
    work(*arguments)
    return time.perf_counter() - wall, time.process_time() - cpu


def measure(path, method, categorical, threads, million):
    train, test = split(path)
    learner = (Ours if method in OURS else Peer)(method, categorical, threads)
    with tempfile.TemporaryDirectory() as name:
        source, out = Path(name, "rows.parquet"), Path(name, "scored.parquet")
        pq.write_table(train, source)
        train_wall, train_cpu = timed(learner.train, source)
        pq.write_table(test, source)
        score_wall, _ = timed(learner.score, source, out)
        scored = pq.read_table(out)
        shares = np.column_stack([scored[c] for c in scored.column_names if c.startswith("membership_")])
        figures = {
            **quality(test["class"].to_pylist(), learner.classes, shares),
            "train_seconds": train_wall,
            "train_cpu_seconds": train_cpu,
            "rows_a_second": test.num_rows / score_wall,
        }
        if million:
            pq.write_table(redrawn(test, MILLION), source)
            wall, cpu = timed(learner.score, source, out)
            figures |= {"million_a_second": MILLION / wall, "million_a_cpu_second": MILLION / cpu}
    return figures


FIGURES = {
    "accuracy": ("Accuracy", statistics.fmean, ".2f"),
    "auc": ("AUC", statistics.fmean, ".2f"),
    "log_loss": ("Log loss", statistics.fmean, ".4f"),
    "train_seconds": ("Training, s", statistics.geometric_mean, ".2f"),
    "train_cpu_seconds": ("Training, CPU s", statistics.geometric_mean, ".2f"),
    "rows_a_second": ("Test rows a second", statistics.geometric_mean, ",.0f"),
    "million_a_second": ("Of a million, a second", statistics.geometric_mean, ",.0f"),
    "million_a_cpu_second": ("Of a million, a CPU second", statistics.geometric_mean, ",.0f"),
}


def report(results, tables, methods):
    measured = [results[table, method] for table in tables for method in methods]
    figures = {key: figure for key, figure in FIGURES.items() if all(key in row for row in measured)}
    titles = [title for title, _, _ in figures.values()]
    print_header("Table", "Method", *titles)
    for table in tables:
        for method in methods:
            row = results[table, method]
            print_row(table, method, *(format(row[key], form) for key, (_, _, form) in figures.items()))
    print(f"\nMeans over {len(tables)} tables; geometric for times and rates.\n")
    print_header("Method", *titles)
    for method in methods:
        rows = [results[table, method] for table in tables]
        means = (format(mean([row[key] for row in rows]), form) for key, (_, mean, form) in figures.items())
        print_row(method, *means)


def main():
    options = parser(__doc__)
    options.add_argument("--results", type=Path, required=True)
    options.add_argument("--tables", nargs="+", default=GROUPS, help="names of tables or of their folders")
    options.add_argument("--methods", nargs="+", default=OURS + PEERS, choices=OURS + PEERS)
    options.add_argument("--threads", type=int, default=2)
    options.add_argument("--million", action="store_true")
    given = options.parse_args()
    found = [path for group in GROUPS for path in sorted(Path(given.data, group).glob("*.parquet"))]
    paths = [path for path in found if {path.stem, path.parent.name} & set(given.tables)]
    kinds = json.loads(Path(given.data, "columns.json").read_text())
    earlier = map(json.loads, given.results.read_text().splitlines()) if given.results.exists() else ()
    results = {(row["table"], row["method"]): row for row in earlier if row["threads"] == given.threads}
    wanted = "million_a_second" if given.million else "rows_a_second"
    for path in paths:
        for method in given.methods:
            if wanted not in results.get((path.stem, method), ()):
                figures = measure(path, method, kinds.get(path.stem, []), given.threads, given.million)
                row = results[path.stem, method] = {
                    "table": path.stem,
                    "method": method,
                    "threads": given.threads,
                    **figures,
                }
                with given.results.open("a") as file:
                    print(json.dumps(row), file=file)
    print_machine()
    report(results, [path.stem for path in paths], given.methods)


if __name__ == "__main__":
    main()
