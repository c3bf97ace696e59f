"""Memberships as probabilities: for each class, a rising curve from its share of B to its chance.

Both are taken as log odds, and the curve is straight between a few knots, so that it keeps the order of the
rows. It is fitted to grouped sums of out-of-fold answers.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from sqlfce._encoding.target import Class
from sqlfce._engines import Run
from sqlfce._results import Section
from sqlfce._sql import Query, Ref, Step, Table, query, step

if TYPE_CHECKING:
    from numpy import float64
    from numpy.typing import NDArray

    Vector = NDArray[float64]

Curve = list[list[float]]  # knots in ascending order, each [log odds of the share, log odds of the class]

SMOOTHING = 1e-4  # added to a share and to its rest, so that 0 and 1 have log odds
_LEVELS = 256  # that the fit tells apart in each unit of log odds
_MOST_PIECES = 6
_RIDGE = 0.05  # on the rise of each piece, in rows
_LEAST_RISE = 1e-3
_MOST_LOG_ODDS = 20.0


def calibration_steps(
    curves: Sequence[Curve], answers: str, carried: Sequence[str], named: str = "calibrated"
) -> list[Step]:
    """`answers` (m1..mC) -> calibrated (the carried columns, best, m1..mC)."""
    shared: dict[str, Any] = {"curves": dict(enumerate(curves, 1)), "carried": carried}
    return [
        step("calibrate/log_odds", answers=Ref(answers), smoothing=SMOOTHING, **shared),
        step("calibrate/chances", **shared),
        step("calibrate/calibrated", named=named, **shared),
    ]


def calibration_section(labels: Sequence[str], curves: Sequence[Curve], b: Sequence[float]) -> Section:
    """For the walkthrough: from the method's own memberships `b`, in class order, to the probabilities."""
    import numpy as np

    shares = np.array(b) / sum(b) if any(b) else np.full(len(b), 1 / len(b))
    places = np.log((shares + SMOOTHING) / (1 + SMOOTHING - shares))
    heights = np.array([np.interp(x, *np.array(curve).T) for x, curve in zip(places, curves, strict=True)])
    chances = 1 / (1 + np.exp(-heights))
    figures = np.column_stack([b, shares, places, heights, chances, chances / chances.sum()]).tolist()
    columns = ("class", "B", "share", "its log odds", "on the curve", "as a chance", "scaled to sum 1")
    return Section(
        "Calibration", columns, [(label, *row) for label, row in zip(labels, figures, strict=True)]
    )


def fit_curves(run: Run, answers: Table | Query, classes: Sequence[Class], weighted: bool) -> list[Curve]:
    import numpy as np

    carried = ["class_id", *(["row_weight"] if weighted else [])]
    converting, *_ = calibration_steps([[]] * len(classes), "answers", carried)
    grouping = step("calibrate/levels", classes=classes, levels=_LEVELS, weighted=weighted)
    found = np.array(sorted(run.rows(query(converting, grouping, answers=answers))), dtype=float)
    curves = []
    for c in classes:
        _, level, inside, weight, rows = found[found[:, 0] == c.id].T
        # Weights say which rows matter more, not that there are more of them to judge by.
        scale = rows.sum() / weight.sum()
        curves.append(_curve(level / _LEVELS, inside * scale, weight * scale))
    return curves


def _curve(x: "Vector", inside: "Vector", rows: "Vector") -> Curve:
    import numpy as np

    outside = rows - inside
    # Knots are spread over the rows of the class and the others alike, with more where both are many.
    pieces = int(np.clip(max(0.0, min(inside.sum(), outside.sum())) ** 0.5 / 4, 1, _MOST_PIECES))
    spread = np.cumsum(inside / max(inside.sum(), 1e-9) + outside / max(outside.sum(), 1e-9))
    inner = x[np.searchsorted(spread, spread[-1] * np.arange(1, pieces) / pieces)]
    knots = np.unique([x[0], *inner, x[-1]])
    ramps = np.clip((x[:, None] - knots[:-1]) / np.diff(knots), 0, 1)
    # As in Platt's scaling, each side is given one row of the other, so that no chance is 0 or 1.
    wanted = inside * (inside.sum() + 1) / (inside.sum() + 2) + outside / (outside.sum() + 2)
    rising = np.ones(len(knots), dtype=bool)
    while True:
        rises = np.zeros(len(knots))
        rises[rising] = _logistic_fit(np.column_stack([np.ones(len(x)), ramps])[:, rising], wanted, rows)
        if rises[1:].min(initial=0) >= 0:
            break
        rising[1 + rises[1:].argmin()] = False
    rises[1:] = np.maximum(rises[1:], _LEAST_RISE)
    heights = np.clip(np.cumsum(rises), -_MOST_LOG_ODDS, _MOST_LOG_ODDS).round(6)
    return [[float(knot), float(height)] for knot, height in zip(knots, heights, strict=True)]


def _logistic_fit(features: "Vector", wanted: "Vector", rows: "Vector") -> "Vector":
    """By Newton's method, in steps short enough not to overshoot. The first feature is the constant."""
    import numpy as np

    ridge = np.full(features.shape[1], _RIDGE)
    ridge[0] = 0
    found = np.zeros(features.shape[1])
    for _ in range(200):
        chance = 1 / (1 + np.exp(-features @ found))
        slope = features.T @ (wanted - rows * chance) - ridge * found
        curvature = (features.T * (rows * chance * (1 - chance))) @ features + np.diag(ridge + 1e-9)
        change = np.linalg.solve(curvature, slope)
        largest = np.abs(features @ change).max()
        found += change / max(1.0, largest)
        if largest < 1e-10:
            break
    return found
