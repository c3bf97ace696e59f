"""What `export` and `copy` read of a model."""

from sqlfce._engines import Run
from sqlfce._methods.fitted import Fitted
from sqlfce._sql import Table


def own_tables(fitted: Fitted) -> dict[str, Table]:
    """Without those that storing writes afresh from the model's metadata."""
    return {part: table for part, table in fitted.tables.items() if part not in ("edges", "trials")}


def uuid_columns(run: Run, table: Table) -> list[str]:
    """Arrow carries them as text."""
    return [column.name for column in run.columns(table) if column.type.upper() == "UUID"]
