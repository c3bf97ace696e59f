"""The split criteria. Each is a few steps that end in `scores`, where larger is better."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlfce._sql import Step, step


@dataclass(frozen=True)
class Criterion:
    steps: Sequence[Step]
    cut_rating: str = "tree/cut/purest"
    is_crisp: bool = False
    # Where no class holds half a node, every certainty is small, and the softened γ then favours
    # wide, overlapping terms whatever they separate.
    terms_need_a_majority: bool = False


def _scores(name: str) -> Step:
    return step(f"tree/score/{name}", named="scores")


def _gamma(strict: bool) -> Criterion:
    return Criterion(
        [
            step("tree/score/level_masses"),
            step("tree/score/dissent"),
            step("tree/score/certainties", strict=strict),
            step("tree/score/positive_region"),
            _scores("gamma"),
        ],
        terms_need_a_majority=not strict,
    )


CRITERIA = {
    "gamma": _gamma(strict=False),
    "strict-gamma": _gamma(strict=True),
    "entropy": Criterion([_scores("entropy")]),
    "gini": Criterion([_scores("gini")]),
    "ambiguity": Criterion([step("tree/score/ranked_classes"), _scores("ambiguity")]),
    "discernibility": Criterion([_scores("discernibility")], "tree/cut/most_discerning", is_crisp=True),
}
