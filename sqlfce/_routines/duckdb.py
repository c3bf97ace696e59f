"""DuckDB's table macros: each is a verb's whole pipeline in one statement."""

from collections.abc import Sequence

from sqlfce._encoding.cells import ROW_COLUMN, Cell
from sqlfce._engines import Column
from sqlfce._engines.duckdb.dialect import DuckDBDialect
from sqlfce._methods.fitted import Fitted
from sqlfce._methods.method import Scoring
from sqlfce._routines.routines import Routines
from sqlfce._scoring import pipelines
from sqlfce._sql import Sql, Table, query, step
from sqlfce._sql.templates import render

_DIALECT = DuckDBDialect()


class _Macros(Routines):
    def create(self, model: str, qualifiers: tuple[str, ...], fitted: Fitted) -> list[Sql]:
        scoring = Scoring(_DIALECT)
        cells = [Cell(f"v{a.id}", Column(a.name, "unknown"), a.value_type) for a in fitted.attributes]
        added = ["prediction", *pipelines.added_columns(fitted).values()]
        verbs = [
            (pipelines.predictions(fitted, scoring, kept=None), added),
            (pipelines.contributions(fitted, scoring, cells), []),
            (pipelines.evidence(fitted, scoring, Sql("max_evidence")), []),
        ]
        statements = []
        for name, (pipeline, reserved) in zip(self.names(model), verbs, strict=True):
            refusal = [step("routines/duckdb_refusal", message=pipelines.no_evidence(fitted))]
            steps = refusal if pipeline is None else pipeline.whole(fitted, cells)
            context = {
                "macro": Table(name, qualifiers),
                "max_evidence": pipelines.DEFAULT_EVIDENCE if name.endswith("_evidence") else None,
                "reserved": [ROW_COLUMN, *reserved],
                "header": fitted.tables["model"],
                "build": fitted.build,
                "select": query(*steps, source=Table("source"), **fitted.tables).sql(_DIALECT),
            }
            statements.append(render(_DIALECT, "routines/duckdb_macro", context))
        return statements

    def drop(self, routines: Sequence[Table]) -> list[Sql]:
        return [
            render(_DIALECT, "engine/drop", {"kind": Sql("MACRO TABLE"), "table": macro})
            for macro in routines
        ]


ROUTINES = _Macros()
