"""Scoring rate against nearest-neighbour libraries, on a shuffled half of each large set, k = 5.

    python benchmarks/speed.py DATA_FOLDER [--sets adult,letter] [--threads 2] [--plans]

sqlfce does its whole job, from Parquet to Parquet. The peers only find one nearest neighbour of rows
that are already encoded, on as many of the rows as they manage in about a second.
"""

import statistics
import tempfile
from pathlib import Path

import common
import faiss
import measure
import numpy as np
import pyarrow.parquet
from sklearn.neighbors import NearestNeighbors
from threadpoolctl import threadpool_limits

BINS = 5
LITERAL_PAIRS = 2_000_000


def ordinal_codes(data, training, scoring):
    columns = []
    for name in training.column_names[:-1]:
        values = pyarrow.chunked_array(training[name].chunks + scoring[name].chunks).combine_chunks()
        if name in data.categorical:
            columns.append(values.dictionary_encode("encode").indices.to_numpy())
        else:
            numbers = values.cast("double").to_numpy(zero_copy_only=False)
            known = numbers[: training.num_rows]
            edges = np.linspace(np.nanmin(known), np.nanmax(known), BINS + 1)[1:-1]
            columns.append(np.where(np.isnan(numbers), BINS, np.searchsorted(edges, numbers, "right")))
    return np.column_stack(columns)


def rate(search, queries):
    """Rows a second, on the first rows that take a second, or on all."""
    count = 256
    while (taken := common.seconds(lambda: search(queries[:count]))) < 0.5 and count < len(queries):  # noqa: B023
        count *= 4
    if taken < 1:
        taken = min(taken, common.seconds(lambda: search(queries[:count]), runs=2))
    return min(count, len(queries)) / taken


def peer_rates(data, training, scoring, threads):
    codes, split = ordinal_codes(data, training, scoring), training.num_rows
    one_hot = np.hstack([column[:, None] == np.unique(column[:split]) for column in codes.T])
    with threadpool_limits(threads):
        rates = []
        for metric, rows in (("hamming", codes.astype("f8")), ("euclidean", one_hot.astype("f4"))):
            search = NearestNeighbors(n_neighbors=1, algorithm="brute", metric=metric, n_jobs=threads)
            rates.append(rate(search.fit(rows[:split]).kneighbors, rows[split:]))
        # faiss has its fastest kernels for some lengths, so it also gets the codes padded to one of those.
        bits, faiss_rates = np.packbits(one_hot, axis=1), []
        faiss.omp_set_num_threads(threads)
        for length in {bits.shape[1], 1 << max(2, (bits.shape[1] - 1).bit_length())}:
            padded = np.ascontiguousarray(np.pad(bits, ((0, 0), (0, length - bits.shape[1]))))
            index = faiss.IndexBinaryFlat(8 * length)
            index.add(padded[:split])
            faiss_rates.append(rate(lambda rows, index=index: index.search(rows, 1), padded[split:]))
    return max(rates), max(faiss_rates)


def prepared(data, folder, threads):
    training, scoring = data.write_halves(folder)
    database = folder / f"{data.name}.duckdb"
    trained = measure.train(database, folder / "train.parquet", threads=threads, bins=BINS, **data.kinds)
    return training, scoring, database, trained


def against_peers(sets, folder, threads):
    common.print_header(
        *("Set", "Rows scored", "Train s", "Rows/s", "Peak MB", "literal rows/s"),
        *("scikit-learn rows/s", "faiss rows/s", "× scikit-learn", "× faiss"),
    )
    ratios = {}
    for data in sets:
        training, scoring, database, trained = prepared(data, folder, threads)
        scored = measure.predict(database, folder / "score.parquet", threads=threads, runs=5)
        few = scoring.slice(0, max(20, LITERAL_PAIRS // training.num_rows))
        pyarrow.parquet.write_table(few, folder / "few.parquet")
        literal = measure.predict(database, folder / "few.parquet", threads=threads, plan="literal")
        ours, peers = scoring.num_rows / scored.seconds, peer_rates(data, training, scoring, threads)
        ratios[data.name] = [ours / peer for peer in peers]
        common.print_row(
            *(data.name, f"{scoring.num_rows:,}", f"{trained.seconds:.2f}", f"{ours:,.0f}"),
            *(f"{scored.megabytes:.0f}", f"{few.num_rows / literal.seconds:,.0f}"),
            *(f"{peer:,.0f}" for peer in peers),
            *(f"{ratio:.2f}" for ratio in ratios[data.name]),
        )
    if hard := [ratios[name] for name in common.HARD_SETS if name in ratios]:
        learn, binary = map(statistics.geometric_mean, zip(*hard, strict=True))
        print(f"\nGeometric mean over {len(hard)} hard sets: {learn:.1f}× scikit-learn, {binary:.2f}× faiss")


def against_other_plans(sets, folder, threads):
    common.print_header("Set", "auto ms", "scan ms", "index ms", "auto / best", "1 thread / all")
    for data in sets:
        *_, database, _ = prepared(data, folder, threads)

        def milliseconds(database=database, **options):
            return 1000 * measure.predict(database, folder / "score.parquet", runs=4, **options).seconds

        auto, scan, index = (milliseconds(threads=threads, plan=plan) for plan in ("auto", "scan", "index"))
        common.print_row(
            *(data.name, f"{auto:,.0f}", f"{scan:,.0f}", f"{index:,.0f}"),
            *(f"{auto / min(scan, index):.2f}", f"{milliseconds(threads=1) / auto:.2f}"),
        )


def main():
    parser = common.parser(__doc__)
    parser.add_argument("--sets", help="comma-separated; all the large sets by default")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--plans", action="store_true", help="compare plans and thread counts instead")
    given = parser.parse_args()
    names = given.sets.split(",") if given.sets else common.set_names(given.data, "large")
    common.print_machine()
    with tempfile.TemporaryDirectory() as folder:
        compare = against_other_plans if given.plans else against_peers
        compare((common.load(given.data, name) for name in names), Path(folder), given.threads)


if __name__ == "__main__":
    main()
