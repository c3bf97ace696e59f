"""The scoring pipelines, shared by the verbs and by the macros and functions stored with a model."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlfce._encoding.cells import Cell, cells_step, plane_steps
from sqlfce._engines import Column
from sqlfce._methods import method_named
from sqlfce._methods.decision import decision_steps
from sqlfce._methods.fitted import Fitted
from sqlfce._methods.method import Scoring
from sqlfce._sql import Ref, Sql, Step, step

DEFAULT_EVIDENCE = 20
_DETAILS = ("jdcn", "support", "tied", "n_missing", "n_unseen", "n_out_of_range")


@dataclass(frozen=True)
class Pipeline:
    answer: Sequence[Step]  # `batch` -> rows that go by row_number
    present: Step  # that, and `source` -> the result, in order

    def whole(self, fitted: Fitted, cells: Sequence[Cell]) -> list[Step]:
        """From `source` to the result in one statement, without batches."""
        batch = step("score/batch", keep=True, first=None)
        return [cells_step(cells), *plane_steps(fitted.layout), batch, *self.answer, self.present]


def added_columns(fitted: Fitted) -> dict[str, str]:
    """What `predict` adds after `prediction`: each column's name in `scored` and in the result."""
    named = zip(fitted.target.classes, fitted.target.membership_columns, strict=True)
    return {"membership": "membership", **{f"m{c.id}": name for c, name in named}, **{d: d for d in _DETAILS}}


def _query_steps(fitted: Fitted) -> list[Step]:
    layout = fitted.layout
    return [
        step("score/queries", keep=True, layout=layout),
        step("encode/unpacked", named="query_codes", keep=True, layout=layout, table=Ref("queries")),
        step("score/row_queries", layout=layout),
    ]


def scored_steps(fitted: Fitted, scoring: Scoring) -> list[Step]:
    memberships = method_named(fitted.method).memberships(fitted, scoring)
    return [*_query_steps(fitted), *memberships, *decision_steps(fitted.target.classes), step("score/scored")]


def predictions(
    fitted: Fitted, scoring: Scoring, kept: Sequence[Column] | None, prefix: str = ""
) -> Pipeline:
    """`kept=None` passes on whatever columns the source has, which only DuckDB can express."""
    present = step("score/predictions", kept=kept, prefix=prefix, added=added_columns(fitted))
    return Pipeline(scored_steps(fitted, scoring), present)


def contributions(
    fitted: Fitted, scoring: Scoring, cells: Sequence[Cell], row: int | None = None
) -> Pipeline:
    parts = method_named(fitted.method).contributions(fitted, scoring)
    spread = step("explain/row_contributions", attributes=fitted.attributes, by_attribute=parts.by_attribute)
    present = step(
        "explain/named_contributions",
        by_attribute=parts.by_attribute,
        own=parts.columns,
        cells=cells,
        ids=[a.id for a in fitted.attributes],
        row=row,
    )
    return Pipeline([*_query_steps(fitted), *parts.steps, spread], present)


def evidence(fitted: Fitted, scoring: Scoring, most: int | Sql = DEFAULT_EVIDENCE) -> Pipeline | None:
    found = method_named(fitted.method).evidence(fitted, scoring)
    if found is None:
        return None
    listed = {a.id: _as_csv_field(a.name) for a in fitted.attributes}
    steps = [
        *_query_steps(fitted),
        *found.steps,
        step("explain/witnesses", keep=True, most=most),
        step("explain/row_evidence", attributes=fitted.attributes, listed=listed),
    ]
    return Pipeline(steps, step("explain/named_evidence", own=found.columns, most=most))


def no_evidence(fitted: Fitted) -> str:
    return (
        f"no single training rows decide a {fitted.method} model's answers; look at the contributions instead"
    )


def _as_csv_field(name: str) -> str:
    return '"' + name.replace('"', '""') + '"' if set(name) & set(',"\r\n') else name
