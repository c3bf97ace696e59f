"""What each engine supplies. It needs no connection, so that `export` can write for any engine."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from sqlfce._methods.fitted import Fitted
from sqlfce._sql import Sql, Table


class Routines(ABC):
    def names(self, model: str) -> list[str]:
        return [f"{model}_{verb}" for verb in ("predict", "explain", "evidence")]

    @abstractmethod
    def create(self, model: str, qualifiers: tuple[str, ...], fitted: Fitted) -> list[Sql]:
        """Statements to run once the tables of `fitted` exist."""

    @abstractmethod
    def drop(self, routines: Sequence[Table]) -> list[Sql]: ...
