"""What `export` and `copy` read of a model."""

from sqlfce._engines import Engine
from sqlfce._methods.fitted import Fitted
from sqlfce._sql import Table


def own_tables(fitted: Fitted) -> dict[str, Table]:
    """Without those that storing writes afresh from the model's metadata."""
    return {part: table for part, table in fitted.tables.items() if part not in ("edges", "trials")}


def uuid_columns(engine: Engine, table: Table) -> list[str]:
    """Arrow carries them as text."""
    return [column.name for column in engine.columns(table) if column.type.upper() == "UUID"]
