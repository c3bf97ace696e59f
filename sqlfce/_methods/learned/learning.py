"""Learns the weights, by leave-one-out on a sample of the training rows."""

from typing import Any

from sqlfce._encoding.training_set import TrainingSet
from sqlfce._engines import Run, constants
from sqlfce._methods.fitted import Fitted
from sqlfce._methods.folds import shuffle_step
from sqlfce._methods.learned.ascent import ROUNDS, STEPS, Ascent
from sqlfce._methods.learned.metric import codes_of
from sqlfce._methods.learned.scales import PERCENTILE, PLACE, Scale
from sqlfce._methods.learned.survey import Survey
from sqlfce._sql import Table, query, step

SAMPLE_ROWS = 8_000  # among which neighbours are sought
_QUERY_ROWS = 2_000
_NEIGHBOURS = 40
_MEMBERSHIP_FLOOR = 0.002
_FINE = 1e6  # units of strength in a nat


def draw_sample(run: Run, training: TrainingSet, fitted: Fitted, found: Survey, seed: int) -> Table:
    first_rows = step("learned/fit/sample", size=SAMPLE_ROWS, **codes_of(list(found.information)))
    return run.save(query(shuffle_step(training, seed), first_rows, training=training.rows, **fitted.tables))


def learn(run: Run, ascent: Ascent, sample: Table, found: Survey) -> None:
    """Alternates between finding each query's neighbours and reweighting them."""
    scales, attributes = ascent.scales, list(found.information)
    cells = step("learned/fit/sample_cells", **codes_of(attributes))
    measured = run.save(
        query(cells, step("learned/fit/measured", scales=scales), sample=sample, readings=found.readings)
    )
    axes: dict[tuple[int, bool], list[Scale]] = {}
    for scale in scales:
        if not scale.is_mismatch:
            axes.setdefault((scale.attribute_id, scale.reading in (PLACE, PERCENTILE)), []).append(scale)
    shape: dict[str, Any] = {
        "axes": list(axes.values()),
        "mismatches": [scale for scale in scales if scale.is_mismatch],
    }

    for done in range(ROUNDS):
        run.progress("Learning weights", done, ROUNDS)
        weights = ascent.weights(_FINE)
        neighbours = run.save(
            query(
                step("learned/fit/weighted", keep=True, weights=weights, **shape),
                step(
                    "learned/fit/neighbours",
                    weights=weights,
                    beyond_turns=SAMPLE_ROWS + 1,
                    query_rows=_QUERY_ROWS,
                    groups=_NEIGHBOURS,
                    **shape,
                ),
                measured=measured,
            )
        )
        pairs = run.save(
            query(
                cells,
                step("learned/fit/query_odds", attributes=attributes),
                step("learned/fit/pairs", scales=scales, attributes=attributes),
                neighbours=neighbours,
                measured=measured,
                sample=sample,
                odds=found.odds,
            )
        )
        for _ in range(STEPS):
            gradient = query(
                constants(run.dialect, "biases", {"class_id": int, "bias": int}, ascent.biases(_FINE)),
                step("learned/fit/pair_strengths", weights=ascent.weights(_FINE), trust=ascent.trust()),
                step("learned/fit/pair_votes", keep=True),
                step("learned/fit/pulls", floor=_MEMBERSHIP_FLOOR),
                step("learned/fit/gradient", scales=scales, attributes=attributes),
                pairs=pairs,
            )
            ascent.step(run.rows(gradient))
