"""The verbs that measure a model, training options, or methods against each other."""

from typing import TYPE_CHECKING

from sqlfce._api.handles import Handle, ModelHandle
from sqlfce._api.verb import verb
from sqlfce._encoding.preparing import prepare
from sqlfce._engines import Run
from sqlfce._errors import UsageError
from sqlfce._evaluation import friedman, verbs
from sqlfce._evaluation.results import CrossValidation, Evaluation
from sqlfce._methods.folds import MOST_FOLDS
from sqlfce._options import Label, Names, Plan, Recipe, names, whole_number
from sqlfce._reading import ReadOptions, open_source
from sqlfce._training.fitting import warn_of_unused_options

if TYPE_CHECKING:
    import pyarrow

_MOST_REPEATS = 100


class Validating(Handle):
    @verb("Measure")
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
        recipe: Recipe,
        reading: ReadOptions,
    ) -> CrossValidation:
        """Cross-validate training options on `data`.

        The folds are stratified, and no model is stored.

        Args:
            folds (N): The number of folds.
            repeats (N): How often to deal new folds.
            fold_column (COL): A column that holds your own folds.

        Example:
            >>> import sqlfce
            >>> sqlfce.connect().cv("fixtures/penguins.csv", "species", bins=4, folds=5).accuracy > 0.95
            True
        """
        folds = whole_number("--folds", folds, 2, MOST_FOLDS)
        repeats = whole_number("--repeats", repeats, 1, _MOST_REPEATS)
        if fold_column is not None and repeats > 1:
            raise UsageError("--repeats needs new folds each time, so it cannot go with --fold-column")
        warn_of_unused_options(recipe)
        training = prepare(run, data, target, recipe, reading, id_column=id, fold_column=fold_column).training
        return verbs.cross_validate(run, training, recipe, folds, repeats, fold_column)

    @verb("Measure")
    def compare(
        self,
        run: Run,
        results: object,
        *,
        alpha: float = 0.1,
        ignore: Names | None = None,
        lower_is_better: bool = False,
        reading: ReadOptions,
    ) -> friedman.Comparison:
        """Run the Friedman test on the scores of methods.

        Args:
            results: A table with a row for each data set and a column for each method.
            alpha (A): The significance level.
            ignore (COLS): Columns that are no methods.
            lower_is_better: The scores are errors or costs.

        Example:
            >>> import sqlfce
            >>> round(sqlfce.connect().compare("fixtures/table15.csv").chi_square, 2)
            18.16
        """
        ignored = names("--ignore", ignore)
        source = open_source(run, results, reading, unused=ignored)
        return friedman.compare(run, source, alpha, ignored, lower_is_better)


class Measuring(ModelHandle):
    @verb("Measure")
    def evaluate(
        self,
        run: Run,
        data: object,
        *,
        positive: Label | None = None,
        row_weight: str | None = None,
        plan: Plan = "auto",
        reading: ReadOptions,
    ) -> Evaluation:
        """Measure a model on labelled `data`.

        Example:
            >>> import sqlfce
            >>> db = sqlfce.connect()
            >>> model = db.train("FROM 'fixtures/penguins.csv' WHERE year < 2009", "species", bins=4)
            >>> model.evaluate("FROM 'fixtures/penguins.csv' WHERE year = 2009").accuracy > 0.9
            True
        """
        return verbs.evaluate(
            run, *self._input(run, data, reading, labelled=True), plan, positive, row_weight
        )

    @verb("Measure")
    def drift(self, run: Run, data: object, *, reading: ReadOptions) -> "pyarrow.Table":
        """Show how far `data` lies from the training rows.

        Each attribute gets a distance from 0 to 1, the largest first.

        Example:
            >>> import sqlfce
            >>> db = sqlfce.connect()
            >>> model = db.train("FROM 'fixtures/penguins.csv' WHERE year < 2009", "species", bins=4)
            >>> model.drift("FROM 'fixtures/penguins.csv' WHERE year = 2009")["attribute"][0].as_py()
            'year'
        """
        return run.deliver(verbs.drift(run, *self._input(run, data, reading, passed=())))
