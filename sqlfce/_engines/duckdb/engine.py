"""The connection to DuckDB: a file, memory, or the caller's own."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from sqlfce._engines.columns import Column, Family
from sqlfce._engines.duckdb.dialect import DuckDBDialect
from sqlfce._engines.duckdb.failures import explained, not_a_database
from sqlfce._engines.duckdb.interrupting import Interruptible
from sqlfce._engines.engine import Engine
from sqlfce._errors import Error, UsageError
from sqlfce._sql import Query, Sql, Table, query, step

if TYPE_CHECKING:
    import pyarrow

_FAMILIES: dict[str, Family] = {
    r".*\]|(STRUCT|MAP|UNION|TUPLE)\(.*": "other",
    r"U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|BIGNUM": "integer",
    r"DOUBLE": "double",
    r"FLOAT": "float",
    r"DECIMAL.*": "decimal",
    r'VARCHAR.*|ENUM.*|UUID|"?NULL"?': "text",
    r"BOOLEAN": "boolean",
    r"DATE": "date",
    r"TIMESTAMP.*": "timestamp",
    r"TIME.*|INTERVAL": "time",
    r".*": "other",
}


def family_of(type_name: str) -> Family:
    return next(family for form, family in _FAMILIES.items() if re.fullmatch(form, type_name, re.DOTALL))


class DuckDBEngine(Engine):
    dialect = DuckDBDialect()

    def __init__(
        self,
        target: Path | duckdb.DuckDBPyConnection | None = None,
        *,
        schema: str | None = None,
        read_only: bool = False,
        threads: int | None = None,
        memory_limit: str | None = None,
    ) -> None:
        label = f"database {str(target)!r}" if isinstance(target, Path) else "the database"
        super().__init__(label, schema, read_only)
        self._borrowed = isinstance(target, duckdb.DuckDBPyConnection)
        self._unused_file: Path | None = None
        wishes = {"threads": threads, "memory_limit": memory_limit}
        self._settings = {name: value for name, value in wishes.items() if value is not None}
        self.path = target if isinstance(target, Path) else None
        if self.path and schema and schema.lower() == self.path.stem.lower():
            raise UsageError(
                f"DuckDB cannot tell --schema {schema!r} from the database of that name; rename one"
            )
        with self._translated():
            self.connection = target if isinstance(target, duckdb.DuckDBPyConnection) else self._open(target)
            self._interruptible = Interruptible(self.connection)
            if not self._borrowed:
                self._configure()

    def _open(self, path: Path | None) -> duckdb.DuckDBPyConnection:
        if path is None or (self.read_only and not path.exists()):
            return duckdb.connect()
        if not path.exists():
            self._create(path.absolute())
        connection = duckdb.connect(path.absolute(), read_only=self.read_only)
        # DuckDB opens a CSV or Parquet file as a database in memory, which would lose what is stored.
        if connection.execute(self.sql("duckdb/has_file")).fetchall() != [(True,)]:
            connection.close()
            raise not_a_database(self.label)
        return connection

    def _create(self, path: Path) -> None:
        if not path.parent.is_dir():
            raise Error(
                f"cannot create {self.label}: there is no folder {str(path.parent)!r}; create it first"
            )
        with duckdb.connect() as creator:
            creator.execute(self.sql("duckdb/create_file", path=str(path)))
        self._unused_file = path

    def _configure(self) -> None:
        self._set("enable_progress_bar", False)
        # Processes that share a file must not share a spill folder. The setting is refused when
        # another connection of this process has spilled already, and then its folder serves.
        with suppress(duckdb.Error):
            self._set("temp_directory", str(Path(tempfile.gettempdir(), self._prefix)))
        try:
            self._apply(self._settings)
        except Error:
            self.close()
            raise

    def _set(self, setting: str, value: object) -> None:
        self._execute(self.sql("duckdb/set", setting=Sql(setting), value=value))

    def _apply(self, settings: dict[str, Any]) -> None:
        for setting, value in settings.items():
            try:
                self._set(setting, value)
            except (duckdb.ParserException, duckdb.InvalidInputException, duckdb.SyntaxException):
                raise UsageError(
                    f"--memory-limit {value!r} is not a size; write it like 500MB or 2GB"
                ) from None

    def _setting(self, setting: str) -> Any:
        return self._fetch(self.sql("duckdb/setting", setting=setting))[0][0]

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except duckdb.Error as error:
            raise explained(error, self.label) from error
        except RuntimeError as error:
            # How Ctrl-C arrives while rows stream out to another engine.
            if str(error) == "Query interrupted":
                raise KeyboardInterrupt from None
            raise

    @contextmanager
    def _session(self) -> Iterator[None]:
        with self._translated():
            wanted = {"preserve_insertion_order": True, **self._settings} if self._borrowed else {}
            before = {name: self._setting(name) for name in wanted}
            changed = {name: value for name, value in wanted.items() if value != before[name]}
            try:
                self._apply(changed)
                yield
            finally:
                with suppress(duckdb.Error):
                    for name in changed:
                        self._restore(name, before[name])

    def _restore(self, setting: str, value: Any) -> None:
        self._execute(self.sql("duckdb/reset", setting=Sql(setting)))
        if self._setting(setting) != value:
            # A size is reported cut to one decimal; the middle of that range reads back the same.
            self._set(setting, re.sub(r"(\.\d) ", r"\g<1>5 ", value) if isinstance(value, str) else value)

    def in_callers_transaction(self) -> bool:
        asking = self.sql("duckdb/transaction")
        return self._borrowed and self._fetch(asking) == self._fetch(asking)

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        if self.in_callers_transaction():
            yield
            return
        self.connection.begin()
        try:
            yield
            self.connection.commit()
        except BaseException:
            with suppress(duckdb.Error):
                self.connection.rollback()
            raise
        self._unused_file = None

    def _execute(self, sql: str) -> None:
        self._interruptible.run(lambda: self.connection.execute(sql))

    def _fetch(self, sql: str) -> list[tuple[Any, ...]]:
        return self._interruptible.run(lambda: self.connection.execute(sql).fetchall())

    def deliver(self, source: Query) -> "pyarrow.Table":
        sql = self.select(source)
        self.end_rehearsal([sql])
        # Not by way of a stream, which would turn DuckDB's errors into Arrow's.
        return self._interruptible.run(lambda: self.connection.sql(sql).to_arrow_table())

    def _stream(self, sql: str) -> "pyarrow.RecordBatchReader":
        import pyarrow

        return pyarrow.RecordBatchReader.from_stream(self.connection.sql(sql))

    def _write_file(self, sql: Sql, path: Path, file_format: str) -> None:
        self._execute(self.sql("duckdb/copy", select=sql, path=str(path), format=Sql(file_format)))

    def register(self, data: object) -> Table:
        """A scratch view of an Arrow object or a data frame."""
        table = self.scratch_name("given", lambda table: self.connection.unregister(table.name))
        self.connection.register(table.name, data)
        return table

    def load(self, rows: "pyarrow.RecordBatchReader") -> Table:
        return self.save(query(step("engine/all", named="loaded", table=self.register(rows))))

    def numbered(self, table: Table) -> Table:
        # DuckDB reads a table or files in the same order every time, so no copy is needed.
        return self.view(query(step("engine/numbered", table=table)))

    def columns(self, table: Table) -> list[Column]:
        self._catch_up()
        described = self._fetch(self.sql("duckdb/describe", table=table))
        return [Column(name, family_of(type_name), type_name) for name, type_name, *_ in described]

    def relations(self, qualifiers: tuple[str, ...]) -> dict[str, str]:
        *_, catalog, schema = None, None, *qualifiers
        return dict(self._fetch(self.sql("duckdb/relations", catalog=catalog, schema=schema)))

    def routines(self) -> dict[str, bool]:
        return dict(self._fetch(self.sql("duckdb/routines", schema=self.schema)))

    def memory_bytes(self) -> int:
        amount, _, unit = self._setting("memory_limit").partition(" ")
        return int(float(amount) * 1024 ** ("BKMGTP".find(unit[:1].upper()))) if unit else 2**40

    def close(self) -> None:
        if self._borrowed:
            return
        # A failed first `train` leaves no empty database behind.
        with suppress(duckdb.Error):
            if self._unused_file and not self._fetch(self.sql("duckdb/is_empty"))[0][0]:
                self._unused_file = None
        self.connection.close()
        if self._unused_file:
            self._unused_file.unlink(missing_ok=True)
            self._unused_file = None
