"""What a method is told when training rows have been added or forgotten."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlfce._methods.fitted import Fitted
from sqlfce._sql import Table


@dataclass(frozen=True)
class Revision:
    """Edges, and each attribute's place in the bit planes, stay as they were."""

    before: Fitted
    codes: Table  # attribute_id, code, old_code: every category that there now is; NULL if it is new
    class_ids: Mapping[int, int]  # the new id of each class that is left, by its old one
    # If rows were only added, every pattern keeps its id and planes, and the new ones have ids above this.
    last_old_pattern: int | None = None
