"""Where a verb's rows go: to the caller, a file or a table; whole or not at all."""

import csv
import os
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from sqlfce._engines import Run
from sqlfce._errors import Error, UsageError
from sqlfce._reading import Source
from sqlfce._sql import Query, Table, query, step
from sqlfce._storage.catalog import owner_of

if TYPE_CHECKING:
    import pyarrow

PathLike = str | os.PathLike[str]
FORMULA_TRIGGERS = ("=", "+", "-", "@", "\t", "\r")
_FORMATS = {
    ".parquet": "parquet",
    ".pq": "parquet",
    ".csv": "csv",
    ".jsonl": "json",
    ".ndjson": "json",
    ".json": "json",
}


def checked_path(out: PathLike, replace: bool) -> Path:
    """Refuse, before any work, a file that cannot or may not be written."""
    path = Path(out).expanduser()
    if path.is_dir():
        raise Error(f"--out {str(path)!r} is a folder; name a file")
    if not path.absolute().parent.is_dir():
        raise Error(f"cannot write {str(path)!r}: there is no folder {str(path.parent)!r}; create it first")
    if not os.access(path.absolute().parent, os.W_OK):
        raise Error(f"cannot write {str(path)!r}: no permission to write in its folder; choose another --out")
    if path.exists() and not replace:
        raise Error(f"{str(path)!r} exists; pass --replace to overwrite it")
    return path


def refuse_overwriting(path: Path, inputs: Sequence[Path]) -> None:
    if path.exists() and any(path.samefile(file) for file in inputs if file.exists()):
        raise Error(f"--out {str(path)!r} is also the input; write to another file")


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yields a path beside `path` to write, and renames it into place once it is complete."""
    path = path.resolve()
    # Hidden and without the extension, so that a glob never picks up what a killed run left.
    partial = path.with_name(f".sqlfce-{secrets.token_hex(4)}.partial")
    try:
        yield partial
        with partial.open("rb") as written:
            os.fsync(written.fileno())
        if path.exists():
            partial.chmod(path.stat().st_mode)
        partial.replace(path)
    except OSError as error:
        raise Error(f"cannot write {str(path)!r}: {error.strerror}; nothing was changed") from error
    finally:
        partial.unlink(missing_ok=True)


@dataclass(frozen=True)
class Destination:
    run: Run
    path: Path | None
    table: Table | None
    replace: bool
    excel_safe: bool

    def check_against(self, source: Source) -> None:
        if self.path is not None:
            refuse_overwriting(self.path, source.files)

    def receive(self, result: Query) -> "pyarrow.Table | None":
        run = self.run
        run.progress("Writing", 0, 0)
        if self.table is not None:
            # The result may read the table that it replaces, so it is complete before that is dropped.
            rows = query(step("engine/all", table=run.save(result))) if self.replace else result
            run.publish([self.table] if self.replace else [], {self.table: rows})
        elif self.path is not None:
            if self.excel_safe:
                view = run.view(result)
                guard = step("score/excel_safe", columns=run.columns(view), triggers=FORMULA_TRIGGERS)
                result = query(guard, result=view)
            with whole_file(self.path) as partial:
                run.write_file(result, partial, _FORMATS[self.path.suffix.lower()])
        else:
            return run.deliver(result)
        return None


def destination(
    run: Run, out: PathLike | None, into: str | None, replace: bool, excel_safe: bool
) -> Destination:
    """Checks all that can be checked before the work is done."""
    if out is not None and into is not None:
        raise UsageError("--out and --into exclude each other; choose one")
    suffix = "" if out is None else Path(out).suffix.lower()
    if out is not None and suffix not in _FORMATS:
        raise UsageError(f"--out {os.fspath(out)!r} must end in .parquet, .csv or .jsonl")
    if excel_safe and suffix != ".csv":
        raise UsageError("--excel-safe applies to CSV; give --out a name that ends in .csv")
    path = None if out is None else checked_path(out, replace)
    table = None if into is None else checked_table(run, into, replace)
    return Destination(run, path, table, replace, excel_safe)


def checked_table(run: Run, into: str, may_exist: bool) -> Table:
    run.check_writable()
    *qualifiers, name = next(csv.reader([into], delimiter=".")) or [""]
    if not name:
        raise UsageError("--into takes the name of a table")
    table = Table(name, tuple(qualifiers))
    kinds = {run.folded(known): kind for known, kind in run.relations(table.qualifiers).items()}
    kind = kinds.get(run.folded(name))
    if kind == "VIEW":
        raise Error(f"--into {into!r} is a view, which sqlfce never replaces; choose another name")
    if kind and (model := owner_of(name, kinds)):
        raise Error(f"--into {into!r} is a table of the model {model!r}; choose another name")
    if kind and not may_exist:
        raise Error(f"table {into!r} exists; pass --replace to overwrite it")
    return table
