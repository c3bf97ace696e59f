"""`evaluate`, `cv` and `drift`."""

import math
from statistics import fmean, stdev

from sqlfce import _metrics
from sqlfce._encoding.training_set import TrainingSet
from sqlfce._engines import Run
from sqlfce._errors import Error, listing, warn
from sqlfce._evaluation.labelled import (
    Labelled,
    answered,
    checked,
    labelled_answers,
    trained_with,
    twins_in_training,
)
from sqlfce._evaluation.metrics import Counted, count_answers, pooled_metrics, twin_share
from sqlfce._evaluation.results import CrossValidation, Evaluation
from sqlfce._methods.fitted import Fitted
from sqlfce._methods.folds import Folds, deal, given_folds
from sqlfce._options import Recipe
from sqlfce._scoring.batches import Input
from sqlfce._sql import Query, Table, query, step
from sqlfce._training.fitting import fit
from sqlfce._training.held_out import hold_out

__all__ = ["cross_validate", "drift", "evaluate", "evaluation_of", "figure_on", "labelled_answers"]


def evaluate(
    run: Run, fitted: Fitted, given: Input, plan: str, positive: object = None, row_weight: str | None = None
) -> Evaluation:
    _metrics.positive_class(fitted.target, positive)
    return _evaluation(run, fitted, given, answered(run, fitted, given, plan, row_weight), positive)


def evaluation_of(run: Run, fitted: Fitted, given: Input, answers: Table) -> Evaluation:
    """Of what `labelled_answers` gave."""
    return _evaluation(run, fitted, given, checked(run, fitted, given, answers), None)


def figure_on(run: Run, fitted: Fitted, given: Input, metric: str, positive: object = None) -> float | None:
    """One metric of a model on labelled rows."""
    found, positive = answered(run, fitted, given), trained_with(fitted, "positive", positive)
    return _metrics.score(
        run, found.answers, fitted.target, metric, positive=positive, weighted=found.is_weighted
    )


def _evaluation(run: Run, fitted: Fitted, given: Input, found: Labelled, positive: object) -> Evaluation:
    target, positive = fitted.target, trained_with(fitted, "positive", positive)
    counted = count_answers(run, found.answers, target, found.is_weighted)
    if unseen := counted.texts[len(target.classes) :]:
        warn(f"training never saw the class {listing(unseen)}, so its rows count as wrong")
    twins = twins_in_training(run, fitted, given)
    (accuracy,) = counted.accuracies()
    weights = counted.class_weights(1)
    return Evaluation(
        rows=found.rows,
        accuracy=accuracy,
        accuracy_spread=math.sqrt(max(0, accuracy * (1 - accuracy)) / found.effective_rows),
        baseline_accuracy=weights[max(target.classes, key=lambda c: c.row_count).text]
        / sum(weights.values()),
        twin_share=math.nan if twins is None else twin_share(twins, found.rows),
        **pooled_metrics(run, found.answers, counted, target, positive, found.is_weighted),
    )


def cross_validate(
    run: Run,
    training: TrainingSet,
    recipe: Recipe,
    fold_count: int,
    repeats: int,
    fold_column: str | None,
) -> CrossValidation:
    """Repeat r deals its folds with the seed + r."""
    if fold_column is None and training.row_count < fold_count:
        raise Error(
            f"--folds {fold_count} needs as many rows, and there are {training.row_count}; lower --folds"
        )
    dealings: list[Folds] = [
        deal(run, training, fold_count, recipe.seed + repeat)
        if fold_column is None
        else given_folds(run, training, fold_column)
        for repeat in range(repeats)
    ]
    runs = [hold_out(run, training, folds, recipe, fit) for folds in dealings]
    fold_count, target = len(dealings[0].ids), training.target
    gathering = step(
        "evaluate/repeats",
        tables=[r.answers for r in runs],
        fold_count=fold_count,
        classes=target.classes,
        is_weighted=False,
    )
    answers = run.view(query(gathering))
    counted = count_answers(run, answers, target, False)
    twinning = step("evaluate/fold_twins", attributes=training.attributes)
    ((twins,),) = run.rows(query(twinning, training=training.rows, folds=dealings[0].table))
    accuracies = counted.accuracies()
    rule_counts = [count for run in runs for count in run.rule_counts]
    return CrossValidation(
        rows=training.row_count,
        accuracy=fmean(accuracies),
        accuracy_spread=stdev(accuracies),
        baseline_accuracy=fmean(_baseline(counted, training, fold) for fold in counted.by_fold),
        twin_share=twin_share(twins, training.row_count),
        folds=accuracies,
        repeats=repeats,
        rules=fmean(rule_counts) if rule_counts else None,
        **pooled_metrics(run, answers, counted, target, recipe.positive, False),
    )


def _baseline(counted: Counted, training: TrainingSet, fold: int) -> float:
    """A fold's accuracy when every row is given the commonest class of the other folds."""
    held_out = counted.class_weights(fold)
    commonest = max(training.target.classes, key=lambda c: c.row_count - held_out[c.text])
    return held_out[commonest.text] / sum(held_out.values())


def drift(run: Run, fitted: Fitted, given: Input) -> Query:
    rows = run.count(given.numbered)
    if not rows:
        raise Error(f"{given.source.label} has no rows, so it has no distribution to compare")
    scale = math.sqrt((1 / rows + 1 / fitted.row_count) / (2 * math.pi))
    numbers = [f"v{a.id}" for a in fitted.attributes if a.is_numeric]
    return query(
        given.cells_step(),
        step("encode/lookups", attributes=fitted.attributes, carried=numbers),
        step("evaluate/observed", attributes=fitted.attributes),
        step("evaluate/drift", scored_rows=rows, training_rows=fitted.row_count, chance_scale=scale),
        source=given.numbered,
        **fitted.tables,
    )
