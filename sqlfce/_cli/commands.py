"""The commands, made from the verbs of `Database` and `Model`."""

import functools
from collections.abc import Callable, Iterator
from typing import Any, get_args

import click

from sqlfce._api.database import Database, connect
from sqlfce._api.model import Model
from sqlfce._api.verb import Job, Verb
from sqlfce._cli import display, walkthrough
from sqlfce._keywords import REQUIRED, Keyword, declared
from sqlfce._lifecycle.training import in_words

_ARGUMENTS = ("data", "results")
_REPEATABLE = ("null", "cuts", "terms")
_RESOURCES = [("schema", str, None), ("threads", int, None), ("memory_limit", str, None)]
_MODEL, *_DATABASE = declared(None, [("model", str, "model"), ("db", str, "sqlfce.duckdb"), *_RESOURCES])
_JSON = Keyword("json", bool, False, "", "Print one JSON object.")


def _parameter(keyword: Keyword) -> click.Parameter:
    required, default = keyword.default is REQUIRED, keyword.default
    if keyword.name in _ARGUMENTS:
        return click.Argument([keyword.name], required=required)
    if keyword.alternatives == {bool}:
        flags = keyword.flag if default is False else f"{keyword.flag}/--no-{keyword.flag[2:]}"
        return click.Option([flags], is_flag=True, default=None, help=keyword.help)
    repeats = keyword.name in _REPEATABLE
    notes = [
        *([f"One of {', '.join(keyword.choices)}."] if keyword.choices and keyword.metavar else []),
        *(["May be repeated."] if repeats else []),
        *([] if required or default in (None, "") else [f" [default: {default}]"]),
    ]
    return click.Option(
        [keyword.flag],
        type=next((kind for kind in (int, float) if keyword.alternatives == {kind}), str),
        metavar=keyword.metavar or "|".join(keyword.choices),
        required=required,
        multiple=repeats,
        help=" ".join([keyword.help, *notes]),
    )


def _run(name: str, verb: Verb, on_model: bool, /, **given: Any) -> None:
    options = {key: value for key, value in given.items() if value is not None and value != ()}
    if "model" in given:
        options.setdefault("model", _MODEL.default)
    as_json, location = options.pop("json", False), options.pop("db", _DATABASE[0].default)
    resources = {key: options.pop(key, None) for key, _, _ in _RESOURCES}
    writes = (verb.writes or "into" in options or options.get("to") == location) and "sql" not in options
    with connect(location, read_only=not writes, **resources) as db:
        owner = db.model(options.pop("model")) if on_model else db
        method: Callable[..., Any] = getattr(owner, name)
        is_printed = not options.keys() & {"out", "into", "sql"} and not as_json
        if (
            is_printed
            and display.is_terminal()
            and name == "explain"
            and options.keys() & {"row", "part"} == {"row"}
        ):
            assert isinstance(owner, Model)
            display.show_sections(walkthrough.sections(owner, options))
        elif is_printed and "into" in given and method.__annotations__["return"] == "pyarrow.Table | None":
            display.stream_rows(db, method, options)
        else:
            with display.progress_bar(db):
                result = method(**options)
            if isinstance(result, Model):
                if (contest := result._contest) and not display.is_terminal():
                    click.echo(f"sqlfce: {in_words(contest.figures, contest.replaced)}", err=True)
                result = result.describe()
            written = {key: value for key, value in options.items() if key in ("out", "into", "model")}
            display.show(
                result, as_json, name if name in ("models", "rules", "versions") else "rows", written
            )


def _commands() -> Iterator[tuple[Job, click.Command]]:
    for owner in (Database, Model):
        for name, method in (item for base in owner.__mro__ for item in vars(base).items()):
            if isinstance(verb := getattr(method, "verb", None), Verb) and verb.job:
                keywords = [*([_MODEL] if owner is Model else []), *verb.keywords.values(), _JSON, *_DATABASE]
                run = functools.partial(_run, name, verb, owner is Model)
                summary = method.__doc__.partition("\n")[0].replace("`data`", "DATA").replace("`", "")
                yield verb.job, click.Command(name, None, run, list(map(_parameter, keywords)), summary)


_LISTED = list(_commands())
COMMANDS = [command for _, command in _LISTED]


class ByJob(click.Group):
    """Lists its commands under the job that each is for."""

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for job in get_args(Job):
            if rows := [(str(c.name), str(c.help)) for its_job, c in _LISTED if its_job == job]:
                with formatter.section(job):
                    formatter.write_dl([(name.ljust(10), summary) for name, summary in rows])
