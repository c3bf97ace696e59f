"""The connection to PostgreSQL: a URL, or the caller's own psycopg connection."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import Loader
from psycopg.pq import TransactionStatus
from psycopg.rows import tuple_row

from sqlfce._engines.columns import Column
from sqlfce._engines.engine import Engine
from sqlfce._engines.postgres import connecting
from sqlfce._engines.postgres.dialect import LONGEST_NAME, PostgresDialect, clipped
from sqlfce._engines.postgres.failures import explained
from sqlfce._engines.postgres.rows import Field, Spool
from sqlfce._engines.postgres.settings import Settings
from sqlfce._engines.transfer import portable_type, spelled
from sqlfce._errors import Error, UsageError
from sqlfce._sql import Name, Query, Sql, Table

if TYPE_CHECKING:
    import pyarrow

_ALIAS = re.compile(r' AS "((?:[^"]|"")+)"')


class _PlainNumber(Loader):
    """Sums of integers are NUMERIC here, and int on the other engines."""

    def load(self, data: Buffer) -> int | float:
        digits = bytes(data)
        return int(digits) if digits.lstrip(b"-").isdigit() else float(digits)


class PostgresEngine(Engine):
    dialect = PostgresDialect()
    stages_steps = True

    def __init__(
        self,
        target: object,
        *,
        schema: str | None = None,
        read_only: bool = False,
        threads: int | None = None,  # temporary tables are never read in parallel
        memory_limit: str | None = None,
    ) -> None:
        self._settings = Settings(memory_limit)
        if schema is not None:
            _check_length("--schema", schema)
        if not isinstance(target, str | psycopg.Connection):
            raise UsageError(f"cannot use a {type(target).__name__}; pass a URL or a psycopg.Connection")
        self._borrowed = not isinstance(target, str)
        self.connection = connecting.connect(target) if isinstance(target, str) else target
        if self.connection.closed:
            raise Error("the PostgreSQL connection is closed; pass an open one, or a URL")
        super().__init__(f"PostgreSQL database {self.connection.info.dbname!r}", schema, read_only)
        self._current_schema: str | None = None
        self._numbered: dict[Table, Sql] = {}  # the loaded tables, each with its rows' numbers
        self._long_names: dict[str, str] = {}  # of loaded columns, by what PostgreSQL keeps of them
        self._tables_seen: dict[Table, int] = {}
        try:
            connecting.check_server(self.connection, self.label)
            if not self._borrowed:
                self._configure()
        except BaseException:
            self.close()
            raise

    def _configure(self) -> None:
        for setting, value in self._settings.for_own_connection().items():
            with suppress(psycopg.Error):
                self._set({setting: value})

    def close(self) -> None:
        if not self._borrowed:
            self.connection.close()

    # Statements.

    def _cursor(self) -> psycopg.Cursor[tuple[Any, ...]]:
        # A cursor of our own, whatever factories the caller's connection has.
        cursor = psycopg.Cursor(self.connection, row_factory=tuple_row)
        cursor.adapters.register_loader("numeric", _PlainNumber)
        return cursor

    def _run(self, sql: str) -> psycopg.Cursor[tuple[Any, ...]]:
        # On Ctrl-C psycopg cancels the statement before it passes KeyboardInterrupt on.
        return self._cursor().execute(sql.encode(), prepare=False)

    def _execute(self, sql: str) -> None:
        self._run(sql)

    def _fetch(self, sql: str) -> list[tuple[Any, ...]]:
        return self._run(sql).fetchall()

    def _set(self, settings: Mapping[str, str]) -> None:
        is_local = self.connection.info.transaction_status != TransactionStatus.IDLE
        self._execute(self.sql("postgres/set", settings=settings, is_local=is_local))

    # The life of a verb.

    @contextmanager
    def _session(self) -> Iterator[None]:
        """Statements commit one by one, so that dropped scratch tables free their space and locks.
        Inside the caller's transaction the verb is a savepoint, and its failure undoes only itself."""
        connection = self.connection
        try:
            with ExitStack() as stack:
                if connection.info.transaction_status != TransactionStatus.IDLE:
                    stack.enter_context(self._savepoint())
                elif not connection.autocommit:
                    connection.autocommit = True
                    stack.callback(self._end_autocommit)
                stack.enter_context(self._tuned(self._settings.for_a_verb()))
                ((self._current_schema,),) = self._fetch("SELECT current_schema()")
                self._numbered, self._long_names, self._tables_seen = {}, {}, {}
                yield
                self._check_tables_seen()
        except psycopg.Error as error:
            raise explained(error, self.label, connection.closed) from None

    def _end_autocommit(self) -> None:
        with suppress(psycopg.Error):
            self.connection.autocommit = False

    @contextmanager
    def _savepoint(self) -> Iterator[None]:
        self._execute("SAVEPOINT sqlfce")
        try:
            yield
        except BaseException:
            with suppress(psycopg.Error):
                self._execute("ROLLBACK TO SAVEPOINT sqlfce; RELEASE SAVEPOINT sqlfce")
            raise
        self._execute("RELEASE SAVEPOINT sqlfce")

    @contextmanager
    def _tuned(self, wanted: Mapping[str, str]) -> Iterator[None]:
        if not wanted:
            yield
            return
        (found,) = self._fetch(self.sql("postgres/settings", settings=wanted))
        # Under the encoding SQL_ASCII the driver gives bytes.
        before = {k: v.decode() if isinstance(v, bytes) else v for k, v in zip(wanted, found, strict=True)}
        self._set(wanted)
        try:
            yield
        finally:
            with suppress(psycopg.Error):
                self._set(before)

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self._check_tables_seen()
        with self.connection.transaction():
            yield

    def _check_tables_seen(self) -> None:
        """A verb is many statements, and must not mix a model with the one that replaced it meanwhile."""
        seen, self._tables_seen = self._tables_seen, {}
        if seen and (gone := self._fetch(self.sql("postgres/gone", oids=list(seen.values())))):
            table = next(table for table, oid in seen.items() if oid == gone[0][0])
            raise Error(f"another session replaced or dropped {str(table)!r} meanwhile; run again")

    # Scratch objects.

    def _temporary(self, kind: str, hint: str, select: Sql) -> Table:
        def drop(table: Table) -> None:
            self.execute(self.sql("postgres/drop", kind=Sql(kind), table=table))

        table = self.scratch_name(hint, drop)
        self.execute(self.sql("engine/create", kind=Sql(f"TEMPORARY {kind}"), table=table, select=select))
        if kind == "TABLE":
            # Autovacuum cannot see a temporary table, and without statistics the planner guesses.
            self.execute(self.sql("postgres/analyze", table=table))
        return table

    def save(self, source: Query) -> Table:
        # A query without inputs may be the user's own, written for the planner as it usually is.
        usual = {} if source.inputs else {"enable_nestloop": "on"}
        with self.scratch() as spared, self._tuned(usual):
            spared.append(super().save(source))
        return spared[0]

    def append(self, table: Table, source: Query) -> None:
        with self.scratch():
            super().append(table, source)

    def rows(self, source: Query) -> list[tuple[Any, ...]]:
        with self.scratch():
            return super().rows(source)

    def view(self, source: Query) -> Table:
        # A view of a lasting table would keep this verb from replacing that table.
        names = [table.name for table in source.inputs.values()]
        only_scratch = names and all(name.startswith(self._prefix) for name in names)
        return super().view(source) if only_scratch else self.save(source)

    def numbered(self, table: Table) -> Table:
        if table in self._numbered:
            return self._temporary("VIEW", "numbered", self._numbered[table])
        return super().numbered(table)

    # Rows in and out.

    def _spool(self) -> Spool:
        spool = Spool()
        self.scratch_name("spool", lambda _: spool.close())
        return spool

    def load(self, rows: "pyarrow.RecordBatchReader") -> Table:
        """The table's columns go by number and a view names them, since no table may have one named xmin."""
        self._remember(rows.schema.names)
        with self.scratch() as spared:
            spool = self._spool()
            columns = spool.take_arrow(rows)
            types = [spelled(self.dialect, portable_type(column)) for column in columns]
            table = self._temporary("TABLE", "loaded", self.sql("postgres/empty", types=types))
            spared.append(table)
            self._catch_up()
            spool.send(self._cursor(), self.sql("postgres/copy_in", table=table))
        self.execute(self.sql("postgres/analyze", table=table))
        names = [Name(column.name) for column in columns]
        named = self._temporary("VIEW", "given", self.sql("postgres/named", table=table, names=names))
        self._numbered[named] = self.sql("postgres/named", table=table, names=names, numbered=True)
        return named

    def _remember(self, names: Sequence[str]) -> None:
        short: dict[str, str] = {}
        for name in names:
            if (other := short.setdefault(clipped(name), name)) != name:
                raise Error(
                    f"columns {other!r} and {name!r} share their first {LONGEST_NAME} bytes, "
                    "which is all that PostgreSQL keeps of a name; rename one"
                )
        self._long_names |= {kept: name for kept, name in short.items() if kept != name}

    def _spooled(self, sql: str) -> tuple[Engine, Query]:
        self._remember([alias.replace('""', '"') for alias in _ALIAS.findall(sql)])
        described = self._run(self.sql("postgres/shape", select=Sql(sql))).description or []
        fields = [
            Field(self._long_names.get(c.name, c.name), c.type_code, c.precision, c.scale) for c in described
        ]
        spool = self._spool()
        reading = spool.receive(self._cursor(), self.sql("postgres/copy_out", select=Sql(sql)), fields)
        self._check_tables_seen()
        return spool.local, reading

    def _stream(self, sql: str) -> "pyarrow.RecordBatchReader":
        local, reading = self._spooled(sql)
        with local.verb():
            return local.stream(reading)

    def _write_file(self, sql: Sql, path: Path, file_format: str) -> None:
        local, reading = self._spooled(sql)
        with local.verb():
            local.write_file(reading, path, file_format)

    # The catalog.

    def columns(self, table: Table) -> list[Column]:
        self._catch_up()
        found = self._fetch(self.sql("postgres/columns", table=str(self.dialect.quote(table))))
        if found and not table.name.startswith(self._prefix):
            self._tables_seen.setdefault(table, found[0][0])
        return [Column(self._long_names.get(name, name), family, spelt) for _, name, family, spelt in found]

    def relations(self, qualifiers: tuple[str, ...]) -> dict[str, str]:
        *_, database, schema = None, None, *qualifiers
        return dict(self._fetch(self.sql("postgres/relations", database=database, schema=schema)))

    def routines(self) -> dict[str, bool]:
        return dict(self._fetch(self.sql("postgres/routines", schema=self.stored("").qualifiers[0])))

    def stored(self, name: str) -> Table:
        # Always qualified, so that a model's functions find its tables under any search_path.
        return Table(name, (self.schema or self._current_schema or "public",))

    def folded(self, name: str) -> str:
        return clipped(name)

    def memory_bytes(self) -> int:
        return self._settings.memory_bytes

    def _schema_statements(self, schema: str) -> list[Sql]:
        # IF NOT EXISTS needs the privilege to create schemas even when this one exists.
        return (
            []
            if self._fetch(self.sql("postgres/schema", schema=schema))
            else super()._schema_statements(schema)
        )

    def publish(self, drop: Sequence[Table], create: Mapping[Table, Query], then: Sequence[Sql] = ()) -> None:
        for table in create:
            _check_length("the table's name", table.name)
        super().publish(drop, create, then)


def _check_length(what: str, name: str) -> None:
    if len(name.encode(errors="replace")) > LONGEST_NAME:
        raise UsageError(f"{what} {name!r} is longer than PostgreSQL's {LONGEST_NAME} bytes; shorten it")
