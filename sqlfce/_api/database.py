"""A database that holds models, and the verbs that need none yet."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Self, Unpack

from sqlfce import _output
from sqlfce._api.description import Description, describe
from sqlfce._api.model import Model
from sqlfce._api.verb import verb
from sqlfce._encoding.preparing import prepare
from sqlfce._engines import Connection, Run, constants, open_connection
from sqlfce._errors import UsageError
from sqlfce._evaluation import friedman
from sqlfce._evaluation.results import CrossValidation
from sqlfce._evaluation.verbs import cross_validate
from sqlfce._methods.folds import MOST_FOLDS
from sqlfce._options import (
    ColumnOptions,
    Names,
    Recipe,
    TrainOptions,
    check_keywords,
    names,
    reading_options,
    recipe_from,
    whole_number,
)
from sqlfce._output import PathLike
from sqlfce._reading import ReadOptions, open_source
from sqlfce._sql import query
from sqlfce._storage import catalog, loading, writing
from sqlfce._training.fitting import fit, warn_of_unused_options

if TYPE_CHECKING:
    import pyarrow

    from sqlfce._rough import Dependency, Reducts

_MOST_REPEATS = 100


def connect(
    db: object = None,
    *,
    schema: str | None = None,
    threads: int | None = None,
    memory_limit: str | None = None,
    read_only: bool = False,
) -> "Database":
    """Open a DuckDB file, a postgresql:// or sc:// URL, memory (no argument), or the caller's own
    DuckDB or psycopg connection or SparkSession. Models live in `schema`."""
    return Database(
        open_connection(db, schema=schema, read_only=read_only, threads=threads, memory_limit=memory_limit)
    )


def _split(options: Mapping[str, object], allowed: type) -> tuple[Recipe, ReadOptions]:
    check_keywords(options, allowed)
    return recipe_from(options), reading_options(options)


class Database:
    """From `connect`. Closing it leaves a caller's own connection open."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<sqlfce.Database: {self._connection.label}>"

    def close(self) -> None:
        self._connection.close()

    @verb
    def train(
        self,
        run: Run,
        data: object,
        target: str,
        *,
        model: str = "model",
        id: str | None = None,
        replace: bool = False,
        **options: Unpack[TrainOptions],
    ) -> Model:
        """Learn to predict the column `target` from the other columns, and store the model."""
        recipe, reading = _split(options, TrainOptions)
        catalog.check_name(model)
        warn_of_unused_options(recipe)
        writing.check_free(run, model, replace)
        training = prepare(run, data, target, recipe, reading, id_column=id).training
        writing.store(run, model, fit(run, training, recipe), replace)
        return Model(self._connection, model)

    def model(self, name: str = "model") -> Model:
        """A stored model."""
        catalog.check_name(name)
        found = Model(self._connection, name)
        found.describe()
        return found

    @verb
    def models(self, run: Run) -> "pyarrow.Table":
        """The stored models: model, method, target, rows and format_version."""
        rows = [
            (name, h.get("method"), h.get("target"), int(h.get("rows", 0)), int(h[catalog.FORMAT_SETTING]))
            for name, h in catalog.headers(run).items()
        ]
        columns = {"model": str, "method": str, "target": str, "rows": int, "format_version": int}
        return run.deliver(query(constants(run.dialect, "models", columns, rows)))

    @verb
    def describe(self, run: Run, model: str = "model") -> Description:
        """As `Model.describe`."""
        catalog.check_name(model)
        return describe(model, loading.load(run, model))

    @verb
    def drop(self, run: Run, model: str = "model") -> None:
        """Remove a model, also one that has lost a table and no longer opens."""
        catalog.check_name(model)
        writing.drop(run, model)

    @verb
    def cv(
        self,
        run: Run,
        data: object,
        target: str,
        *,
        folds: int = 10,
        repeats: int = 1,
        fold_column: str | None = None,
        id: str | None = None,
        **options: Unpack[TrainOptions],
    ) -> CrossValidation:
        """Cross-validate the training options on stratified folds, or on the user's own. Stores nothing."""
        recipe, reading = _split(options, TrainOptions)
        folds = whole_number("--folds", folds, 2, MOST_FOLDS)
        repeats = whole_number("--repeats", repeats, 1, _MOST_REPEATS)
        if fold_column is not None and repeats > 1:
            raise UsageError("--repeats needs new folds each time, so it cannot go with --fold-column")
        warn_of_unused_options(recipe)
        training = prepare(run, data, target, recipe, reading, id_column=id, fold_column=fold_column).training
        return cross_validate(run, training, recipe, folds, repeats, fold_column)

    @verb
    def compare(
        self,
        run: Run,
        results: object,
        *,
        alpha: float = 0.1,
        ignore: Names | None = None,
        lower_is_better: bool = False,
        **reading: Unpack[ReadOptions],
    ) -> friedman.Comparison:
        """The Friedman test on a table of scores: a row for each data set, a column for each method."""
        check_keywords(reading, ReadOptions)
        ignored = names("--ignore", ignore)
        source = open_source(run, results, reading, unused=ignored)
        return friedman.compare(run, source, alpha, ignored, lower_is_better)

    @verb
    def dependency(
        self,
        run: Run,
        data: object,
        target: str,
        *,
        attributes: Names | None = None,
        beta: float = 1.0,
        fuzzy: bool = False,
        **options: Unpack[ColumnOptions],
    ) -> "Dependency":
        """The degree γ to which attributes determine the class: together, alone, and when left out."""
        from sqlfce._rough import dependency

        chosen = names("--attributes", attributes)
        return dependency(run, data, target, chosen, *_split(options, ColumnOptions), beta=beta, fuzzy=fuzzy)

    @verb
    def regions(
        self,
        run: Run,
        data: object,
        target: str,
        *,
        attributes: Names | None = None,
        beta: float = 1.0,
        summary: bool = False,
        prefix: str = "",
        out: PathLike | None = None,
        into: str | None = None,
        replace: bool = False,
        excel_safe: bool = False,
        **options: Unpack[ColumnOptions],
    ) -> "pyarrow.Table":
        """Each row's granule and region, or with `summary` the approximations of each class."""
        from sqlfce._rough import regions

        recipe, reading = _split(options, ColumnOptions)
        destination = _output.destination(run, out, into, replace, excel_safe)
        chosen = names("--attributes", attributes)
        source, rows = regions(
            run, data, target, chosen, recipe, reading, beta=beta, summary=summary, prefix=prefix
        )
        destination.check_against(source)
        return destination.receive(rows)

    @verb
    def reducts(
        self,
        run: Run,
        data: object,
        target: str,
        *,
        attributes: Names | None = None,
        all: bool = False,
        beta: float = 1.0,
        fuzzy: bool = False,
        **options: Unpack[ColumnOptions],
    ) -> "Reducts":
        """A minimal set of attributes that determines the class as well as all do, or every such set."""
        from sqlfce._rough import reducts

        recipe, reading = _split(options, ColumnOptions)
        chosen = names("--attributes", attributes)
        return reducts(run, data, target, chosen, recipe, reading, every=all, beta=beta, fuzzy=fuzzy)
