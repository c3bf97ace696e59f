"""Folds and samples that depend on the rows' content and the seed alone."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from statistics import mean

from sqlfce._encoding.training_set import TrainingSet
from sqlfce._engines import Run
from sqlfce._errors import Error
from sqlfce._sql import Query, Step, Table, query, step

MOST_FOLDS = 1000


@dataclass(frozen=True)
class Folds:
    table: Table  # row_number, fold
    ids: Sequence[int]


def shuffle_step(training: TrainingSet, seed: int) -> Step:
    """training -> shuffled (row_number, class_id, class_value, shuffle_key): sort by the key to shuffle."""
    is_text = training.target.value_type == "text"
    return step("folds/shuffled", attributes=training.attributes, class_is_text=is_text, seed=seed)


def deal(run: Run, training: TrainingSet, count: int, seed: int) -> Folds:
    """Stratified folds; fewer than `count` if there are fewer rows."""
    dealt = query(shuffle_step(training, seed), step("folds/folds", count=count), training=training.rows)
    return Folds(run.save(dealt), range(1, min(count, training.row_count) + 1))


def given_folds(run: Run, training: TrainingSet, column: str) -> Folds:
    """The user's own, from the column carried as fold_label."""
    table = run.save(query(step("folds/given_folds"), training=training.rows))
    ((count, unassigned),) = run.rows(query(step("folds/fold_count"), folds=table))
    if unassigned:
        raise Error(f"--fold-column {column!r} is empty in {unassigned:,} rows; give every row a fold")
    if not 2 <= count <= MOST_FOLDS:
        raise Error(f"--fold-column {column!r} has {count:,} different values; it needs 2 to {MOST_FOLDS:,}")
    return Folds(table, range(1, count + 1))


def fold_rows(run: Run, training: TrainingSet, folds: Folds, fold: int, *, inside: bool) -> Table:
    """The training rows in a fold, or outside it."""
    choice = step("folds/fold_rows", fold=fold, inside=inside)
    return run.save(query(choice, training=training.rows, folds=folds.table))


def accuracies(run: Run, answers: Query) -> list[Fraction]:
    """Each candidate's mean accuracy over the folds, in their order. Exact, so that ties are ties."""
    by_fold = defaultdict(list)
    with run.scratch():
        for candidate, right, rows in run.rows(query(*answers.steps, step("folds/hits"), **answers.inputs)):
            by_fold[candidate].append(Fraction(right, rows))
    return [mean(by_fold[candidate]) for candidate in sorted(by_fold)]


def sample(run: Run, training: TrainingSet, size: int, seed: int) -> TrainingSet:
    """At most `size` of the rows."""
    if training.row_count <= size:
        return training
    chosen = query(shuffle_step(training, seed), step("folds/sampled", size=size), training=training.rows)
    return training.narrowed(run, run.save(chosen))
