"""PostgreSQL's functions, and the indexes that let them score one row without reading the model.

A function has fixed columns, so the caller's rows reach it as JSON objects. It makes no temporary
table, and so runs in a trigger, in a read-only transaction and on a standby.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace

from sqlfce._encoding.cells import Cell
from sqlfce._engines import Column
from sqlfce._engines.postgres.dialect import PostgresDialect
from sqlfce._methods import method_named
from sqlfce._methods.fitted import Fitted
from sqlfce._methods.method import Scoring
from sqlfce._routines.routines import Routines
from sqlfce._scoring.offered import Caller, Columns, Routine
from sqlfce._scoring.pipelines import Pipeline
from sqlfce._sql import Name, Ref, Sql, Table, query, step

_BATCH_ROWS = 10_000
_MOST_INDEX_COLUMNS = 32
# The columns by which scoring looks rows up, for the shared tables that grow with the training set.
_LOOKUPS = {
    "patterns": ("pattern_id",),
    "members": ("pattern_id",),
    "counts": ("attribute_id", "code"),
    "categories": ("attribute_id", "number_value"),
}
_INPUT = {"row_number": Sql("BIGINT"), "input": Sql("JSONB")}


def quoted(body: str) -> Sql:
    """Users' text is in the body, and must not be able to end it."""
    tag = "$sqlfce$"
    while tag in body:
        tag = tag[:-1] + "_$"
    return Sql(f"{tag}\n{body}\n{tag}")


class _Functions(Routines):
    dialect = PostgresDialect()

    def names(self, model: str) -> dict[str, Routine]:
        whole = super().names(model)
        return whole | {f"{name}_row": routine for name, routine in whole.items() if routine.by_row}

    def script_opening(self) -> Sql:
        return self.sql("routines/postgres/script_opening")

    def create(
        self, model: str, qualifiers: tuple[str, ...], fitted: Fitted, taken: Collection[str] = ()
    ) -> list[Sql]:
        tables, planes = fitted.tables, [p.name for p in fitted.layout.planes[:_MOST_INDEX_COLUMNS]]
        keys = [*_LOOKUPS.items(), *method_named(fitted.method).lookup_keys.items(), ("patterns", planes)]
        indexes = [(tables[part], list(map(Name, columns))) for part, columns in keys if part in tables]
        return [
            *(self.sql("routines/postgres/index", table=table, columns=key) for table, key in indexes),
            self.sql("routines/postgres/index", table=tables["categories"], columns=None),
            self.sql("postgres/analyze", table=list(tables.values())),
            *super().create(model, qualifiers, fitted, taken),
        ]

    def definition(self, name: Table, routine: Routine, fitted: Fitted) -> Sql:
        one_row = name.name.endswith("_row")
        passed = _INPUT if routine.passes_rows and not one_row else {}
        shown = [Cell(f"v{a.id}", Column(f"shown{a.id}", "text"), "text") for a in fitted.attributes]
        caller = Caller(Scoring(self.dialect, "index"), shown, [Column(column, "other") for column in passed])
        pipeline, columns = routine.plan(fitted, caller)
        types = {**passed, **self._types(fitted, columns)}
        if isinstance(pipeline, str):
            body = self.sql("routines/postgres/refusal", message=pipeline)
        else:
            body = self.sql(
                "routines/postgres/body",
                names=[a.name for a in fitted.attributes],
                select=self._select(fitted, pipeline, types, one_row),
                one_row=one_row,
                batch_rows=_BATCH_ROWS,
            )
        about = {"function": name, "routine": routine, "types": types, "one_row": one_row}
        return self.sql("routines/postgres/function", **about, body=quoted(body))

    def _types(self, fitted: Fitted, columns: Columns) -> dict[str, Sql | Table]:
        """A `Table` stands for the column whose type it is."""

        def spelled(kind: type | Sql | tuple[str, str]) -> Sql | Table:
            if isinstance(kind, tuple):
                table = fitted.tables[kind[0]]
                return replace(table, name=kind[1], qualifiers=(*table.qualifiers, table.name))
            return kind if isinstance(kind, Sql) else self.dialect.type_of(kind)

        return {column: spelled(kind) for column, kind in columns.items()}

    def _select(
        self, fitted: Fitted, pipeline: Pipeline, types: Mapping[str, Sql | Table], one_row: bool
    ) -> Sql:
        attributes = fitted.attributes
        cells = [
            Cell(f"v{a.id}", Column(f"a{a.id}", "text"), "text")
            if a.is_text
            else Cell(f"v{a.id}", Column(f"a{a.id}", "double"), "number")
            for a in attributes
        ]
        shown = {a.id: Column(f"shown{a.id}", "text") for a in attributes}
        steps = [
            step("routines/postgres/objects", attributes=attributes, one_row=one_row),
            step(
                "routines/postgres/source", attributes=attributes, shown=shown, cell=Column("cell", "other")
            ),
            *pipeline.whole(fitted, cells),
        ]
        steps.append(step("routines/postgres/result", types=types, result=Ref(steps[-1].name)))
        return query(*steps, **fitted.tables).sql(self.dialect)


ROUTINES = _Functions()
