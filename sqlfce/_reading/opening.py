"""Tells files, tables, queries and frames apart, and opens each."""

import difflib
import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from sqlfce._engines import LocalRun, Run, embedded
from sqlfce._errors import Error
from sqlfce._reading import database, files
from sqlfce._reading.frames import open_frame
from sqlfce._reading.options import ReadOptions, checked
from sqlfce._reading.request import Request
from sqlfce._reading.source import Source, ValueType
from sqlfce._sql import query, step

_NUMBER = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf(inity)?)", re.IGNORECASE)


def open_source(
    run: Run,
    data: object,
    options: ReadOptions,
    *,
    expect: Mapping[str, ValueType] | None = None,
    categorical: tuple[str, ...] = (),
    unused: tuple[str, ...] | None = None,
) -> Source:
    """Open `data` for the current verb.

    `expect` gives the columns whose meaning is known: a model's attributes, or those of --numeric.
    In training, `categorical` names the columns (the target too) in which a word among numbers is no
    mistake, and `unused` those that are no attribute; `unused=None` means that only `expect` is used.
    """
    request = Request(checked(options), expect or {}, categorical, unused)
    text = os.fsdecode(data) if isinstance(data, str | os.PathLike) else None
    if (adopted := run.adopt(data)) is not None:
        paths = (files.existing(text) or files.matching(text)) if text else []
        run.watch(paths)
        source = Source(adopted, run.columns(adopted), repr(text) if text else "the data", paths)
    elif text is None:
        source = _locally(run, lambda local: open_frame(local, data))
    elif text == "-":
        return _open_files(run, [files.standard_input(run)], "standard input", request)
    elif paths := files.existing(text):
        return _open_paths(run, text, paths, request)
    elif table := database.open_table(run, text):
        source = table
    elif paths := files.matching(text):
        return _open_paths(run, text, paths, request)
    elif database.is_statement(text):
        source = database.open_select(run, text)
    else:
        raise _not_found(run, text)
    return _with_nulls(run, source, request)


def _not_found(run: Run, text: str) -> Error:
    if "://" in text:
        return Error("data cannot be read from a URL; download the file and give its path")
    if os.path.isdir(text):
        return Error(f"the folder {text!r} holds no Parquet or other data files; name a file or a glob")
    if re.search(r"[*?]", text):
        return Error(f"no file matches {text!r}; check the pattern and the working folder")
    known = list(run.relations(()))
    with suppress(OSError, ValueError):
        folder = os.path.dirname(text)
        known += (os.path.join(folder, name) for name in os.listdir(folder or "."))
    close = difflib.get_close_matches(text[:500], known, n=1, cutoff=0.8)
    hint = f"did you mean {close[0]!r}?" if close else "check the spelling and --db"
    return Error(f"there is no file {text!r}, nor such a table in {run.label}; {hint}")


def _open_paths(run: Run, text: str, paths: list[Path], request: Request) -> Source:
    run.watch(paths)
    found = [files.identify(run, path, text, request.names, request.options.null) for path in paths]
    return replace(_open_files(run, found, repr(text), request), files=paths)


def _open_files(run: Run, found: list[files.File], label: str, request: Request) -> Source:
    # Imported late, so that a verb on a table does not pay for them.
    from sqlfce._reading.text_files import open_text_files
    from sqlfce._reading.typed_files import open_arrow, open_parquet

    openers = {"parquet": open_parquet, "arrow": open_arrow}
    opener = openers.get(found[0].format, open_text_files)
    for file in found:
        if openers.get(file.format, open_text_files) is not opener:
            raise Error(
                f"{label} holds files of different formats, such as {found[0].label} and {file.label}; "
                "give a glob that matches one format"
            )
    is_text = opener is open_text_files
    source = _locally(run, lambda local: opener(local, found, label, request), may_fail=is_text)
    return source if is_text else _with_nulls(run, source, request)


def _locally(run: Run, read: Callable[[LocalRun], Source], may_fail: bool = False) -> Source:
    """Files and frames are read by DuckDB, and sent on if the engine is another.

    A reader that tries one statement and falls back on another (`may_fail`) is also kept away from the
    run's transaction, which the first failure would abort.
    """
    if run.local and not may_fail:
        return read(run.local)
    with embedded() as local:
        source = read(local)
        table = run.load(local.stream(query(step("engine/all", table=source.table))))
    return replace(source, table=table, columns=run.columns(table))


def _with_nulls(run: Run, source: Source, request: Request) -> Source:
    if not (words := request.options.null):
        return source
    numbers = [float(word) for word in words if _NUMBER.fullmatch(word)]
    nulled = step("read/nulls", table=source.table, columns=source.columns, words=words, numbers=numbers)
    return replace(source, table=run.view(query(nulled)))
