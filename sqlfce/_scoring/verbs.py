"""`predict` and `explain`, up to the query that yields their rows."""

from collections.abc import Sequence

from sqlfce._engines import Column, Run
from sqlfce._errors import Error, listing, warn
from sqlfce._methods.fitted import Fitted
from sqlfce._methods.method import Scoring
from sqlfce._scoring import pipelines
from sqlfce._scoring.batches import Batches, Input
from sqlfce._scoring.offered import ROUTINES, Caller
from sqlfce._scoring.unseen import warn_of_unseen
from sqlfce._sql import Name, Query, Table, query, step

_BYTES_AN_EXPLAINED_ROW = 300
_BYTES_A_CELL = 16
_ROWS_WORTH_SHARING = 200_000  # a table's own row groups hold 122,880


def batches_for(
    run: Run, fitted: Fitted, given: Input, row: int | None = None, plan: str = "auto"
) -> Batches:
    batches = Batches(run, fitted, [given.cells_step(row)], {"source": given.numbered}, plan)
    if row is not None and not batches.row_count:
        rows = run.count(given.numbered)
        raise Error(f"--row {row} is past the end of {given.source.label}, which has {rows:,} rows")
    return batches


def result_of(fitted: Fitted, given: Input, pipeline: pipelines.Pipeline, answers: Table | Query) -> Query:
    return query(
        pipeline.present, source=given.numbered, **fitted.tables, **{pipeline.answer[-1].name: answers}
    )


def predict(
    run: Run, fitted: Fitted, given: Input, keep: Sequence[str] | None, prefix: str, plan: str
) -> Query:
    kept = kept_columns(fitted, given, keep, prefix)
    warn_of_unseen(run, fitted, given)
    if steps := pipelines.streamed(fitted, Scoring(run.dialect, plan), given.cells, kept, prefix):
        if pipelines.needs_sorting(fitted, run.dialect):
            return query(*steps, source=given.numbered, **fitted.tables)
        # Numbering the rows would leave all the work to one thread.
        rows = _for_every_thread(run, given, kept)
        return query(step("score/unnumbered", named="source"), *steps, given=rows, **fitted.tables)
    batches = batches_for(run, fitted, given, plan=plan)
    return result_of(
        fitted, given, pipelines.predictions(fitted, batches.scoring, kept, prefix), batches.unsaved()
    )


def _for_every_thread(run: Run, given: Input, kept: Sequence[Column]) -> Table:
    """A Parquet row group goes to one thread, and pyarrow writes a million rows as one. A copy has many."""
    source = given.source
    if (rows := sum(source.row_groups)) < _ROWS_WORTH_SHARING:
        return source.table
    names = [Name(c.name) for c in dict.fromkeys([*kept, *(cell.column for cell in given.cells)])]
    threads, _ = run.resources()
    if len(source.row_groups) >= (threads or 1) or rows * len(names) * _BYTES_A_CELL > run.memory_bytes() / 4:
        return source.table
    return run.save(query(step("engine/all", named="copied", table=source.table, columns=names)))


def kept_columns(fitted: Fitted, given: Input, keep: Sequence[str] | None, prefix: str) -> Sequence[Column]:
    source = given.source
    kept = (
        source.columns
        if keep is None
        else list(dict.fromkeys(source.column(name, "--keep") for name in keep))
    )
    added = {(prefix + name).casefold() for name in ("prediction", *pipelines.added_columns(fitted).values())}
    if clashes := [column.name for column in kept if column.name.casefold() in added]:
        raise Error(
            f"{source.label} already has {listing(clashes)}, which predict adds; "
            "rename the added columns with --prefix, or choose the input columns with --keep"
        )
    return kept


def _kept_in_explanation(
    fitted: Fitted, given: Input, keep: Sequence[str], part: str, scoring: Scoring
) -> list[Column]:
    kept = list(dict.fromkeys(given.source.column(name, "--keep") for name in keep))
    if kept:
        suffix = "explain" if part == "contributions" else part
        routine = next(routine for routine in ROUTINES if routine.suffix == suffix)
        _, added = routine.plan(fitted, Caller(scoring, given.cells))
        if clashes := [column.name for column in kept if column.name.casefold() in added]:
            raise Error(f"--keep names {listing(clashes)}, which explain adds itself; rename it in a query")
    return kept


def explain(
    run: Run,
    fitted: Fitted,
    given: Input,
    row: int | None,
    part: str,
    most: int,
    plan: str,
    keep: Sequence[str] | None = None,
) -> Query:
    kept = _kept_in_explanation(fitted, given, keep or (), part, Scoring(run.dialect, plan))
    batches = batches_for(run, fitted, given, row, plan)
    if part == "contributions":
        pipeline = pipelines.contributions(fitted, batches.scoring, given.cells, row, kept)
        rows_out = len(fitted.attributes) * len(fitted.target.classes)
        return result_of(
            fitted,
            given,
            pipeline,
            batches.answer(pipeline.answer, pipeline.bytes_a_row + rows_out * _BYTES_AN_EXPLAINED_ROW),
        )
    found = pipelines.evidence(fitted, batches.scoring, most, kept)
    if found is None:
        raise Error(pipelines.no_evidence(fitted))
    listed_bytes = min(most, fitted.row_count) * _BYTES_AN_EXPLAINED_ROW
    answers = batches.answer(found.answer, found.bytes_a_row + listed_bytes)
    ((capped,),) = run.rows(query(step("explain/capped_rows", most=most), row_evidence=answers))
    if capped:
        warn(f"{capped:,} of the rows rest on more than {most:,} training rows; raise --max-evidence for all")
    return result_of(fitted, given, found, answers)
