"""What leaving each attribute out of the JDCN costs, so that attributes that only tell together count too."""

import math

from sqlfce._engines import Run
from sqlfce._methods.fitted import Fitted
from sqlfce._sql import query, step

_ROWS = 5000
_PAIRS = 1_000_000_000  # times planes
_CELLS = 200_000  # rows times attributes


def losses(run: Run, fitted: Fitted) -> dict[int, float]:
    """Each attribute's loss less its standard error, so that chance earns little; at least 0.

    Each row of a sample is answered from all the other training rows, so it is held out.
    """
    layout = fitted.layout
    size = min(_ROWS, _PAIRS // (fitted.pattern_count * len(layout.planes)), _CELLS // len(layout.attributes))
    steps = [
        step("fce/importance/probed", keep=True, layout=layout, size=max(1, size)),
        step("fce/importance/neighbours", keep=True, layout=layout, copies=fitted.copies),
        step("fce/importance/left_out", keep=True, layout=layout),
        step("fce/importance/errors"),
        step("fce/importance/losses"),
    ]
    return {
        attribute_id: max(0.0, round(mean - math.sqrt(max(0.0, round(square - mean * mean, 9)) / rows), 9))
        for attribute_id, mean, square, rows in run.rows(query(*steps, **fitted.tables))
    }
