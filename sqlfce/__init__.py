"""A classifier that lives in the database. Start with `connect`."""

from sqlfce._api.database import Database, connect
from sqlfce._api.description import Description
from sqlfce._api.model import Model
from sqlfce._errors import DataWarning, Error
from sqlfce._evaluation.deciding import Decision
from sqlfce._evaluation.friedman import Comparison
from sqlfce._evaluation.results import CrossValidation, Evaluation
from sqlfce._lifecycle.forgetting import Forgotten

_ROUGH = ["Dependency", "Reducts"]
__all__ = ["Comparison", "CrossValidation", "DataWarning", "Database", "Description", "Error", "Evaluation"]
__all__ += ["Decision", "Forgotten", "Model", "connect", *_ROUGH]


def __getattr__(name: str) -> object:
    """The rough-set results are imported on first use, to keep the command quick to start."""
    if name not in _ROUGH:
        raise AttributeError(f"module 'sqlfce' has no attribute {name!r}")
    from sqlfce import _rough

    return getattr(_rough, name)
