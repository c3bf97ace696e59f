"""What the verbs of `Database` and of `Model` build on, in whichever file they are."""

from sqlfce._engines import Connection, Run
from sqlfce._methods.fitted import Fitted
from sqlfce._reading import ReadOptions
from sqlfce._scoring.batches import Input, open_input
from sqlfce._storage import loading


class Handle:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection


class ModelHandle(Handle):
    def __init__(self, connection: Connection, name: str) -> None:
        super().__init__(connection)
        self._name = name
        self._opened: Fitted | None = None

    def _fitted(self, run: Run) -> Fitted:
        self._opened = loading.load(run, self._name, self._opened)
        return self._opened

    def _input(
        self, run: Run, data: object, reading: ReadOptions, labelled: bool = False
    ) -> tuple[Fitted, Input]:
        fitted = self._fitted(run)
        return fitted, open_input(run, fitted, data, reading, labelled)
