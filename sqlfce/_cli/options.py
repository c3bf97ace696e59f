"""The options that several commands share."""

import click

from sqlfce._options import METHODS, PLANS

Parameters = list[click.Parameter]


def option(flag: str, metavar: str, text: str, **settings: object) -> click.Option:
    return click.Option([flag], metavar=metavar, help=text, **settings)  # type: ignore[arg-type]


def switch(flag: str, text: str) -> click.Option:
    return click.Option([flag], is_flag=True, help=text)


DATA = click.Argument(["data"])
TARGET = option("--target", "COL", "The column that holds the class.", required=True)
MODEL = option("--model", "NAME", "The model's name.", default="model", show_default=True)
ID = option("--id", "COL", "A key column that names training rows in the evidence; it is no attribute.")
PLAN = option("--plan", "|".join(PLANS), "How to search. Every plan gives the same answer.")
REPLACE = switch("--replace", "Overwrite what exists.")
PREFIX = option("--prefix", "TEXT", "Put before the name of each added column.")
JSON = switch("--json", "Print one JSON object.")
ATTRIBUTES = option("--attributes", "COLS", "The attributes to use; all by default.")
BETA = option("--beta", "B", "Variable precision, above 0.5 and at most 1 (the default).", type=float)
FUZZY = switch("--fuzzy", "Use the fuzzy-rough dependency.")

DATABASE: Parameters = [
    option(
        "--db",
        "FILE|URL",
        "A DuckDB file, or a postgresql:// or sc:// URL.",
        default="sqlfce.duckdb",
        show_default=True,
    ),
    option("--schema", "NAME", "The schema where models live."),
    option("--threads", "N", "The most threads to use.", type=int),
    option("--memory-limit", "SIZE", "The most memory to use, such as 2GB."),
    switch("--sql", "Print the SQL that would run, and write nothing."),
]

READING: Parameters = [
    option("--delimiter", "CHAR", "What separates the cells of a text file."),
    option("--decimal", ".|,", "The decimal mark."),
    option("--encoding", "NAME", "A text file's encoding, if not UTF-8."),
    option("--skip", "N", "Lines to skip above the header.", type=int),
    switch("--no-header", "The first line is data."),
    option("--null", "TEXT", "A spelling of a missing value; may be repeated.", multiple=True),
    option("--date-format", "FORMAT", "How dates are written, such as %d/%m/%Y."),
    option("--sheet", "NAME", "The sheet of a workbook."),
]

COLUMNS: Parameters = [
    option("--bins", "K", "Equal bins for numbers: auto (the default), per-attribute, K, or a=K,b=K."),
    option("--categorical", "COLS", "Treat these columns as categories."),
    option("--numeric", "COLS", "Treat these columns as numbers."),
    option("--ignore", "COLS", "Leave these columns out."),
    option("--cuts", "COL=X,Y", "Bin edges; once for each attribute.", multiple=True),
    option("--terms", "COL=X,Y,Z", "Centres of fuzzy terms; once for each attribute.", multiple=True),
    option("--seed", "N", "Seeds folds and samples; 0 by default.", type=int),
]

TRAINING: Parameters = [
    option("--method", "NAME", f"One of {', '.join(METHODS)}; jddmd by default."),
    *COLUMNS,
    option("--weights", "W", "Attribute weights: learned, or a=W,b=W for every attribute."),
    option("--class-order", "LABELS", "The order of the classes; the first wins a tie."),
    switch("--reduct", "Train on a reduct of the attributes."),
    option("--criterion", "NAME", "How a tree chooses its splits; gamma by default."),
]

OUTPUT: Parameters = [
    option("--out", "FILE", "Write to a .parquet, .csv or .jsonl file."),
    option("--into", "TABLE", "Write to a table of the database."),
    REPLACE,
    switch("--excel-safe", "Keep a spreadsheet from taking CSV text for formulas."),
]
