"""PostgreSQL's functions, and the indexes that let them score one row without reading the model.

A function has fixed columns, so the caller's rows reach it as JSON objects. It makes no temporary
table, and so runs in a trigger, in a read-only transaction and on a standby.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sqlfce._encoding.cells import Cell
from sqlfce._engines import Column
from sqlfce._engines.postgres.dialect import PostgresDialect
from sqlfce._methods import method_named
from sqlfce._methods.fitted import Fitted
from sqlfce._methods.method import Scoring
from sqlfce._routines.routines import Routines
from sqlfce._scoring import pipelines
from sqlfce._scoring.pipelines import Pipeline
from sqlfce._sql import Name, Ref, Sql, Table, query, step
from sqlfce._sql.templates import render

_DIALECT = PostgresDialect()
_SCORING = Scoring(_DIALECT, "index")
_BATCH_ROWS = 10_000
_MOST_INDEX_COLUMNS = 32
# The columns by which scoring looks rows up, for the tables that grow with the training set.
_LOOKUPS = {
    "patterns": ("pattern_id",),
    "members": ("pattern_id",),
    "counts": ("attribute_id", "code"),
    "categories": ("attribute_id", "number_value"),
}
# A column of a result that is not listed here is a DOUBLE.
_COLUMN_TYPES = {
    "BIGINT": ("row_number", "support", "bin", "s", "t", "lean", "rule_id"),
    "INTEGER": ("jdcn", "n_missing", "n_unseen", "n_out_of_range"),
    "BOOLEAN": ("tied", "capped"),
    "TEXT": ("attribute", "value", "rule", "differs_on"),
    "JSONB": ("input",),
}
# These have the type of a column of the model, which was the user's choice.
_TYPED_LIKE = {
    "prediction": ("classes", "label"),
    "class": ("classes", "label"),
    "training_row": ("members", "training_row"),
}


class _Functions(Routines):
    def names(self, model: str) -> list[str]:
        return [*super().names(model), f"{model}_predict_row"]

    def create(self, model: str, qualifiers: tuple[str, ...], fitted: Fitted) -> list[Sql]:
        predict, explain, evidence, predict_row = (Table(name, qualifiers) for name in self.names(model))
        answer = ["prediction", *pipelines.added_columns(fitted).values()]
        scoring = pipelines.predictions(fitted, _SCORING, kept=[])
        passed_on = ["row_number", "input"]
        with_input = pipelines.predictions(fitted, _SCORING, [Column(name, "other") for name in passed_on])
        return [
            *_indexes(fitted),
            _function(predict, fitted, with_input, [*passed_on, *answer]),
            _function(predict_row, fitted, scoring, answer, one_row=True),
            _explain(explain, fitted),
            _evidence(evidence, fitted),
        ]

    def drop(self, routines: Sequence[Table]) -> list[Sql]:
        return [render(_DIALECT, "engine/drop", {"kind": Sql("FUNCTION"), "table": f}) for f in routines]


def _indexes(fitted: Fitted) -> list[Sql]:
    tables = fitted.tables
    lookups = {**_LOOKUPS, **method_named(fitted.method).lookup_keys}
    keys = [(tables[part], list(map(Name, columns))) for part, columns in lookups.items() if part in tables]
    keys.append((tables["patterns"], [Name(p.name) for p in fitted.layout.planes[:_MOST_INDEX_COLUMNS]]))
    return [
        *(render(_DIALECT, "routines/postgres_index", {"table": t, "columns": key}) for t, key in keys),
        render(_DIALECT, "routines/postgres_text_index", {"table": tables["categories"]}),
        render(_DIALECT, "postgres/analyze", {"table": list(tables.values())}),
    ]


def _explain(function: Table, fitted: Fitted) -> Sql:
    shown = [Cell(f"v{a.id}", Column(f"shown{a.id}", "text"), "text") for a in fitted.attributes]
    parts = method_named(fitted.method).contributions(fitted, _SCORING)
    about = (
        ["attribute", "value", "bin", "class", *parts.columns]
        if parts.by_attribute
        else [*parts.columns, "class"]
    )
    pipeline = pipelines.contributions(fitted, _SCORING, shown)
    return _function(function, fitted, pipeline, ["row_number", *about, "contribution"])


def _evidence(function: Table, fitted: Fitted) -> Sql:
    found = method_named(fitted.method).evidence(fitted, _SCORING)
    own = found.columns if found else ()
    columns = ["row_number", "training_row", "class", "jdcn", *own, "differs_on", "support", "capped"]
    pipeline = pipelines.evidence(fitted, _SCORING, Sql("max_evidence"))
    return _function(function, fitted, pipeline, columns, max_evidence=pipelines.DEFAULT_EVIDENCE)


def _function(
    function: Table,
    fitted: Fitted,
    pipeline: Pipeline | None,
    columns: Sequence[str],
    one_row: bool = False,
    max_evidence: int | None = None,
) -> Sql:
    types = _types(fitted, columns)
    if pipeline is None:
        body = render(_DIALECT, "routines/postgres_refusal", {"message": pipelines.no_evidence(fitted)})
    else:
        context = {
            "names": [a.name for a in fitted.attributes],
            "select": _select(fitted, pipeline, types, one_row),
            "one_row": one_row,
            "batch_rows": _BATCH_ROWS,
        }
        body = render(_DIALECT, "routines/postgres_body", context)
    # Users' text is in the body, and must not be able to end it.
    tag = "$sqlfce$"
    while tag in body:
        tag = tag[:-1] + "_$"
    header = {"function": function, "types": types, "one_row": one_row, "max_evidence": max_evidence}
    return render(_DIALECT, "routines/postgres_function", {**header, "body": body, "tag": Sql(tag)})


def _types(fitted: Fitted, columns: Sequence[str]) -> dict[str, Sql | Table]:
    """A `Table` stands for the column whose type it is."""
    known: dict[str, Sql | Table] = {c: Sql(name) for name, listed in _COLUMN_TYPES.items() for c in listed}
    for column, (part, like) in _TYPED_LIKE.items():
        table = fitted.tables[part]
        known[column] = replace(table, name=like, qualifiers=(*table.qualifiers, table.name))
    return {column: known.get(column, _DIALECT.type_of(float)) for column in columns}


def _select(fitted: Fitted, pipeline: Pipeline, types: Mapping[str, Sql | Table], one_row: bool) -> Sql:
    cells = [
        Cell(f"v{a.id}", Column(f"a{a.id}", "text"), "text")
        if a.is_text
        else Cell(f"v{a.id}", Column(f"a{a.id}", "double"), "number")
        for a in fitted.attributes
    ]
    shown = {a.id: Column(f"shown{a.id}", "text") for a in fitted.attributes}
    trimmed = Column("cell", "other")
    steps = [
        step("routines/postgres_objects", named="objects", attributes=fitted.attributes, one_row=one_row),
        step(
            "routines/postgres_source",
            named="source",
            attributes=fitted.attributes,
            shown=shown,
            cell=trimmed,
        ),
        *pipeline.whole(fitted, cells),
    ]
    steps.append(step("routines/postgres_result", types=types, result=Ref(steps[-1].name)))
    return query(*steps, **fitted.tables).sql(_DIALECT)


ROUTINES = _Functions()
