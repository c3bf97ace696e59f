"""Limited-memory BFGS. It sees the rows only through the gradients that the engine sums."""

from collections.abc import Callable

import numpy as np

from sqlfce._methods.boosted.arrays import Floats

_MEMORY = 5
_MOST_STEPS = 60
_LEAST_GAIN = 0.02  # of the objective, in two steps


def minimise(
    objective: Callable[[Floats], tuple[float, Floats]], start: Floats, curvatures: Floats
) -> Floats:
    """`objective` also gives the gradient. `curvatures` are a guess at the second derivatives."""
    point, (value, gradient) = start, objective(start)
    history: list[tuple[Floats, Floats, float]] = []
    values, reach = [value], 1.0
    for _ in range(_MOST_STEPS):
        if not gradient.any() or (len(values) > 3 and values[-3] - value < _LEAST_GAIN * value):
            break
        move = -reach * _direction(gradient, history, curvatures)
        tried, slope = objective(point + move)
        if tried >= value:
            if (reach := reach / 4) < 1e-3:
                break
            continue
        change = slope - gradient
        if (agreement := dot(move, change)) > 0:
            history = [*history[1 - _MEMORY :], (move, change, agreement)]
        point, value, gradient, reach = point + move, tried, slope, 1.0
        values.append(value)
    return point


def _direction(gradient: Floats, history: list[tuple[Floats, Floats, float]], curvatures: Floats) -> Floats:
    direction, shares = gradient.copy(), []
    for move, change, agreement in reversed(history):
        shares.append(dot(move, direction) / agreement)
        direction -= shares[-1] * change
    direction /= curvatures
    if history:
        _, change, agreement = history[-1]
        direction *= agreement / dot(change, change / curvatures)
    else:
        direction /= 2
    for (move, change, agreement), share in zip(history, reversed(shares), strict=True):
        direction += (share - dot(change, direction) / agreement) * move
    return direction


def dot(one: Floats, other: Floats) -> float:
    # Not by BLAS, whose rounding depends on its threads.
    return float(np.einsum("i,i", one.ravel(), other.ravel()))
