"""What sqlfce raises and warns about on purpose."""

import difflib
import importlib
import warnings
from collections.abc import Iterable
from types import ModuleType


class Error(Exception):
    """Bad data or state. The message is one line that names the cause and the fix."""


class UsageError(Error):
    """An option that is wrong whatever the data; the command exits with status 2."""


class DataWarning(UserWarning):
    """The work was done, but the data holds something the user should act on."""


def warn(message: str) -> None:
    warnings.warn(message, DataWarning, stacklevel=2)


def listing(names: Iterable[object], most: int = 8) -> str:
    """Names for a message: quoted, on one line, and cut short when there are many."""
    quoted = [repr(name) for name in names]
    rest = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def suggestion(wrong: str, known: Iterable[str]) -> str:
    """The end of a message about a name that does not exist."""
    names = list(known)
    close = difflib.get_close_matches(wrong, names, n=1)
    return f"did you mean {close[0]!r}?" if close else f"choose from {listing(names)}"


def require(module: str, extra: str) -> ModuleType:
    """Import what an extra provides, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise Error(
            f"this needs the '{extra}' extra ({error}); "
            f'install it with: pip install ".[{extra}]" in the sqlfce checkout'
        ) from error
