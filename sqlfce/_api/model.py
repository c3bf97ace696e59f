"""A stored model and its verbs."""

from typing import TYPE_CHECKING, Unpack

from sqlfce import _output
from sqlfce._api.description import Description, describe
from sqlfce._api.verb import verb
from sqlfce._engines import Engine, constants
from sqlfce._errors import Error
from sqlfce._evaluation import verbs as evaluation
from sqlfce._evaluation.results import Evaluation
from sqlfce._methods import importances, method_named
from sqlfce._methods.fitted import Fitted
from sqlfce._options import PLANS, Names, check_keywords, names, one_of, whole_number
from sqlfce._output import PathLike
from sqlfce._reading import ReadOptions
from sqlfce._scoring import verbs as scoring
from sqlfce._scoring.batches import Input, open_input
from sqlfce._scoring.pipelines import DEFAULT_EVIDENCE
from sqlfce._sql import query
from sqlfce._storage import loading, writing

if TYPE_CHECKING:
    import pyarrow

PARTS = ("contributions", "evidence")


class Model:
    """A model in a database, from `Database.train` or `Database.model`. Threads may share one."""

    def __init__(self, engine: Engine, name: str) -> None:
        self._engine = engine
        self._name = name
        self._opened: Fitted | None = None

    @property
    def name(self) -> str:
        return self._name

    def __repr__(self) -> str:
        return f"<sqlfce.Model {self._name!r} in {self._engine.label}>"

    def _repr_html_(self) -> str:
        return self.describe()._repr_html_()

    def _fitted(self) -> Fitted:
        self._opened = loading.load(self._engine, self._name, self._opened)
        return self._opened

    def _input(self, data: object, reading: ReadOptions, labelled: bool = False) -> tuple[Fitted, Input]:
        check_keywords(reading, ReadOptions)
        fitted = self._fitted()
        return fitted, open_input(self._engine, fitted, data, reading, labelled)

    @verb
    def predict(
        self,
        data: object,
        *,
        out: PathLike | None = None,
        into: str | None = None,
        keep: Names | None = None,
        prefix: str = "",
        plan: str = "auto",
        replace: bool = False,
        excel_safe: bool = False,
        **reading: Unpack[ReadOptions],
    ) -> "pyarrow.Table":
        """Classify each row, in input order. With `out` or `into` the rows go there and None is returned."""
        one_of("--plan", plan, PLANS)
        destination = _output.destination(self._engine, out, into, replace, excel_safe)
        fitted, given = self._input(data, reading)
        destination.check_against(given.source)
        kept = None if keep is None else names("--keep", keep)
        return destination.receive(scoring.predict(self._engine, fitted, given, kept, prefix, plan))

    @verb
    def explain(
        self,
        data: object,
        *,
        row: int | None = None,
        part: str = "contributions",
        max_evidence: int = DEFAULT_EVIDENCE,
        out: PathLike | None = None,
        into: str | None = None,
        plan: str = "auto",
        replace: bool = False,
        excel_safe: bool = False,
        **reading: Unpack[ReadOptions],
    ) -> "pyarrow.Table":
        """What each attribute or rule gave each class or, as "evidence", the training rows that decided."""
        one_of("--plan", plan, PLANS)
        one_of("--part", part, PARTS)
        row = None if row is None else whole_number("--row", row, 1)
        most = whole_number("--max-evidence", max_evidence, 1)
        destination = _output.destination(self._engine, out, into, replace, excel_safe)
        fitted, given = self._input(data, reading)
        destination.check_against(given.source)
        return destination.receive(scoring.explain(self._engine, fitted, given, row, part, most, plan))

    @verb
    def evaluate(self, data: object, *, plan: str = "auto", **reading: Unpack[ReadOptions]) -> Evaluation:
        """Score labelled rows and measure how often the model is right."""
        one_of("--plan", plan, PLANS)
        return evaluation.evaluate(self._engine, *self._input(data, reading, labelled=True), plan)

    @verb
    def drift(self, data: object, **reading: Unpack[ReadOptions]) -> "pyarrow.Table":
        """How far each attribute's distribution lies from that of training, from 0 to 1."""
        return self._engine.deliver(evaluation.drift(self._engine, *self._input(data, reading)))

    @verb
    def describe(self) -> Description:
        """The model's method, classes and attributes, and the choices made in training."""
        return describe(self._name, self._fitted())

    @verb
    def importance(self) -> "pyarrow.Table":
        """Each attribute's share of what the model relies on, the largest first."""
        columns = {"attribute": str, "importance": float, "information": float}
        rows = importances(self._engine, self._fitted())
        return self._engine.deliver(query(constants(self._engine.dialect, "importance", columns, rows)))

    @verb
    def rules(self) -> "pyarrow.Table":
        """A tree's rules in words, with their coverage and certainty."""
        fitted = self._fitted()
        rules = method_named(fitted.method).rules(fitted)
        if rules is None:
            raise Error(
                f"model {self._name!r} uses {fitted.method}, which has no rules; train with --method frct"
            )
        return self._engine.deliver(rules)

    @verb
    def drop(self) -> None:
        """Remove the model's tables and macros."""
        writing.drop(self._engine, self._name)

    @verb
    def export(
        self, *, dialect: str | None = None, out: PathLike | None = None, replace: bool = False
    ) -> str | None:
        """A SQL script that recreates the model and its scoring: returned, or written to `out`."""
        from sqlfce._moving.export import export

        return export(self._engine, self._name, self._fitted(), dialect, out, replace)

    @verb
    def copy(
        self, to: object, *, to_schema: str | None = None, to_model: str | None = None, replace: bool = False
    ) -> None:
        """Copy the model to another database or engine: whatever `connect` takes, or a `Database`."""
        from sqlfce._moving.copy import copy

        copy(
            self._engine,
            self._fitted(),
            getattr(to, "_engine", to),
            to_schema,
            to_model or self._name,
            replace,
        )

    @verb
    def report(
        self, data: object = None, *, out: PathLike, replace: bool = False, **reading: Unpack[ReadOptions]
    ) -> None:
        """Write one self-contained HTML page about the model and, if given, its answers on `data`."""
        from sqlfce._report import write_report

        check_keywords(reading, ReadOptions)
        write_report(self._engine, self._fitted(), self._name, data, reading, out, replace)
