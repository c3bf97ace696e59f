"""What the rest of sqlfce asks of a database. A subclass supplies the connection."""

import itertools
import secrets
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from sqlfce._engines.columns import Column
from sqlfce._errors import Error
from sqlfce._sql import Dialect, Name, Query, Sql, Step, Table, query, step
from sqlfce._sql.query import Part, needed, statement
from sqlfce._sql.templates import render

if TYPE_CHECKING:
    import pyarrow


class Rehearsed(Exception):
    """Ends a verb run with `sql=True` at the point where it would write or deliver its result."""


def _ignore_progress(task: str, done: int, total: int) -> None:
    pass


class Engine(ABC):
    dialect: ClassVar[Dialect]
    # Whether a kept step becomes a temporary table, for planners that need its statistics.
    stages_steps: ClassVar[bool] = False

    def __init__(self, label: str, schema: str | None, read_only: bool) -> None:
        self.label = label  # for messages, so never with a password
        self.schema = schema
        self.read_only = read_only
        self.progress: Callable[[str, int, int], None] = _ignore_progress
        self._lock = threading.RLock()
        self._prefix = f"sqlfce_{secrets.token_hex(3)}"
        self._serial = itertools.count(1)
        self._clean_ups: list[tuple[Table, Callable[[], object]]] = []
        self._transcript: list[str] | None = None
        self._postponed: list[str] = []

    # The connection.

    @abstractmethod
    def _execute(self, sql: str) -> None: ...

    @abstractmethod
    def _fetch(self, sql: str) -> list[tuple[Any, ...]]: ...

    @abstractmethod
    def _stream(self, sql: str) -> "pyarrow.RecordBatchReader": ...

    @abstractmethod
    def _session(self) -> AbstractContextManager[None]:
        """Surrounds a verb: applies its settings, and turns the driver's exceptions into `Error`."""

    @abstractmethod
    def _transaction(self) -> AbstractContextManager[None]:
        """All or nothing, without ending a transaction that the caller began."""

    @abstractmethod
    def _write_file(self, sql: Sql, path: Path, file_format: str) -> None: ...

    @abstractmethod
    def load(self, rows: "pyarrow.RecordBatchReader") -> Table:
        """A scratch table of Arrow rows, in their order."""

    @abstractmethod
    def columns(self, table: Table) -> list[Column]: ...

    @abstractmethod
    def relations(self, qualifiers: tuple[str, ...]) -> dict[str, str]:
        """The names in a schema (the current one if unqualified), each "TABLE" or "VIEW"."""

    @abstractmethod
    def routines(self) -> dict[str, bool]:
        """The macros or functions in the models' schema, and whether sqlfce made each."""

    @abstractmethod
    def memory_bytes(self) -> int:
        """The memory that one statement may count on; batches are sized from it."""

    @abstractmethod
    def close(self) -> None: ...

    # The life of a verb.

    @contextmanager
    def verb(self, transcript: list[str] | None = None) -> Iterator[None]:
        """One verb at a time. With a transcript, statements are listed there and nothing is written."""
        with self._lock, self._session(), self.scratch():
            self._transcript = transcript
            try:
                with suppress(Rehearsed):
                    yield
            finally:
                self._transcript, self._postponed = None, []

    @property
    def transcript(self) -> list[str] | None:
        """The statements so far, if the verb is only being rehearsed."""
        return self._transcript

    @contextmanager
    def storing_in(self, schema: str | None) -> Iterator[None]:
        usual, self.schema = self.schema, schema
        try:
            yield
        finally:
            self.schema = usual

    @contextmanager
    def quietly(self) -> Iterator[None]:
        """Keeps the parts of a longer task from reporting progress of their own."""
        progress, self.progress = self.progress, _ignore_progress
        try:
            yield
        finally:
            self.progress = progress

    @contextmanager
    def scratch(self) -> Iterator[list[Table]]:
        """Drops the scratch tables made inside, except those added to the list that it yields."""
        start = len(self._clean_ups)
        spared: list[Table] = []
        try:
            yield spared
        finally:
            made = self._clean_ups[start:]
            self._clean_ups[start:] = [entry for entry in made if entry[0] in spared]
            for table, clean_up in reversed(made):
                # After an error the connection may be unusable; that error is the one to report.
                if table not in spared:
                    with suppress(Exception):
                        clean_up()

    def discard(self, table: Table) -> None:
        """Drop a scratch table now. An enclosing `scratch` keeps its place in the list."""
        for place, (known, clean_up) in enumerate(self._clean_ups):
            if known == table:
                self._clean_ups[place] = (table, lambda: None)
                clean_up()

    def scratch_name(self, hint: str, clean_up: Callable[[Table], object]) -> Table:
        table = Table(f"{self._prefix}_{next(self._serial)}_{hint}")
        self._clean_ups.append((table, lambda: clean_up(table)))
        return table

    # Statements.

    def sql(self, template: str, **context: object) -> Sql:
        return render(self.dialect, template, context)

    def execute(self, sql: str) -> None:
        """Run a statement that touches scratch objects only."""
        if self._transcript is None:
            self._execute(sql)
        else:
            # A rehearsal runs only as much as it needs to know the later statements.
            self._transcript.append(sql)
            self._postponed.append(sql)

    def _catch_up(self, sql: str | None = None) -> None:
        while self._postponed:
            self._execute(self._postponed.pop(0))
        if sql is not None and self._transcript is not None:
            self._transcript.append(sql)

    def end_rehearsal(self, statements: Sequence[str] = ()) -> None:
        """Under `sql=True`, list the statements and stop the verb here."""
        if self._transcript is not None:
            self._transcript.extend(statements)
            raise Rehearsed

    def select(self, source: Query) -> Sql:
        """The query as one statement, once the steps that this engine stages have been run."""
        parts, inputs = needed(source.parts(self.dialect)), dict(source.inputs)
        inline: list[Part] = []
        for part in parts[:-1]:
            if part.keep and self.stages_steps:
                inputs[part.name] = self._save(part.name, statement(self.dialect, [*inline, part], inputs))
            else:
                inline.append(part)
        return statement(self.dialect, [*inline, parts[-1]], inputs)

    def rows(self, source: Query) -> list[tuple[Any, ...]]:
        """A small result, for Python to decide on or to format."""
        sql = self.select(source)
        self._catch_up(sql)
        return self._fetch(sql)

    def count(self, table: Table) -> int:
        return int(self.rows(query(step("engine/count", table=table)))[0][0])

    def stream(self, source: Query) -> "pyarrow.RecordBatchReader":
        """Rows on their way to another engine."""
        sql = self.select(source)
        self._catch_up(sql)
        return self._stream(sql)

    # Scratch objects.

    def save(self, source: Query) -> Table:
        return self._save(source.steps[-1].name, self.select(source))

    def _save(self, hint: str, select: Sql) -> Table:
        return self._temporary("TABLE", hint, select)

    def view(self, source: Query) -> Table:
        return self._temporary("VIEW", source.steps[-1].name, self.select(source))

    def _temporary(self, kind: str, hint: str, select: Sql) -> Table:
        def drop(table: Table) -> None:
            self.execute(self.sql("engine/drop", kind=Sql(kind), table=table))

        table = self.scratch_name(hint, drop)
        self.execute(self.sql("engine/create", kind=Sql(f"TEMPORARY {kind}"), table=table, select=select))
        return table

    def append(self, table: Table, source: Query) -> None:
        """Add rows to a scratch table."""
        self.execute(self.sql("engine/insert", table=table, select=self.select(source)))

    def constants(self, hint: str, columns: Mapping[str, type], rows: Sequence[Sequence[object]]) -> Table:
        """A scratch table of a few rows held in Python; a column is int, float, str or bool."""
        return self.save(query(constants(self.dialect, hint, columns, rows)))

    def adopt(self, data: object) -> Table | None:
        """The data as a scratch table or view, if this engine can read it where it lies."""
        return None

    def numbered(self, table: Table) -> Table:
        """The table with a first column `sqlfce_row`, counted from 1 and the same at every reading."""
        return self.save(query(step("engine/numbered", table=table)))

    # Results and lasting changes. Each of these ends a rehearsal.

    def deliver(self, source: Query) -> "pyarrow.Table":
        """A verb's result."""
        sql = self.select(source)
        self.end_rehearsal([sql])
        return self._stream(sql).read_all()

    def write_file(self, source: Query, path: Path, file_format: str) -> None:
        """Write "parquet", "csv" or "json" (lines)."""
        sql = self.select(source)
        self.end_rehearsal([sql])
        self._write_file(sql, path, file_format)

    def stored(self, name: str) -> Table:
        """A name in the schema where models live."""
        return Table(name, (self.schema,) if self.schema else ())

    def folded(self, name: str) -> str:
        """Two quoted names are the same to this engine if they fold alike."""
        return name.lower()

    def check_writable(self) -> None:
        if self.read_only and self._transcript is None:
            raise Error(f"{self.label} is open read-only; connect without read_only to write to it")

    def _schema_statements(self, schema: str) -> list[Sql]:
        return [self.sql("engine/create_schema", schema=Name(schema))]

    def publish(self, drop: Sequence[Table], create: Mapping[Table, Query], then: Sequence[Sql] = ()) -> None:
        """In one transaction: drop tables, create tables, and run further statements."""
        self.check_writable()
        statements = [self.sql("engine/drop", kind=Sql("TABLE"), table=table) for table in drop]
        if self.schema and any(table.qualifiers == (self.schema,) for table in create):
            statements += self._schema_statements(self.schema)
        statements += [
            self.sql("engine/create", kind=Sql("TABLE"), table=table, select=self.select(source))
            for table, source in create.items()
        ]
        statements += then
        self.end_rehearsal(["BEGIN", *statements, "COMMIT"])
        with self._transaction():
            for sql in statements:
                self._execute(sql)


def constants(
    dialect: Dialect, named: str, columns: Mapping[str, type], rows: Sequence[Sequence[object]]
) -> Step:
    """A step that selects a few rows held in Python."""
    types = {Name(name): dialect.type_of(kind) for name, kind in columns.items()}
    return step(dialect.constants_template, named=named, types=types, rows=rows)
