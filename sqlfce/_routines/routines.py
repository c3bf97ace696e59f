"""What each engine supplies. It needs no connection, so that `export` can write for any engine."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import ClassVar

from sqlfce._methods.fitted import Fitted
from sqlfce._scoring.offered import ROUTINES, Routine
from sqlfce._sql import Dialect, Sql, Table
from sqlfce._sql.templates import render


class Routines(ABC):
    dialect: ClassVar[Dialect]
    kind: ClassVar[Sql] = Sql("FUNCTION")
    has_transactions: ClassVar[bool] = True

    def sql(self, template: str, **context: object) -> Sql:
        return render(self.dialect, template, context)

    def names(self, model: str) -> dict[str, Routine]:
        return {f"{model}_{routine.suffix}": routine for routine in ROUTINES}

    def create(
        self, model: str, qualifiers: tuple[str, ...], fitted: Fitted, taken: Collection[str] = ()
    ) -> list[Sql]:
        """Statements to run once the tables of `fitted` exist, its header among them."""
        wanted = [(name, routine) for name, routine in self.names(model).items() if name not in taken]
        return [self.definition(Table(name, qualifiers), routine, fitted) for name, routine in wanted]

    @abstractmethod
    def definition(self, name: Table, routine: Routine, fitted: Fitted) -> Sql: ...

    def drop(self, routines: Collection[Table]) -> list[Sql]:
        return [self.sql("engine/drop", kind=self.kind, table=routine) for routine in routines]

    def script_opening(self) -> Sql:
        """What an exported script starts with."""
        return Sql("")
