"""One entry for training: the reduct, the choice of method, and the method's own fit."""

from dataclasses import replace

from sqlfce._encoding.training_set import TrainingSet
from sqlfce._engines import Run
from sqlfce._errors import warn
from sqlfce._methods import METHOD_NAMES, method_named
from sqlfce._methods.fitted import Fitted, Trial
from sqlfce._methods.folds import accuracies, deal, sample
from sqlfce._options import Recipe
from sqlfce._sql import query
from sqlfce._training.held_out import hold_out

_CHOICE_FOLDS = 5
_CHOICE_ROWS = 2000
_OWN_OPTIONS = {
    "bins": "--bins",
    "bins_of": "--bins",
    "cuts": "--cuts",
    "terms": "--terms",
    "weights": "--weights",
    "criterion": "--criterion",
}


def warn_of_unused_options(recipe: Recipe) -> None:
    if recipe.method == "auto":
        return
    used = method_named(recipe.method).options | ({"bins", "bins_of", "cuts"} if recipe.reduct else set())
    for name, flag in _OWN_OPTIONS.items():
        if name not in used and getattr(recipe, name) != getattr(Recipe(), name):
            warn(f"{flag} has no effect on --method {recipe.method}")


def fit(run: Run, training: TrainingSet, recipe: Recipe) -> Fitted:
    run.leave_snapshot()
    if recipe.reduct:
        from sqlfce._rough import reduct_of

        run.progress("Finding a reduct", 0, 0)
        training = training.narrowed(run, attributes=reduct_of(run, training, recipe))
        fitted = fit(run, training, replace(recipe, reduct=False))
        return fitted.adding(
            settings={"left out by the reduct": ", ".join(a.name for a in training.left_out)}
        )
    if recipe.method == "auto":
        return _fit_the_best(run, training, recipe)
    run.progress("Training", 0, 0)
    return method_named(recipe.method).fit(run, training, recipe)


def _fit_the_best(run: Run, training: TrainingSet, recipe: Recipe) -> Fitted:
    if training.row_count < 2:
        return fit(run, training, replace(recipe, method=METHOD_NAMES[0]))
    figures = {}
    with run.scratch():
        rows = sample(run, training, _CHOICE_ROWS, recipe.seed)
        folds = deal(run, rows, _CHOICE_FOLDS, recipe.seed)
        for name in METHOD_NAMES:
            answers = hold_out(run, rows, folds, replace(recipe, method=name), fit).answers
            (figures[name],) = accuracies(run, query(answers=answers))
    best, second, *_ = sorted(figures, key=lambda name: -figures[name])
    why = (
        f"the best accuracy in {len(folds.ids)}-fold cross-validation on {rows.row_count:,} training rows: "
        f"{float(figures[best]):.1%}, against {float(figures[second]):.1%} for {second}"
    )
    trials = [Trial("method", name, float(accuracy), name == best) for name, accuracy in figures.items()]
    return fit(run, training, replace(recipe, method=best)).adding(
        settings={"picked for": why}, trials=trials
    )
