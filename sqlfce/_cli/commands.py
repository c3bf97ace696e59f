"""The commands, and how each reaches its Python method."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import click

import sqlfce
from sqlfce._cli import display, walkthrough
from sqlfce._cli import options as shared
from sqlfce._cli.options import (
    COLUMNS,
    DATA,
    JSON,
    MODEL,
    OUTPUT,
    READING,
    REPLACE,
    TARGET,
    TRAINING,
    option,
    switch,
)

_WRITERS = ("train", "drop")


def _run(name: str, on_model: bool, given: dict[str, Any]) -> None:
    options = {
        key: value for key, value in given.items() if value is not None and value is not False and value != ()
    }
    as_json = options.pop("json", False)
    resources = {key: options.pop(key, None) for key in ("schema", "threads", "memory_limit")}
    copies_within = options.get("to") == options["db"]
    writes = (name in _WRITERS or "into" in options or copies_within) and "sql" not in options
    with ExitStack() as stack:
        db = stack.enter_context(sqlfce.connect(options.pop("db"), read_only=not writes, **resources))
        owner = db.model(options.pop("model")) if on_model else db
        method: Callable[..., Any] = getattr(owner, name)
        is_printed = not options.keys() & {"out", "into", "sql"}
        if (
            is_printed
            and display.is_terminal()
            and not as_json
            and "row" in options
            and "part" not in options
        ):
            assert isinstance(owner, sqlfce.Model)
            display.show_sections(walkthrough.sections(owner, options))
        elif is_printed and name in ("predict", "explain", "regions") and not as_json:
            display.stream_rows(db, method, options)
        else:
            with display.progress_bar(db):
                result = method(**options)
            if isinstance(result, sqlfce.Model):
                result = result.describe()
            written = {key: value for key, value in options.items() if key in ("out", "into", "model")}
            display.show(result, as_json, name if name in ("models", "rules") else "rows", written)


def _command(name: str, summary: str, *parameters: click.Parameter, on_model: bool = False) -> click.Command:
    def run(**given: Any) -> None:
        _run(name, on_model, given)

    listed = [*parameters, *([MODEL] if on_model else []), JSON, *shared.DATABASE]
    return click.Command(name, params=listed, callback=run, help=summary)


COMMANDS = [
    _command(
        "train",
        "Learn from DATA and store the model.",
        DATA,
        TARGET,
        MODEL,
        shared.ID,
        REPLACE,
        *TRAINING,
        *READING,
    ),
    _command(
        "predict",
        "Classify each row of DATA.",
        DATA,
        *OUTPUT,
        option("--keep", "COLS", "The input columns to pass through; all by default."),
        shared.PREFIX,
        shared.PLAN,
        *READING,
        on_model=True,
    ),
    _command(
        "explain",
        "Show what decided each row of DATA.",
        DATA,
        option("--row", "N", "Only this row, counted from 1.", type=int),
        option(
            "--part", "contributions|evidence", "What gave each class its membership, or the training rows."
        ),
        option("--max-evidence", "N", "The most training rows for each row; 20 by default.", type=int),
        *OUTPUT,
        shared.PLAN,
        *READING,
        on_model=True,
    ),
    _command("evaluate", "Measure a model on labelled DATA.", DATA, shared.PLAN, *READING, on_model=True),
    _command("drift", "Show how far DATA lies from the training rows.", DATA, *READING, on_model=True),
    _command(
        "cv",
        "Cross-validate training options on DATA.",
        DATA,
        TARGET,
        option("--folds", "N", "The number of folds; 10 by default.", type=int),
        option("--repeats", "N", "How often to deal new folds; once by default.", type=int),
        option("--fold-column", "COL", "A column that holds your own folds."),
        shared.ID,
        *TRAINING,
        *READING,
    ),
    _command(
        "compare",
        "Run the Friedman test on RESULTS: a row a data set, a column a method.",
        click.Argument(["results"]),
        option("--alpha", "A", "The significance level; 0.1 by default.", type=float),
        option("--ignore", "COLS", "Columns that are no methods."),
        switch("--lower-is-better", "The scores are errors or costs."),
        *READING,
    ),
    _command(
        "dependency",
        "Measure how far attributes determine the class.",
        *(DATA, TARGET, shared.ATTRIBUTES, shared.BETA, shared.FUZZY, *COLUMNS, *READING),
    ),
    _command(
        "regions",
        "Show which rows are certain and which contradict each other.",
        *(DATA, TARGET, shared.ATTRIBUTES, shared.BETA),
        switch("--summary", "A row for each class instead of each row."),
        *(shared.PREFIX, *OUTPUT, *COLUMNS, *READING),
    ),
    _command(
        "reducts",
        "Find the fewest attributes that determine the class.",
        *(DATA, TARGET, shared.ATTRIBUTES),
        switch("--all", "List every reduct."),
        *(shared.BETA, shared.FUZZY, *COLUMNS, *READING),
    ),
    _command("models", "List the stored models."),
    _command("describe", "Show a model's classes, attributes and choices.", on_model=True),
    _command("importance", "Show which attributes a model relies on.", on_model=True),
    _command("rules", "Print a tree's rules.", on_model=True),
    _command("drop", "Remove a model.", MODEL),
    _command(
        "export",
        "Write a SQL script that recreates a model and its scoring.",
        option("--dialect", "duckdb|postgres|spark", "The engine that will run it; that of --db by default."),
        option("--out", "FILE", "Write to this file."),
        REPLACE,
        on_model=True,
    ),
    _command(
        "copy",
        "Copy a model to another database or engine.",
        option("--to", "FILE|URL", "The database to copy to.", required=True),
        option("--to-schema", "NAME", "The schema to copy to."),
        option("--to-model", "NAME", "The copy's name; the same by default."),
        REPLACE,
        on_model=True,
    ),
    _command(
        "report",
        "Write an HTML page about a model and its answers on DATA.",
        click.Argument(["data"], required=False),
        option("--out", "FILE", "The page to write.", required=True),
        REPLACE,
        *READING,
        on_model=True,
    ),
]
