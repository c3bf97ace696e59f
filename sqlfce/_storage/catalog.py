"""The names of a model's tables, and which models a database holds."""

import re
from collections.abc import Collection

from sqlfce._engines import Run
from sqlfce._errors import Error, UsageError, suggestion
from sqlfce._sql import Table, query, step

FORMAT_VERSION = 2
HEADER = "model"
FORMAT_SETTING = "sqlfce_format"
_LONGEST_NAME = 40  # bytes, so that every table's name fits in 63
_TABLE_NAME = re.compile(r"sqlfce_(.+)_([a-z]+)", re.IGNORECASE)

Header = dict[str, str]


def check_name(name: object) -> None:
    if (
        not isinstance(name, str)
        or not name.strip()
        or not name.isprintable()
        or len(name.encode()) > _LONGEST_NAME
    ):
        raise UsageError(f"--model takes a name of 1 to {_LONGEST_NAME} bytes on one line, not {name!r}")


def table_name(model: str, part: str) -> str:
    return f"sqlfce_{model}_{part}"


def part_table(run: Run, model: str, part: str) -> Table:
    return run.stored(table_name(model, part))


def names_in_schema(run: Run) -> dict[str, str]:
    """The tables and views where models live, by their folded names."""
    return {run.folded(name): name for name in run.relations(run.stored("").qualifiers)}


def owner_of(table: str, folded_names: Collection[str]) -> str | None:
    """The model that a table's name belongs to, if that model exists."""
    match = _TABLE_NAME.fullmatch(table)
    exists = match and table_name(match[1], HEADER).lower() in map(str.lower, folded_names)
    return match[1] if match and exists else None


def find_header(run: Run, model: str, present: Collection[str]) -> Header | None:
    """None if there is no such table, or if it is a user's own."""
    table = part_table(run, model, HEADER)
    if run.folded(table.name) not in present:
        return None
    if [column.name for column in run.columns(table)][:2] != ["setting", "value"]:
        return None
    header = {row[0]: row[1] for row in run.rows(query(step("engine/all", table=table, limit=10_000)))}
    return header if FORMAT_SETTING in header else None


def headers(run: Run) -> dict[str, Header]:
    present = names_in_schema(run)
    matches = filter(None, map(_TABLE_NAME.fullmatch, sorted(present.values())))
    found = {match[1]: find_header(run, match[1], present) for match in matches if match[2] == HEADER}
    return {name: header for name, header in found.items() if header is not None}


def read_header(run: Run, model: str, present: Collection[str]) -> Header:
    """The header of a model that exists, in a format that this version knows."""
    header = find_header(run, model, present)
    if header is None:
        others = headers(run)
        fix = suggestion(model, others) if others else "train one first, or check --db"
        raise Error(f"{run.label} has no model {model!r}; {fix}")
    check_version(model, header)
    return header


def check_version(model: str, header: Header) -> None:
    version = str(header[FORMAT_SETTING])
    if not version.isdecimal() or int(version) > FORMAT_VERSION:
        raise Error(
            f"model {model!r} has format version {version}, newer than this sqlfce reads "
            f"({FORMAT_VERSION}); upgrade sqlfce"
        )


def parts_of(header: Header) -> list[str]:
    return header.get("tables", "").split()
