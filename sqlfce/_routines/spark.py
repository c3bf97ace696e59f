"""Scoring from plain Spark SQL.

A Spark function cannot take a table, and Spark copies a step of a WITH for each reader, which makes a
whole pipeline too large to plan. So each function yields the statements that score a table into a new
one, a kept step at a time, for a loop of EXECUTE IMMEDIATE to run.
"""

from collections.abc import Sequence

from sqlfce._encoding.cells import Cell
from sqlfce._engines import Column
from sqlfce._engines.spark.dialect import SparkDialect, check_name
from sqlfce._methods.fitted import Fitted
from sqlfce._methods.method import Scoring
from sqlfce._routines.routines import Routines
from sqlfce._scoring import pipelines
from sqlfce._sql import Query, Ref, Sql, Table, query, step
from sqlfce._sql.query import Part, statement
from sqlfce._sql.templates import render

_DIALECT = SparkDialect()
# Stand-ins for the arguments. No literal holds a NUL, since the dialect escapes it.
_SOURCE, _RESULT, _ID, _MOST = (
    Sql(f"\0{name}\0") for name in ("sqlfce_source", "sqlfce_result", "id", "max_evidence")
)


def _sql(template: str, **context: object) -> Sql:
    return render(_DIALECT, template, context)


def _script(source: Query, checks: Query | None) -> list[str]:
    """The statements that leave the query's rows in the result table."""
    *parts, last = source.parts(_DIALECT)
    inline: list[Part] = []
    making: list[Sql] = []
    dropping: list[Sql] = []
    for part in parts:
        if not part.keep:
            inline.append(part)
            continue
        table = Sql(f"{_RESULT}_sqlfce_{len(dropping) + 1}")
        select = statement(_DIALECT, [*inline, part], source.inputs)
        making.append(_sql("engine/create", kind=Sql("TABLE"), table=table, select=select))
        dropping.append(_sql("engine/drop", kind=Sql("TABLE"), table=table))
        inline.append(Part(part.name, _sql("engine/all", table=table), keep=False))
        if part.name == "source" and checks is not None:
            making.append(statement(_DIALECT, [*inline, *checks.steps], {}))
    select = statement(_DIALECT, [*inline, last], source.inputs)
    making.append(_sql("engine/create", kind=Sql("TABLE"), table=_RESULT, select=select))
    # A run that failed has left its tables behind.
    return [*dropping, *making, *dropping]


class _Scripts(Routines):
    def create(self, model: str, qualifiers: tuple[str, ...], fitted: Fitted) -> list[Sql]:
        check_name(model)
        scoring = Scoring(_DIALECT)
        cells = [Cell(f"v{a.id}", Column(a.name, "text"), a.value_type) for a in fitted.attributes]
        verbs = [
            pipelines.predictions(fitted, scoring, kept=None),
            pipelines.contributions(fitted, scoring, cells),
            pipelines.evidence(fitted, scoring, _MOST),
        ]
        return [
            _sql(
                "routines/spark_function",
                function=Table(name, qualifiers),
                has_id=not name.endswith("_predict"),
                max_evidence=pipelines.DEFAULT_EVIDENCE if name.endswith("_evidence") else None,
                statements=[_pieces(text) for text in _statements(fitted, pipeline, cells)],
            )
            for name, pipeline in zip(self.names(model), verbs, strict=True)
        ]

    def drop(self, routines: Sequence[Table]) -> list[Sql]:
        return [_sql("engine/drop", kind=Sql("FUNCTION"), table=function) for function in routines]


def _statements(fitted: Fitted, pipeline: pipelines.Pipeline | None, cells: Sequence[Cell]) -> list[str]:
    if pipeline is None:
        return [_sql("routines/spark_refusal", message=pipelines.no_evidence(fitted))]
    parsed = [cell for cell in cells if cell.value_type != "text"]
    as_text = step("routines/spark_texts", named="texts", cells=cells)
    first, *rest = pipeline.whole(fitted, cells)
    steps = [
        step("routines/spark_source", named="source", keep=True, table=_SOURCE),
        as_text,
        step("routines/spark_within", named=first.name, select=first.part(_DIALECT).text),
        *rest,
    ]
    if pipeline.present.name != "predictions":
        steps.append(step("routines/spark_identified", explained=Ref(pipeline.present.name), id=_ID))
    unreadable = step("encode/unreadable", cells=parsed).part(_DIALECT).text
    checks = query(
        as_text,
        step("routines/spark_within", named="unreadable", select=unreadable),
        step("routines/spark_unreadable", cells=parsed),
    )
    statements = _script(query(*steps, **fitted.tables), checks if parsed else None)
    if any("${" in text for text in statements):
        statements.insert(0, _sql("routines/spark_no_substitution"))
    return statements


def _pieces(text: str) -> list[str]:
    """Literal text and arguments, in turn."""
    return [Sql(piece) if place % 2 else str(piece) for place, piece in enumerate(text.split("\0"))]


ROUTINES = _Scripts()
