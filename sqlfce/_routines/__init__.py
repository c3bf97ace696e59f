"""What is stored beside a model's tables so that plain SQL can score with it."""

import importlib

from sqlfce._routines.routines import Routines
from sqlfce._sql import Dialect


def routines_for(dialect: Dialect) -> Routines:
    routines: Routines = importlib.import_module(f"{__name__}.{dialect.name}").ROUTINES
    return routines
