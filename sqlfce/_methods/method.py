"""What a method supplies. Reading, encoding, storage, evaluation and output are shared."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from sqlfce._encoding.training_set import TrainingSet
from sqlfce._engines import Engine
from sqlfce._methods.fitted import Fitted, information
from sqlfce._methods.folds import Folds
from sqlfce._options import Recipe
from sqlfce._sql import Dialect, Query, Step, Table


@dataclass(frozen=True)
class Scoring:
    """What a method may consider when it picks its steps."""

    dialect: Dialect
    plan: str = "auto"
    rows: int | None = None  # in a batch; not known to a macro


@dataclass(frozen=True)
class Explanation:
    steps: Sequence[Step]
    columns: Sequence[str] = ()  # the method's own, shown beside the shared ones
    by_attribute: bool = True


class Method(ABC):
    """Scoring steps read the model's tables by part, and the batch's distinct rows as `queries`
    (query_id and the bit planes) or as `query_codes` (the same with c1..cn)."""

    # The options that only some methods take, by their field in `Recipe`.
    options: ClassVar[frozenset[str]] = frozenset()

    @abstractmethod
    def fit(self, engine: Engine, training: TrainingSet, recipe: Recipe) -> Fitted:
        """Choose edges, call `tabulate`, and add the method's own tables."""

    @abstractmethod
    def memberships(self, fitted: Fitted, scoring: Scoring) -> list[Step]:
        """Ends in `memberships` (query_id, class_id, membership, jdcn, support).

        Each query has at least one row; a class left out has membership 0.
        """

    @abstractmethod
    def contributions(self, fitted: Fitted, scoring: Scoring) -> Explanation:
        """Ends in `contributions` (query_id, class_id, contribution, own columns, perhaps attribute_id)."""

    def evidence(self, fitted: Fitted, scoring: Scoring) -> Explanation | None:
        """Ends in `evidence` (query_id, pattern_id, jdcn, support, own columns), if training rows decide."""
        return None

    def bytes_a_query(self, fitted: Fitted) -> int:
        """Roughly what the scoring steps hold for each query; batches are sized from it."""
        return 1000 + 100 * len(fitted.attributes)

    def importance(self, engine: Engine, fitted: Fitted) -> dict[int, float]:
        """A figure of 0 or more for each attribute, in any unit."""
        bits = information(engine, fitted)
        return {a.id: a.weight * bits[a.id] for a in fitted.attributes}

    def rules(self, fitted: Fitted) -> Query | None:
        """The model's rules in words, if it has any. Their number is the setting "rules"."""
        return None

    def held_out(self, engine: Engine, training: TrainingSet, folds: Folds, recipe: Recipe) -> Table | None:
        """A shortcut for scoring every fold at once, equal to fitting each; None to have each fitted.

        The columns are row_number, winner and m1..mC.
        """
        return None
