"""Scores the data once, and sums up the answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlfce._engines import Run
from sqlfce._errors import Error
from sqlfce._evaluation.results import Evaluation
from sqlfce._evaluation.verbs import drift, evaluation_of, labelled_answers
from sqlfce._methods.fitted import Fitted
from sqlfce._reading import Source
from sqlfce._report.bands import Band, bands_of
from sqlfce._report.uncertain import UncertainRow, least_certain
from sqlfce._scoring.batches import Input
from sqlfce._scoring.verbs import batches_for
from sqlfce._sql import query, step


@dataclass(frozen=True)
class Answers:
    source: str
    rows: int
    predicted: Mapping[int, int]  # rows by class
    tied: int  # rows, as are the next three
    with_missing: int
    with_unseen: int
    with_out_of_range: int
    evaluation: Evaluation | None  # if any row has a class
    by_jdcn: Sequence[Band]  # empty if the method has no JDCN
    by_margin: Sequence[Band]
    drift: Sequence[Mapping[str, Any]]  # the rows of the verb
    uncertain_rows: Sequence[UncertainRow]


def answers_on(run: Run, fitted: Fitted, given: Input) -> Answers:
    batches = batches_for(run, fitted, given)
    if not batches.row_count:
        raise Error(f"{given.source.label} has no rows; leave DATA out for a page about the model alone")
    scored = batches.scored()
    run.progress("Measuring", 0, 0)
    evaluation, measured = None, scored
    if given.class_cell and run.count(labelled := labelled_answers(run, fitted, given, scored)):
        evaluation, measured = evaluation_of(run, fitted, given, labelled), labelled
    by_jdcn, by_margin = bands_of(run, fitted, measured, labelled=evaluation is not None)
    predicted = run.rows(query(step("report/predicted"), scored=scored))
    _, _, tied, missing, unseen, outside = map(sum, zip(*predicted, strict=True))
    return Answers(
        source=_name_of(given.source),
        rows=batches.row_count,
        predicted={winner: rows for winner, rows, *_ in predicted},
        tied=tied,
        with_missing=missing,
        with_unseen=unseen,
        with_out_of_range=outside,
        evaluation=evaluation,
        by_jdcn=by_jdcn,
        by_margin=by_margin,
        drift=run.stream(drift(run, fitted, given)).read_all().to_pylist(),
        uncertain_rows=least_certain(run, fitted, given, batches, scored),
    )


def _name_of(source: Source) -> str:
    """Without folders: the page may be sent to people who have no business with them."""
    if not source.files:
        return source.label
    first, more = source.files[0].name, len(source.files) - 1
    return f"{first} and {more:,} more" if more else first
