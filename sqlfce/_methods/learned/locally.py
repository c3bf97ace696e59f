"""Where the comparisons of all pairs run. A server takes many times longer over them than DuckDB."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from sqlfce._engines import Run, embedded
from sqlfce._errors import warn
from sqlfce._sql import Table, query, step

_ROWS_THAT_TAKE_MINUTES = 5_000


@contextmanager
def workplace(
    run: Run, tables: Mapping[str, Table], locally: bool | None
) -> Iterator[tuple[Run, Mapping[str, Table]]]:
    """The run to work in, and the tables there. The work is in whole numbers, so the result is the same."""
    if run.local or not locally:
        yield run, tables
        return
    with embedded(like=run) as local:
        local.progress = run.progress
        listed = {name: query(step("engine/all", table=table)) for name, table in tables.items()}
        yield local, {name: local.load(run.stream(rows)) for name, rows in listed.items()}


def suggest_fitting_locally(run: Run, rows: int, locally: bool | None) -> None:
    if locally is None and not run.local and rows >= _ROWS_THAT_TAKE_MINUTES:
        warn(
            "learning the similarities on a server takes minutes; --fit-locally gives the same model sooner, "
            "by copying a coded sample to this machine"
        )
