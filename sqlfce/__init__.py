"""A classifier that lives in the database."""

from sqlfce._errors import DataWarning, Error

__all__ = ["DataWarning", "Error"]
