"""What a value says by itself: the reasons of a method whose answer is no sum over attributes."""

from sqlfce._methods.fitted import Fitted
from sqlfce._sql import Step, step

_SMOOTHING_ROWS = 10.0


def value_effect_steps(
    fitted: Fitted, smoothing: float = _SMOOTHING_ROWS, weighted: bool = False
) -> list[Step]:
    """query_values -> value_effects: how far each value moves each class from its usual share."""
    mean_weight = fitted.total_weight / fitted.row_count
    return [
        step("reasons/class_shares", keep=True, smoothing=smoothing * mean_weight, copies=fitted.copies),
        step("reasons/value_effects", weighted=weighted),
    ]
