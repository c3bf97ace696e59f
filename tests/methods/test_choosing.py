"""--metric, and what `--method auto` does with a rare class."""

import random
from fractions import Fraction

import pytest

from sqlfce._encoding.preparing import prepare
from sqlfce._encoding.weights import class_totals
from sqlfce._engines import embedded
from sqlfce._methods.estimates import Estimate
from sqlfce._methods.folds import sample
from sqlfce._options import Recipe
from sqlfce._training import choosing
from tests.support import table


def rarely_yes(count):
    """The chance of yes rises with x, but never to a half, so no answer is more accurate than no."""
    rng = random.Random(0)
    places = [rng.random() for _ in range(count)]
    return table([{"x": x, "class": "yes" if rng.random() < 0.3 * x**6 else "no"} for x in places])


@pytest.mark.parametrize(("metric", "best"), [("roc_auc", max), ("pr_auc", max), ("log_loss", min)])
def test_bins_are_chosen_by_the_metric(db, metric, best):
    data = rarely_yes(900)
    by_accuracy = db.train(data, "class", model="plain").describe().trials
    trials = db.train(data, "class", metric=metric).describe().trials
    (chosen,) = [trial for trial in trials if trial["chosen"]]
    assert by_accuracy[0]["chosen"] and chosen["choice"] != "2"
    assert chosen["figure"] == best(trial["figure"] for trial in trials)
    assert chosen["figure"] == pytest.approx(
        getattr(db.cv(data, "class", bins=int(chosen["choice"])), metric)
    )


def test_auto_goes_by_ranking_where_no_method_beats_guessing(db, monkeypatch):
    monkeypatch.setattr(choosing, "METHOD_NAMES", ("frct", "jddmd"))
    data = rarely_yes(900)
    model = db.train(data, "class", method="auto", bins=5)
    assert "no method was more accurate than guessing" in model.describe().settings["picked for"]
    assert model.evaluate(data).roc_auc > 0.8


def test_a_constant_model_comes_last_whatever_its_figure():
    def figures(metric, **by_method):
        return {name: Estimate(Fraction(9, 10), 0.9, 1000, None, metric, f) for name, f in by_method.items()}

    ranked = figures("roc_auc", constant=0.5, ranks=0.7)
    assert choosing._in_order(figures("log_loss", constant=0.3, ranks=0.9), ranked)[1] == [
        "ranks",
        "constant",
    ]


def test_a_sample_has_enough_of_a_rare_class_and_keeps_its_share():
    data = table([{"x": n + 0.5, "class": int(n % 100 == 0)} for n in range(30_000)])
    with embedded() as run:
        training = prepare(run, data, "class", Recipe(), {}).training
        common, rare = class_totals(run, sample(run, training, 2000, 0, rare_classes=True)).values()
    assert 170 < rare.rows < 230 and 1800 < common.rows < 2200
    assert rare.weight / common.weight == pytest.approx(1 / 99, rel=0.2)
