"""Whether a model beats guessing the commonest class."""

import math

from sqlfce._evaluation.results import Evaluation
from sqlfce._methods.fitted import Fitted
from sqlfce._report.bands import Z


def against_guessing(fitted: Fitted, evaluation: Evaluation) -> int:
    """1 if it does, -1 if it does worse, and 0 if chance could explain the difference, by McNemar's test."""
    commonest = max(fitted.target.classes, key=lambda c: c.row_count).id - 1
    matrix = evaluation.confusion
    only_model = sum(row[place] for place, row in enumerate(matrix) if place != commonest)
    only_guess = sum(matrix[commonest]) - matrix[commonest][commonest]
    lead = only_model - only_guess
    return 0 if abs(lead) <= Z * math.sqrt(only_model + only_guess) else 1 if lead > 0 else -1
