"""The confusion matrix, cut to a size that can be read."""

from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nsmallest

from sqlfce._evaluation.results import Evaluation

_MOST_CLASSES = 30


@dataclass(frozen=True)
class Confusion:
    """Classes go by their place in the evaluation, from 0."""

    places: Sequence[int]  # of the classes that have a row and a column of their own
    pooled: int  # how many others share the last row and column
    counts: Sequence[Sequence[float]]
    mistakes: Sequence[tuple[int, int, float]]  # the commonest: true class, prediction, rows


def confusion_of(evaluation: Evaluation) -> Confusion:
    matrix = evaluation.confusion
    actual, predicted = list(map(sum, matrix)), list(map(sum, zip(*matrix, strict=True)))
    occurring = [place for place in range(len(matrix)) if actual[place] or predicted[place]]
    by_size = sorted(occurring, key=lambda place: (-actual[place], -predicted[place]))
    own = len(occurring) if len(occurring) <= _MOST_CLASSES else _MOST_CLASSES - 1
    places, others = sorted(by_size[:own]), by_size[own:]
    groups = [[place] for place in places] + ([others] if others else [])
    wrong = ((i, j, matrix[i][j]) for i in occurring for j in occurring if i != j and matrix[i][j])
    return Confusion(
        places,
        len(others),
        [[sum(matrix[i][j] for i in down for j in across) for across in groups] for down in groups],
        nsmallest(len(groups), wrong, key=lambda mistake: -mistake[2]),
    )
