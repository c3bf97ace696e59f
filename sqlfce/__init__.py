"""A classifier that lives in the database. Start with `connect`."""

from sqlfce._api.database import Database, connect
from sqlfce._api.model import Model
from sqlfce._errors import DataWarning, Error

__all__ = ["DataWarning", "Database", "Error", "Model", "connect"]
