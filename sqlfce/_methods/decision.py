"""From memberships to a prediction, the same way for every method."""

from collections.abc import Sequence

from sqlfce._encoding.target import Class
from sqlfce._sql import Step, step


def decision_steps(classes: Sequence[Class]) -> list[Step]:
    """memberships -> decisions (query_id, winner, membership, m1..mC, jdcn, support, tied)."""
    return [step("score/vectors", classes=classes), step("score/decisions", classes=classes)]
