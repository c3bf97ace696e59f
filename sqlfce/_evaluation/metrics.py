"""Metrics from the counts that the engine makes of a table of answers."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from sqlfce._encoding.attributes import show
from sqlfce._encoding.target import Label, Target
from sqlfce._engines import Run
from sqlfce._errors import warn
from sqlfce._sql import Table, query, step

_MANY_TWINS = 0.2


@dataclass(frozen=True)
class Counted:
    texts: list[str]  # the model's classes in order, then those that it never saw
    by_fold: dict[int, Counter[tuple[str, str]]]  # rows by true and predicted class
    areas: dict[str, float | None]

    def accuracies(self) -> list[float]:
        return [
            sum(counts[text, text] for text in self.texts) / counts.total()
            for counts in self.by_fold.values()
        ]

    def class_rows(self, fold: int | None = None) -> Counter[str]:
        rows: Counter[str] = Counter()
        for counts in self.by_fold.values() if fold is None else [self.by_fold[fold]]:
            for (actual, _), count in counts.items():
                rows[actual] += count
        return rows


def count_answers(run: Run, answers: Table, target: Target) -> Counted:
    texts = [c.text for c in target.classes]
    by_fold: dict[int, Counter[tuple[str, str]]] = defaultdict(Counter)
    values = set()
    for fold, value, winner, count in run.rows(query(step("evaluate/confusion"), answers=answers)):
        by_fold[fold][show(value, target.value_type), texts[winner - 1]] += count
        values.add(value)
    ranking = query(
        step("evaluate/score_levels", classes=target.classes), step("evaluate/roc_auc"), answers=answers
    )
    areas = {texts[class_id - 1]: area for class_id, area in run.rows(ranking)}
    present = [show(value, target.value_type) for value in sorted(values)]
    return Counted(list(dict.fromkeys(texts + present)), dict(sorted(by_fold.items())), areas)


def pooled_metrics(counted: Counted, target: Target) -> dict[str, Any]:
    """The fields of `Evaluation` that come from all the answers together."""
    pooled: Counter[tuple[str, str]] = Counter()
    for counts in counted.by_fold.values():
        pooled.update(counts)
    confusion = [[pooled[actual, predicted] for predicted in counted.texts] for actual in counted.texts]
    per_class: list[dict[str, Any]] = []
    occurring = []
    for place, text in enumerate(counted.texts):
        right, rows, predicted = (
            confusion[place][place],
            sum(confusion[place]),
            sum(row[place] for row in confusion),
        )
        per_class.append(
            {
                "class": _label(target, text),
                "rows": rows,
                "precision": right / predicted if predicted else 0.0,
                "recall": right / rows if rows else 0.0,
                "f1": 2 * right / (rows + predicted) if right else 0.0,
                "roc_auc": counted.areas.get(text),
            }
        )
        if rows or predicted:
            occurring.append(per_class[-1])
    areas = [c["roc_auc"] for c in per_class if c["roc_auc"] is not None]
    return {
        "balanced_accuracy": fmean(c["recall"] for c in per_class if c["rows"]),
        "macro_f1": fmean(c["f1"] for c in occurring),
        "roc_auc": fmean(areas) if areas else None,
        "classes": [c["class"] for c in per_class],
        "per_class": per_class,
        "confusion": confusion,
    }


def _label(target: Target, text: str) -> Label:
    try:
        return target.label(text)
    except ValueError:
        # A class that training never saw need not have the type of those that it did.
        return text


def twin_share(twins: int, rows: int) -> float:
    if twins >= _MANY_TWINS * rows:
        warn(
            f"{twins:,} of {rows:,} test rows have an exact twin among the training rows, "
            "so accuracy on new rows may be lower; remove duplicates if they are not natural"
        )
    return twins / rows
