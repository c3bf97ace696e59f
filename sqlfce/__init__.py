"""A classifier that lives in the database. Start with `connect`."""

import importlib as _importlib

from sqlfce._api.database import Database, connect
from sqlfce._api.description import Description
from sqlfce._api.model import Model
from sqlfce._errors import DataWarning, Error

# Imported on first use, to keep the command quick to start.
_RESULTS = {
    "Comparison": "_evaluation.friedman",
    "CrossValidation": "_evaluation.results",
    "Decision": "_evaluation.deciding",
    "Dependency": "_rough.results",
    "Evaluation": "_evaluation.results",
    "Forgotten": "_lifecycle.forgetting",
    "Reducts": "_rough.results",
}
__all__ = ["DataWarning", "Database", "Description", "Error", "Model", "connect"]
__all__ += _RESULTS


def __getattr__(name: str) -> object:
    if name not in _RESULTS:
        raise AttributeError(f"module 'sqlfce' has no attribute {name!r}")
    return getattr(_importlib.import_module(f"sqlfce.{_RESULTS[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_RESULTS})
