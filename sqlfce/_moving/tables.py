"""What `export` and `copy` read of a model."""

from sqlfce._engines import Engine
from sqlfce._methods.fce.index import multipliers
from sqlfce._methods.fitted import Fitted
from sqlfce._sql import Query, Table, query, step


def own_tables(fitted: Fitted) -> dict[str, Table]:
    """Without those that storing writes afresh from the model's metadata."""
    return {part: table for part, table in fitted.tables.items() if part not in ("edges", "trials")}


def rebuilt_tables(fitted: Fitted) -> dict[str, Query]:
    """The search index has dozens of rows for each pattern, so a script works it out from the others."""
    if fitted.method != "jddmd":
        return {}
    postings = step("search/postings", layout=fitted.layout, multipliers=multipliers(fitted.layout))
    return {
        "postings": query(postings, **fitted.tables),
        "buckets": query(step("search/buckets"), **fitted.tables),
    }


def uuid_columns(engine: Engine, table: Table) -> list[str]:
    """Arrow carries them as text."""
    return [column.name for column in engine.columns(table) if column.type.upper() == "UUID"]
