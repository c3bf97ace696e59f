"""What the rows that each bag held out say of the model."""

from dataclasses import dataclass

import numpy as np

from sqlfce._engines import Run
from sqlfce._methods.boosted.arrays import fetch
from sqlfce._sql import Query, query, step


@dataclass(frozen=True)
class Figures:
    accuracy: float
    roc_auc: float | None  # each class against the rest, weighted by class size; None with one class
    log_loss: float

    def __str__(self) -> str:
        area = "" if self.roc_auc is None else f", AUC {self.roc_auc:.3f}"
        return f"accuracy {self.accuracy:.1%}{area}, log loss {self.log_loss:.3f}"


def measure(run: Run, out_of_fold: Query, class_count: int, total_weight: float, log_loss: float) -> Figures:
    classes = list(range(1, class_count + 1))
    ((hits,),) = run.rows(query(step("boosted/fit/hits", classes=classes), out_of_fold=out_of_fold))
    ids, _, own, other = fetch(
        run, query(step("boosted/fit/levels", classes=classes), out_of_fold=out_of_fold)
    )
    starts = np.flatnonzero(np.diff(ids)) + 1
    areas, sizes = [], []
    for positive, negative in zip(np.split(own, starts), np.split(other, starts), strict=True):
        if positive.any() and negative.any():
            beaten = (np.cumsum(negative) - negative / 2) / negative.sum()
            areas.append((positive * beaten).sum() / positive.sum())
            sizes.append(positive.sum())
    area = round(float(np.average(areas, weights=sizes)), 6) if areas else None
    return Figures(round(hits / total_weight, 6), area, round(log_loss, 6))
