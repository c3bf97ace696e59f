"""A way into a database. It holds nothing of any one call: that is the `Run`'s."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar

from sqlfce._engines.run import Progress, Run
from sqlfce._sql import Dialect, Sql
from sqlfce._sql.templates import render


class Connection(ABC):
    dialect: ClassVar[Dialect]
    run_class: ClassVar[type[Run]]
    native: Any  # the driver's own object
    path: Path | None = None  # of the database, if it is a file

    def __init__(self, label: str, schema: str | None, read_only: bool) -> None:
        self.label = label  # for messages, so never with a password
        self.schema = schema
        self.read_only = read_only
        self.progress: Progress | None = None  # where runs report, unless they are told otherwise
        self._lock = threading.RLock()

    @abstractmethod
    def execute(self, sql: str) -> None: ...

    @abstractmethod
    def fetch(self, sql: str) -> list[tuple[Any, ...]]: ...

    @abstractmethod
    def close(self) -> None:
        """Leaves a caller's own connection open."""

    def sql(self, template: str, **context: object) -> Sql:
        return render(self.dialect, template, context)

    @contextmanager
    def run(self, transcript: list[str] | None = None, progress: Progress | None = None) -> Iterator[Run]:
        """One call at a time. With a transcript, statements are listed there and nothing is written."""
        run = self.run_class(self, transcript, progress or self.progress)
        with self._lock, run.lifetime():
            yield run
