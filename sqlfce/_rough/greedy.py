"""One reduct: add the attributes that raise γ most, then remove those that are not needed."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from math import comb

from sqlfce._rough.measure import Measure, Subset

_MOST_AT_ONCE = 4  # attributes that one step may add
_MOST_CANDIDATES = 5000
_LOOKAHEAD_WORK = 5_000_000
_SHORTLIST = 8


def indispensable(measure: Measure, subset: Subset, goal: Fraction) -> Subset:
    """The attributes without which the subset falls short of the goal."""
    members = sorted(subset)
    gammas = measure.gammas([subset - {a} for a in members])
    return frozenset(a for a, gamma in zip(members, gammas, strict=True) if gamma < goal)


def grown(measure: Measure, start: Subset, goal: Fraction | None) -> Subset:
    """Add attributes until γ reaches the goal; without one, until it stops rising."""
    chosen = start
    while goal is None or measure.gamma(chosen) < goal:
        better = _best_step(measure, chosen, goal, is_first=chosen == start)
        if better is None or (goal is None and not _gain(measure, chosen, better)):
            break
        chosen = better
    return chosen


def shrunk(measure: Measure, subset: Subset, goal: Fraction, kept: Subset = frozenset()) -> Subset:
    """Remove attributes one at a time, other than those `kept`, while γ stays at the goal."""
    while True:
        smaller = [subset - {a} for a in _by_name(measure, subset - kept)[::-1]]
        enough = [s for s, gamma in zip(smaller, measure.gammas(smaller), strict=True) if gamma >= goal]
        if not enough:
            return subset
        if measure.is_monotone:
            kept = frozenset.intersection(*enough)
        subset = enough[0]


def _by_name(measure: Measure, subset: Subset) -> list[int]:
    """Ties go by name, so that the order of the columns does not matter."""
    return [a.id for a in sorted(measure.attributes, key=lambda a: a.name) if a.id in subset]


def _gain(measure: Measure, chosen: Subset, larger: Subset) -> Fraction:
    """The rise in γ for each attribute added."""
    rise = measure.gamma(larger) - measure.gamma(chosen)
    return rise / len(larger - chosen) if rise > measure.tolerance else Fraction(0)


def _best_step(measure: Measure, chosen: Subset, goal: Fraction | None, is_first: bool) -> Subset | None:
    """Attributes may help only together, as in XOR. So the first step, and any at which no single
    attribute helps, tries them in pairs, threes and fours too."""
    rest = _by_name(measure, measure.everything - chosen)
    singles = [s for s in (chosen | {a} for a in rest) if measure.allows(s)]
    if not singles:
        return None
    best = _best_of(measure, singles, chosen)
    looks_ahead = is_first or not _gain(measure, chosen, best)
    for size in range(2, min(_MOST_AT_ONCE, len(rest)) + 1) if looks_ahead else ():
        # No group of this size can gain more for each attribute than the best so far.
        if _gain(measure, chosen, best) * size >= (1 if goal is None else goal) - measure.gamma(chosen):
            break
        groups = _groups(measure, chosen, rest, size)
        if not groups:
            break
        rival = _best_of(measure, groups, chosen)
        if _gain(measure, chosen, rival) > _gain(measure, chosen, best):
            best = rival
    return best


def _groups(measure: Measure, chosen: Subset, rest: Sequence[int], size: int) -> list[Subset]:
    """The ways to add `size` attributes; on a large table, those that do best on a sample of it."""
    if comb(len(rest), size) > _MOST_CANDIDATES:
        return []
    groups = [s for s in map(chosen.union, combinations(rest, size)) if measure.allows(s)]
    stride = sum(map(measure.work, groups)) // _LOOKAHEAD_WORK + 1
    if stride == 1 or len(groups) <= _SHORTLIST:
        return groups
    with measure.run.scratch():
        sample = measure.thinned(stride)
        if sample is None:
            return []
        gammas = dict(zip(groups, sample.gammas(groups), strict=True))
    return sorted(groups, key=lambda group: -gammas[group])[:_SHORTLIST]


def _best_of(measure: Measure, subsets: Sequence[Subset], chosen: Subset) -> Subset:
    gammas = measure.gammas([*subsets, chosen])[:-1]
    least = max(gammas) - measure.tolerance
    leaders = [subset for subset, gamma in zip(subsets, gammas, strict=True) if gamma >= least]
    if len(leaders) == 1:
        return leaders[0]
    purities = measure.purities(leaders)
    return leaders[purities.index(max(purities))]
