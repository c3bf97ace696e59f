"""A stored model and its verbs."""

from typing import TYPE_CHECKING, Unpack

from sqlfce import _output
from sqlfce._api.description import Description, describe
from sqlfce._api.verb import verb
from sqlfce._engines import Connection, Run, constants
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

    def __init__(self, connection: Connection, name: str) -> None:
        self._connection = connection
        self._name = name
        self._opened: Fitted | None = None

    @property
    def name(self) -> str:
        return self._name

    def __repr__(self) -> str:
        return f"<sqlfce.Model {self._name!r} in {self._connection.label}>"

    def _repr_html_(self) -> str:
        return self.describe()._repr_html_()

    def _fitted(self, run: Run) -> Fitted:
        self._opened = loading.load(run, self._name, self._opened)
        return self._opened

    def _input(
        self, run: Run, data: object, reading: ReadOptions, labelled: bool = False
    ) -> tuple[Fitted, Input]:
        check_keywords(reading, ReadOptions)
        fitted = self._fitted(run)
        return fitted, open_input(run, fitted, data, reading, labelled)

    @verb
    def predict(
        self,
        run: Run,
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
        destination = _output.destination(run, out, into, replace, excel_safe)
        fitted, given = self._input(run, data, reading)
        destination.check_against(given.source)
        kept = None if keep is None else names("--keep", keep)
        return destination.receive(scoring.predict(run, fitted, given, kept, prefix, plan))

    @verb
    def explain(
        self,
        run: Run,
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
        destination = _output.destination(run, out, into, replace, excel_safe)
        fitted, given = self._input(run, data, reading)
        destination.check_against(given.source)
        return destination.receive(scoring.explain(run, fitted, given, row, part, most, plan))

    @verb
    def evaluate(
        self, run: Run, data: object, *, plan: str = "auto", **reading: Unpack[ReadOptions]
    ) -> Evaluation:
        """Score labelled rows and measure how often the model is right."""
        one_of("--plan", plan, PLANS)
        return evaluation.evaluate(run, *self._input(run, data, reading, labelled=True), plan)

    @verb
    def drift(self, run: Run, data: object, **reading: Unpack[ReadOptions]) -> "pyarrow.Table":
        """How far each attribute's distribution lies from that of training, from 0 to 1."""
        return run.deliver(evaluation.drift(run, *self._input(run, data, reading)))

    @verb
    def describe(self, run: Run) -> Description:
        """The model's method, classes and attributes, and the choices made in training."""
        return describe(self._name, self._fitted(run))

    @verb
    def importance(self, run: Run) -> "pyarrow.Table":
        """Each attribute's share of what the model relies on, the largest first."""
        columns = {"attribute": str, "importance": float, "information": float}
        rows = importances(run, self._fitted(run))
        return run.deliver(query(constants(run.dialect, "importance", columns, rows)))

    @verb
    def rules(self, run: Run) -> "pyarrow.Table":
        """A tree's rules in words, with their coverage and certainty."""
        fitted = self._fitted(run)
        rules = method_named(fitted.method).rules(fitted)
        if rules is None:
            raise Error(
                f"model {self._name!r} uses {fitted.method}, which has no rules; train with --method frct"
            )
        return run.deliver(rules)

    @verb
    def drop(self, run: Run) -> None:
        """Remove the model's tables and macros."""
        writing.drop(run, self._name)

    @verb
    def export(
        self, run: Run, *, dialect: str | None = None, out: PathLike | None = None, replace: bool = False
    ) -> str | None:
        """A SQL script that recreates the model and its scoring: returned, or written to `out`."""
        from sqlfce._moving.export import export

        return export(run, self._name, self._fitted(run), dialect, out, replace)

    @verb
    def copy(
        self,
        run: Run,
        to: object,
        *,
        to_schema: str | None = None,
        to_model: str | None = None,
        replace: bool = False,
    ) -> None:
        """Copy the model to another database or engine: whatever `connect` takes, or a `Database`."""
        from sqlfce._moving.copy import copy

        copy(
            run,
            self._fitted(run),
            getattr(to, "_connection", to),
            to_schema,
            to_model or self._name,
            replace,
        )

    @verb
    def report(
        self,
        run: Run,
        data: object = None,
        *,
        out: PathLike,
        replace: bool = False,
        **reading: Unpack[ReadOptions],
    ) -> None:
        """Write one self-contained HTML page about the model and, if given, its answers on `data`."""
        from sqlfce._report import write_report

        check_keywords(reading, ReadOptions)
        write_report(run, self._fitted(run), self._name, data, reading, out, replace)
