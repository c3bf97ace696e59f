"""The fast plans. Each ends in `nearest`: the highest correlated set of every query."""

from sqlfce._encoding.planes import Layout
from sqlfce._methods.fce.index import multipliers
from sqlfce._methods.fitted import Fitted
from sqlfce._methods.method import Scoring
from sqlfce._sql import Ref, Step, step

# Costs, in comparisons of a scan.
_CANDIDATE_COST = 3
_INDEX_COST_A_QUERY = 1500
_INDEX_COST_A_PATTERN = 40
_INDEX_COST_TO_PLAN = 6_000_000
_SMALL_BUCKET = 24


def chosen_plan(fitted: Fitted, scoring: Scoring) -> str:
    if scoring.plan != "auto":
        return scoring.plan
    queries, patterns = scoring.rows or 100_000, fitted.pattern_count
    indexed = _INDEX_COST_TO_PLAN + queries * _INDEX_COST_A_QUERY + patterns * _INDEX_COST_A_PATTERN
    return "index" if indexed < queries * patterns else "scan"


def nearest_steps(fitted: Fitted, plan: str, *, each_pattern: bool) -> list[Step]:
    layout, patterns = fitted.layout, fitted.pattern_count
    if plan == "scan":
        return scan_steps(layout, patterns, each_pattern=each_pattern)
    # Covers grow with the training set, and so does the probing that it pays to spend on a tight bound.
    small = max(_SMALL_BUCKET, int(patterns**0.5 / 6))
    largest = max(patterns // _CANDIDATE_COST, small)
    return [
        *_exact_steps(layout, in_trials=False),
        step("search/query_buckets", keep=True, layout=layout, multipliers=multipliers(layout)),
        step("search/probes", keep=True, layout=layout, small=small, largest=largest),
        step(
            "search/bucket_patterns", named="probed_patterns", keep=True, layout=layout, chosen=Ref("probes")
        ),
        step("search/bounds", keep=True, layout=layout),
        step("search/ranked_buckets", keep=True),
        step("search/cheapest", keep=True, largest=largest),
        step("search/covers", keep=True, layout=layout),
        step(
            "search/bucket_patterns", named="cover_patterns", keep=True, layout=layout, chosen=Ref("covers")
        ),
        step("search/covered", layout=layout),
        step("search/uncovered", keep=True),
        *_scanning_steps(layout, patterns, "uncovered", each_pattern, in_trials=False),
        *_ranking_steps(layout, "covered", "scanned"),
    ]


def scan_steps(
    layout: Layout, patterns: int, *, each_pattern: bool = False, in_trials: bool = False
) -> list[Step]:
    """With `in_trials`, queries and patterns have a column `trial` and meet only within one."""
    return [
        *_exact_steps(layout, in_trials),
        *_scanning_steps(layout, patterns, "open_queries", each_pattern, in_trials),
        *_ranking_steps(layout, "scanned"),
    ]


def _exact_steps(layout: Layout, in_trials: bool) -> list[Step]:
    return [
        step("search/exact", keep=True, layout=layout, in_trials=in_trials),
        step("search/open_queries", keep=True),
    ]


def _scanning_steps(
    layout: Layout, patterns: int, queries: str, each_pattern: bool, in_trials: bool
) -> list[Step]:
    # A longer glance leaves fewer pairs within the bound; the two costs meet near the square root.
    size = int(4 * patterns**0.5)
    return [
        step(
            "search/scan_bounds",
            keep=True,
            layout=layout,
            queries=Ref(queries),
            size=size,
            in_trials=in_trials,
        ),
        step("search/scanned", layout=layout, each_pattern=each_pattern, in_trials=in_trials),
    ]


def _ranking_steps(layout: Layout, *searches: str) -> list[Step]:
    return [
        step("search/candidates", keep=True, layout=layout, searches=[Ref(search) for search in searches]),
        step("search/nearest", keep=True, layout=layout),
    ]


def membership_steps(layout: Layout) -> list[Step]:
    """nearest -> memberships."""
    return [
        step("fce/tallies", keep=True, layout=layout),
        step("fce/memberships_from_tallies", named="memberships", attributes=layout.attributes),
    ]
