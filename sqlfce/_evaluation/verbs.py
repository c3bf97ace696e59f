"""`evaluate`, `cv` and `drift`."""

import math
from statistics import fmean, stdev

from sqlfce._encoding.target import MOST_CLASSES
from sqlfce._encoding.training_set import TrainingSet
from sqlfce._engines import Run
from sqlfce._errors import Error, listing, warn
from sqlfce._evaluation.metrics import Counted, count_answers, pooled_metrics, twin_share
from sqlfce._evaluation.results import CrossValidation, Evaluation
from sqlfce._methods.fitted import Fitted
from sqlfce._methods.folds import Folds, deal, given_folds
from sqlfce._options import Recipe
from sqlfce._scoring.batches import Input
from sqlfce._scoring.verbs import batches_for
from sqlfce._sql import Query, Table, query, step
from sqlfce._training.fitting import fit
from sqlfce._training.held_out import hold_out


def labelled_answers(run: Run, fitted: Fitted, given: Input, scored: Table) -> Table:
    """The rows of `scored` that have a class, with fold, class_value and class_id."""
    joining = step("evaluate/answers", is_text=fitted.target.value_type == "text")
    return run.save(query(given.cells_step(), joining, source=given.numbered, scored=scored, **fitted.tables))


def evaluate(run: Run, fitted: Fitted, given: Input, plan: str) -> Evaluation:
    scored = batches_for(run, fitted, given, plan=plan).scored()
    return evaluation_of(run, fitted, given, labelled_answers(run, fitted, given, scored))


def evaluation_of(run: Run, fitted: Fitted, given: Input, answers: Table) -> Evaluation:
    target, where = fitted.target, given.source.label
    ((rows, class_count),) = run.rows(query(step("evaluate/class_count"), answers=answers))
    if not rows:
        raise Error(
            f"{where} has no row with a class in column {target.name!r}; there is nothing to evaluate"
        )
    if class_count > MOST_CLASSES:
        raise Error(
            f"column {target.name!r} of {where} has more than {MOST_CLASSES:,} classes; check the file"
        )
    if skipped := run.count(given.numbered) - rows:
        warn(f"skipped {skipped:,} rows without a class in column {target.name!r}")
    counted = count_answers(run, answers, target)
    if unseen := counted.texts[len(target.classes) :]:
        warn(f"training never saw the class {listing(unseen)}, so its rows count as wrong")
    twinning = step("evaluate/twins", attributes=fitted.attributes)
    ((twins,),) = run.rows(query(given.cells_step(), twinning, source=given.numbered, **fitted.tables))
    (accuracy,) = counted.accuracies()
    commonest = max(target.classes, key=lambda c: c.row_count)
    return Evaluation(
        rows=rows,
        accuracy=accuracy,
        accuracy_spread=math.sqrt(accuracy * (1 - accuracy) / rows),
        baseline_accuracy=counted.class_rows()[commonest.text] / rows,
        twin_share=twin_share(twins, rows),
        **pooled_metrics(counted, target),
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
        "evaluate/repeats", tables=[r.answers for r in runs], fold_count=fold_count, classes=target.classes
    )
    counted = count_answers(run, run.view(query(gathering)), target)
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
        **pooled_metrics(counted, target),
    )


def _baseline(counted: Counted, training: TrainingSet, fold: int) -> float:
    """A fold's accuracy when every row is given the commonest class of the other folds."""
    held_out = counted.class_rows(fold)
    commonest = max(training.target.classes, key=lambda c: c.row_count - held_out[c.text])
    return held_out[commonest.text] / held_out.total()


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
