"""Bins and weights: as the user gave them, or chosen by cross-validation on the training rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from sqlfce._encoding.attributes import Attribute
from sqlfce._encoding.bins import binned
from sqlfce._encoding.planes import lay_out
from sqlfce._encoding.training_set import TrainingSet
from sqlfce._engines import Run
from sqlfce._errors import Error, listing
from sqlfce._methods.fce.trials import Binnings, MembershipSteps, Trials, trials_of
from sqlfce._methods.fitted import Trial, information, tabulate
from sqlfce._methods.folds import deal, sample
from sqlfce._options import Recipe

BIN_COUNTS = range(2, 11)
_FOLDS = 10
_SAMPLE_ROWS = 3000
_PLANES_AT_FULL_SAMPLE = 8
_WEIGHT_POWERS = (0.0, 0.5, 1.0, 2.0)
# Changing one attribute's k must win at least this much accuracy, or it is mostly luck.
_WORTHWHILE = Fraction(1, 200)


@dataclass(frozen=True)
class Tuned:
    attributes: Sequence[Attribute]  # with edges and weights
    binnings: Binnings
    trials: Sequence[Trial]


def trial_rows(training: TrainingSet) -> int:
    """How many rows the trials may have: they compare all pairs, and wide rows cost more."""
    planes = len(lay_out([binned(a, max(BIN_COUNTS)) for a in training.attributes]).planes)
    return int(_SAMPLE_ROWS * min(1.0, _PLANES_AT_FULL_SAMPLE / planes) ** 0.5)


def needs_trials(training: TrainingSet, recipe: Recipe) -> bool:
    return recipe.weights == "learned" or bool(training.without_binning(recipe))


def tune(run: Run, training: TrainingSet, recipe: Recipe, membership_steps: MembershipSteps) -> Tuned:
    free = training.without_binning(recipe)
    binnings: Binnings = {a.id: min(BIN_COUNTS) for a in free} | training.given_binnings(recipe)
    weights = _given_weights(training, recipe)
    log: list[Trial] = []
    if needs_trials(training, recipe) and training.row_count > 1:
        with run.scratch():
            rows = sample(run, training, trial_rows(training), recipe.seed)
            trials = trials_of(run, rows, deal(run, rows, _FOLDS, recipe.seed), membership_steps)
            if free:
                binnings, log = _choose_bins(trials, binnings, free, weights, recipe.bins == "per-attribute")
            if recipe.weights == "learned":
                weights, weighing = _choose_weights(trials, training, binnings)
                log += weighing
    return Tuned(_weighted(_binned(training, binnings), weights), binnings, log)


def _binned(training: TrainingSet, binnings: Binnings) -> list[Attribute]:
    return [binned(a, binnings[a.id]) if a.is_numeric else a for a in training.attributes]


def _weighted(attributes: Sequence[Attribute], weights: Mapping[int, float]) -> list[Attribute]:
    total = sum(sorted(weights.values()))
    return [replace(a, weight=weights[a.id] / total if total else 1 / len(attributes)) for a in attributes]


def _given_weights(training: TrainingSet, recipe: Recipe) -> dict[int, float]:
    if not isinstance(recipe.weights, Mapping):
        return {a.id: 1.0 for a in training.attributes}
    weights = training.by_id("--weights", recipe.weights)
    if absent := [a.name for a in training.attributes if a.id not in weights]:
        raise Error(
            f"--weights gives no weight for {listing(absent)}; give every attribute one, 0 if need be"
        )
    return weights


def _logged(
    setting: str, choices: Sequence[object], accuracies: Sequence[Fraction], best: int
) -> list[Trial]:
    return [Trial(setting, str(c), float(accuracies[n]), n == best) for n, c in enumerate(choices)]


def _choose_bins(
    trials: Trials, start: Binnings, free: Sequence[Attribute], weights: Mapping[int, float], each: bool
) -> tuple[Binnings, list[Trial]]:
    attributes = _weighted(trials.training.attributes, weights)
    candidates = [{**start, **{a.id: k for a in free}} for k in BIN_COUNTS]
    accuracies = trials.accuracies(candidates, attributes)
    best = accuracies.index(max(accuracies))
    binnings, accuracy, log = (
        candidates[best],
        accuracies[best],
        _logged("bins", BIN_COUNTS, accuracies, best),
    )
    for done, attribute in enumerate(sorted(free, key=lambda a: a.name) if each and len(free) > 1 else ()):
        trials.run.progress("Choosing bins", done, len(free))
        candidates = [{**binnings, attribute.id: k} for k in BIN_COUNTS]
        accuracies = trials.accuracies(candidates, attributes)
        worthwhile = max(accuracies) >= accuracy + _WORTHWHILE
        best = accuracies.index(max(accuracies)) if worthwhile else candidates.index(binnings)
        binnings, accuracy = candidates[best], accuracies[best]
        log += _logged(f"bins of {attribute.name}", BIN_COUNTS, accuracies, best)
    return binnings, log


def _choose_weights(
    trials: Trials, training: TrainingSet, binnings: Binnings
) -> tuple[dict[int, float], list[Trial]]:
    """Weights in proportion to a power of each attribute's mutual information with the class."""
    bits = information(trials.run, tabulate(trials.run, "", training, _binned(training, binnings)))
    candidates = [
        {attribute_id: amount**power for attribute_id, amount in bits.items()} for power in _WEIGHT_POWERS
    ]
    accuracies = [
        trials.accuracies([binnings], _weighted(trials.training.attributes, w))[0] for w in candidates
    ]
    best = accuracies.index(max(accuracies))
    return candidates[best], _logged(
        "weights", [f"information^{p:g}" for p in _WEIGHT_POWERS], accuracies, best
    )
