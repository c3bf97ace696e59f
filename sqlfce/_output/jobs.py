"""A verb that gives rows for the rows of its data, whichever way they go."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlfce._reading import Source
from sqlfce._sql import Query


@dataclass(frozen=True)
class Job:
    rows: Callable[[object], tuple[Source, Query]]  # from the data, or from some of its files
    # All that the rows depend on besides the data: the model's version as it is now, and the options.
    identity: Callable[[], object]
    passed: Sequence[str] | None = None  # the input columns that the result holds; None for all
    row_for_row: bool = False  # whether the result has one row for each input row, in their order
