"""Everything about one row's answer, small enough to show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlfce._engines import Engine
from sqlfce._methods.fitted import Fitted
from sqlfce._scoring import pipelines
from sqlfce._scoring.batches import Input
from sqlfce._scoring.verbs import batches_for, result_of
from sqlfce._sql import Query, query, step


@dataclass(frozen=True)
class OneRow:
    values: Sequence[str | float | None]  # by attribute
    codes: Sequence[int]  # 0 if missing, -1 if unseen
    answer: Mapping[str, Any]  # the row of `scored`
    contributions: Sequence[Mapping[str, Any]]
    evidence: Sequence[Mapping[str, Any]]


def explain_row(engine: Engine, fitted: Fitted, given: Input, row: int, most: int) -> OneRow:
    def records(source: Query) -> list[dict[str, Any]]:
        found: list[dict[str, Any]] = engine.stream(source).read_all().to_pylist()
        return found

    def explained(pipeline: pipelines.Pipeline | None) -> list[dict[str, Any]]:
        return (
            []
            if pipeline is None
            else records(result_of(fitted, given, pipeline, batches.answer(pipeline.answer)))
        )

    batches, count = batches_for(engine, fitted, given, row), len(fitted.attributes)
    lookups = step(
        "encode/lookups", attributes=fitted.attributes, carried=[cell.alias for cell in given.cells]
    )
    (cells,) = engine.rows(query(given.cells_step(row), lookups, source=given.numbered, **fitted.tables))
    return OneRow(
        values=cells[:count],
        codes=cells[count : 2 * count],
        answer=records(query(step("engine/all", table=batches.scored())))[0],
        contributions=explained(pipelines.contributions(fitted, batches.scoring, given.cells, row)),
        evidence=explained(pipelines.evidence(fitted, batches.scoring, most)),
    )
