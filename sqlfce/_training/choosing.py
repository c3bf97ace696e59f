"""`--method auto`: every method is cross-validated on the same folds of a sample."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sqlfce._encoding.training_set import TrainingSet
from sqlfce._encoding.weights import with_class_weights
from sqlfce._engines import Run
from sqlfce._methods import METHOD_NAMES, method_named
from sqlfce._methods.estimates import Estimate, beats_guessing, estimates
from sqlfce._methods.fitted import Trial
from sqlfce._methods.folds import deal, sample
from sqlfce._options import Recipe
from sqlfce._sql import query
from sqlfce._training.calibrating import calibrated_answers
from sqlfce._training.held_out import Fit, hold_out

_FOLDS = 5
_ROWS = 2000
_RANKS = 0.55  # an AUC from which a model tells rows apart
_CONSTANT = 0.51  # and one up to which it does not


@dataclass(frozen=True)
class Choice:
    method: str
    settings: Mapping[str, str] = field(default_factory=dict)
    trials: Sequence[Trial] = ()
    facts: Mapping[str, Any] = field(default_factory=dict)


def methods_for(recipe: Recipe) -> list[str]:
    """Those that weigh rows and that store none, if the recipe asks for it."""
    is_weighted = recipe.row_weight or recipe.class_weight
    return [
        name
        for name in METHOD_NAMES
        if (not is_weighted or method_named(name).takes_weights)
        and (not recipe.no_evidence or "no_evidence" in method_named(name).options)
    ]


def choose_method(run: Run, training: TrainingSet, recipe: Recipe, fit: Fit) -> Choice:
    names = methods_for(recipe)
    if training.row_count < 2:
        return Choice(names[0])
    judged, ranked = {}, {}
    with run.scratch():
        # Class weights say which errors matter, so the candidates are judged by them too.
        weighted = with_class_weights(run, training, recipe.class_weight)
        rows = sample(run, weighted, _ROWS, recipe.seed, rare_classes=True)
        folds = deal(run, rows, _FOLDS, recipe.seed)
        for name in names:
            plain = replace(recipe, method=name, class_weight=None, calibrate=False)
            held = hold_out(run, rows, folds, plain, fit).answers
            is_calibrated = recipe.calibrate and not method_named(name).gives_probabilities
            answers = calibrated_answers(run, held, rows) if is_calibrated else query(answers=held)
            (judged[name],) = estimates(run, answers, rows, recipe)
            (ranked[name],) = estimates(run, answers, rows, replace(recipe, metric="roc_auc"))
    found, order = _in_order(judged, ranked)
    best = found[order[0]]
    why = (
        f"the best {best.metric} in {len(folds.ids)}-fold cross-validation "
        f"on {rows.row_count:,} training rows: {_shown(best)}"
        + "".join(f", against {_shown(found[second])} for {second}" for second in order[1:2])
        + ("" if best.metric == recipe.metric else "; no method was more accurate than guessing")
    )
    trials = [estimate.trial("method", name, name == order[0]) for name, estimate in found.items()]
    return Choice(order[0], {"picked for": why}, trials, {"held_out": best.facts})


def _in_order(
    judged: Mapping[str, Estimate], ranked: Mapping[str, Estimate]
) -> tuple[Mapping[str, Estimate], list[str]]:
    """The figures that decide, and the methods from the best down. A constant one comes last."""
    areas = {name: estimate.figure or 0.0 for name, estimate in ranked.items()}
    if max(areas.values()) >= _RANKS:
        if all(
            e.metric == "accuracy" and not beats_guessing(float(e.accuracy), e.baseline, e.rows)
            for e in judged.values()
        ):
            judged = ranked
        return judged, sorted(judged, key=lambda name: (areas[name] <= _CONSTANT, -judged[name].merit))
    return judged, sorted(judged, key=lambda name: -judged[name].merit)


def _shown(estimate: Estimate) -> str:
    if estimate.metric == "accuracy":
        return f"{float(estimate.accuracy):.1%}"
    return "none" if estimate.figure is None else f"{estimate.figure:.3f}"
