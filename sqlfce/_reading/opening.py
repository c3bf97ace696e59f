"""Tells files, tables, queries and frames apart, and opens each."""

import difflib
import os
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from sqlfce._engines import LocalRun, Run, embedded
from sqlfce._errors import Error
from sqlfce._reading import database, files
from sqlfce._reading.conversion import from_stored, from_text, with_nulls
from sqlfce._reading.delimited import csv_grid
from sqlfce._reading.grid import Grid, stacked
from sqlfce._reading.header import all_named
from sqlfce._reading.json_records import json_grid
from sqlfce._reading.request import ReadOptions, Request, checked
from sqlfce._reading.source import Source, ValueType
from sqlfce._sql import query, step

_TYPED = ("parquet", "arrow")  # the other formats give text, and can be mixed


def open_source(
    run: Run,
    data: object,
    options: ReadOptions,
    *,
    expect: Mapping[str, ValueType] | None = None,
    categorical: tuple[str, ...] = (),
    unused: tuple[str, ...] | None = None,
    passed: Sequence[str] | None = None,
    ignored: Sequence[str] = (),
) -> Source:
    """Open `data` for the current verb.

    `expect` gives the columns whose meaning is known: a model's attributes, or those of --numeric.
    In training, `categorical` names the columns (the target too) in which a word among numbers is no
    mistake, and `unused` those that are no attribute; `unused=None` means that only `expect` is used.
    A remote source need fetch neither the columns `ignored` nor, in scoring, any but `expect` and `passed`.
    """
    request = Request(checked(options), expect or {}, categorical, unused, passed, ignored)
    text = os.fsdecode(data) if isinstance(data, str | os.PathLike) else None
    if text == "-":
        return open_files(run, [files.standard_input(run)], "standard input", request)
    paths = files.existing(text) if text else []
    source = database.open_table(run, text) if text and not paths else None
    if source is None:
        run.watch(paths := paths or files.matching(text or ""))
        if (adopted := run.adopt(data)) is not None:
            source = Source(adopted, run.columns(adopted), repr(text) if text else "the data", paths)
        elif text is None:
            from sqlfce._reading.frames import open_frame

            source = _locally(run, lambda local: open_frame(local, data))
        elif paths:
            found = [files.file_at(run, path, text, request) for path in paths]
            return replace(open_files(run, found, repr(text), request), files=paths)
        elif database.STATEMENT.match(text):
            source = database.open_select(run, text)
        else:
            raise _not_found(run, text)
    return replace(source, table=with_nulls(run, source.table, source.columns, request))


def _not_found(run: Run, text: str) -> Error:
    if "://" in text:
        return Error("data cannot be read from a URL; download the file and give its path")
    if os.path.isdir(text):
        return Error(f"the folder {text!r} holds no Parquet or other data files; name a file or a glob")
    if re.search(r"[*?]", text):
        return Error(f"no file matches {text!r}; check the pattern and the working folder")
    known, folder = list(run.relations(())), os.path.dirname(text)
    with suppress(OSError, ValueError):
        known += (os.path.join(folder, name) for name in os.listdir(folder or "."))
    close = difflib.get_close_matches(text[:500], known, n=1, cutoff=0.8)
    hint = f"did you mean {close[0]!r}?" if close else "check the spelling and --db"
    return Error(f"there is no file {text!r}, nor such a table in {run.label}; {hint}")


def open_files(run: Run, found: Sequence[files.File], label: str, request: Request) -> Source:
    first, is_typed = found[0], found[0].format in _TYPED
    for file in found:
        if file.format != first.format and (is_typed or file.format in _TYPED):
            examples = f"such as {first.label} and {file.label}"
            raise Error(f"{label} holds files of different formats, {examples}; give a glob that matches one")

    def read(local: LocalRun) -> Source:
        if is_typed:
            from sqlfce._reading.typed_files import typed_grids  # late, as Arrow takes long to import
        grids = typed_grids(local, found) if is_typed else [_text_grid(local, f, request) for f in found]
        grid = stacked(local, grids, label, request) if len(found) > 1 or first.partitions else grids[0]
        table = (from_stored if is_typed else from_text)(local, grid, request)
        return Source(table, local.columns(table), grid.label, locate=grid.locate)

    return _locally(run, read, parses=not is_typed)


def _text_grid(run: LocalRun, file: files.File, request: Request) -> Grid:
    if file.format == "xlsx":
        from sqlfce._reading.workbook import sheet_grid

        return all_named(run, sheet_grid(run, file, request), request)
    text = files.in_utf8(run, file, given) if (given := request.options.get("encoding")) else file
    return all_named(run, (json_grid if file.format == "json" else csv_grid)(run, text, request), request)


def _locally(run: Run, read: Callable[[LocalRun], Source], parses: bool = False) -> Source:
    """Files and frames are read in this process, and sent on if the engine lives elsewhere.

    Text is also parsed away from a transaction of the caller's, which a malformed file would abort.
    """
    if run.local and not (parses and run.local.in_callers_transaction):
        return read(run.local)
    with embedded(like=run) as local:
        source = read(local)
        table = run.load(local.stream(query(step("engine/all", table=source.table))))
    return replace(source, table=table, columns=run.columns(table))
