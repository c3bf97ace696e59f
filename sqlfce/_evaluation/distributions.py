"""The two distributions that comparing methods needs."""

import math
from collections.abc import Callable
from statistics import NormalDist


def f_tail(f: float, numerator_df: int, denominator_df: int) -> float:
    """The chance of an F statistic above `f`."""
    x = denominator_df / (denominator_df + numerator_df * f)
    return _incomplete_beta(denominator_df / 2, numerator_df / 2, x)


def _incomplete_beta(a: float, b: float, x: float) -> float:
    """The regularised I_x(a, b) by its hypergeometric series, on the side where the terms shrink."""
    if not 0 < x < 1:
        return max(0.0, min(1.0, x))
    if x > (a + 1) / (a + b + 2):
        return 1 - _incomplete_beta(b, a, 1 - x)
    total, term, n = 0.0, 1.0, 0
    while term > 1e-17 * total:
        total += term
        term *= (a + b + n) / (a + 1 + n) * x
        n += 1
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    return math.exp(a * math.log(x) + b * math.log1p(-x) - log_beta) / a * total


def range_tail(width: float, count: int) -> float:
    """The chance that `count` standard normal values span more than `width`."""
    normal, spacing = NormalDist(), 0.02
    lowest = (i * spacing for i in range(-450, 451))
    inside = sum(normal.pdf(z) * (normal.cdf(z + width) - normal.cdf(z)) ** (count - 1) for z in lowest)
    return 1 - count * inside * spacing


def critical_value(tail: Callable[[float], float], alpha: float) -> float:
    """Where a falling tail probability reaches `alpha`, by bisection."""
    low, high = 0.0, 1.0
    while tail(high) > alpha and high < 1e300:
        low, high = high, 2 * high
    for _ in range(45):
        middle = (low + high) / 2
        low, high = (middle, high) if tail(middle) > alpha else (low, middle)
    return (low + high) / 2
