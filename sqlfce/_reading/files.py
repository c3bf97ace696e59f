"""Finds the files that a path, glob, folder or `-` stands for, and tells their formats apart."""

import glob
import gzip
import os
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any, Literal
from urllib.parse import unquote

from sqlfce._engines import Run
from sqlfce._errors import Error
from sqlfce._reading.source import folded

Format = Literal["parquet", "arrow", "xlsx", "json", "csv"]

_SIGNATURES: dict[bytes, Format] = {
    b"PAR1\x15": "parquet",
    b"ARROW1\0": "arrow",
    b"\xff\xff\xff\xff": "arrow",
    b"PK\x03\x04": "xlsx",
    b"\xd0\xcf\x11\xe0": "xlsx",
}
_SUFFIXES: dict[str, Format] = {
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    **dict.fromkeys((".arrow", ".arrows", ".feather", ".ipc"), "arrow"),
    **dict.fromkeys((".xlsx", ".xlsm"), "xlsx"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
}
_WILDCARD = re.compile(r"[*?[]")
_JSON_START = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"([^"\\]|\\.)*"\s*:')


@dataclass(frozen=True)
class File:
    path: Path  # where the bytes are: the user's file, or a scratch copy
    label: str
    format: Format
    partitions: dict[str, str | None]  # from folders named key=value

    @property
    def pattern(self) -> str:
        """The path for DuckDB, which takes every path as a glob."""
        return glob.escape(str(self.path.absolute()))


@contextmanager
def reported(label: str) -> Iterator[None]:
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise Error(f"{label} is a damaged or cut-off gzip file ({error}); copy it again") from error
    except OSError as error:
        raise Error(f"cannot read {label}: {error.strerror or error}") from error


def existing(text: str) -> list[Path]:
    """The file of that name, or the data files in the folder of that name."""
    name = os.path.expanduser(text) if "\0" not in text else ""
    if os.path.isdir(name):
        return _in_folder(Path(name))
    return [Path(name)] if os.path.exists(name) else []


def matching(pattern: str) -> list[Path]:
    if not _WILDCARD.search(pattern) or "\0" in pattern:
        return []
    found: list[Path] = []
    for path in sorted(map(Path, glob.glob(os.path.expanduser(pattern), recursive=True))):
        # Spark leaves markers such as _SUCCESS among its files.
        if _suffix_format(path) or not path.name.startswith("_"):
            found += _in_folder(path) if path.is_dir() else [path]
    return list(dict.fromkeys(found))


def _in_folder(folder: Path) -> list[Path]:
    """The Parquet files at any depth; failing that, the other data files."""

    def refuse(error: OSError) -> None:
        raise Error(f"cannot read the folder {error.filename!r}: {error.strerror}")

    def visible(name: str) -> bool:
        return not name.startswith((".", "_", "~$")) or (name[0] == "_" and "=" in name)

    paths: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        folders[:] = filter(visible, folders)
        paths += (Path(parent, name) for name in names if visible(name))
    paths.sort(key=str)
    parquet = [path for path in paths if _suffix_format(path) == "parquet" or _is_bare_parquet(path)]
    return parquet or [path for path in paths if _suffix_format(path)]


def _is_bare_parquet(path: Path) -> bool:
    return not path.suffix and path.is_file() and _start(path, repr(str(path))).startswith(b"PAR1")


def _suffix_format(path: Path) -> Format | None:
    return _SUFFIXES.get(Path(path.name.lower().removesuffix(".gz")).suffix)


def _start(path: Path, label: str) -> bytes:
    with reported(label), path.open("rb") as stream:
        return stream.read(4096)


def scratch_file(run: Run) -> Path:
    """A file that lasts as long as the verb's scratch tables."""
    handle, name = tempfile.mkstemp(prefix="sqlfce_")
    os.close(handle)
    run.defer(lambda: os.unlink(name))
    return Path(name)


def _copy(run: Run, stream: IO[Any] | gzip.GzipFile) -> Path:
    path = scratch_file(run)
    with path.open("wb") as copy:
        shutil.copyfileobj(stream, copy)
    return path


def standard_input(run: Run) -> File:
    if not hasattr(sys.stdin, "buffer") or sys.stdin.isatty():
        raise Error("nothing is piped to standard input; pipe the data in, or name a file in place of '-'")
    with reported("standard input"):
        path = _copy(run, sys.stdin.buffer)
    return _identified(run, File(path, "standard input", "csv", {}), None)


def identify(run: Run, path: Path, given: str, names: Collection[str], null: Collection[str]) -> File:
    """Folders named key=value make columns if they lie below what the user gave, or are in `names`."""
    parts = Path(os.path.expanduser(given)).parts
    fixed = len(parts) if os.path.exists(Path(*parts)) else _before_wildcard(parts)
    partitions: dict[str, str | None] = {}
    for depth, folder in enumerate(path.parent.parts):
        key, equals, value = map(unquote, folder.partition("="))
        if key and equals and (depth >= fixed or folded(key) in names):
            partitions[key] = None if value == "__HIVE_DEFAULT_PARTITION__" or value in null else value
    file = File(path, repr(str(path)), "csv", partitions)
    # A pipe can be read only once, and DuckDB cannot be given every name that a file can have.
    if not path.is_file() or re.search(r"[\\\ud800-\udfff]", str(path.absolute())):
        with reported(file.label), path.open("rb") as stream:
            file = replace(file, path=_copy(run, stream))
    return _identified(run, file, _suffix_format(path))


def _before_wildcard(parts: Sequence[str]) -> int:
    return next((depth for depth, part in enumerate(parts) if _WILDCARD.search(part)), len(parts))


def _identified(run: Run, file: File, by_suffix: Format | None) -> File:
    start = _start(file.path, file.label)
    if start.startswith(b"\x1f\x8b"):
        with reported(file.label), gzip.open(file.path) as stream:
            file = replace(file, path=_copy(run, stream))
        start = _start(file.path, file.label)
    if not start:
        raise Error(f"{file.label} is empty; check the step that wrote it")
    by_content = next((kind for mark, kind in _SIGNATURES.items() if start.startswith(mark)), None)
    return replace(file, format=by_content or by_suffix or ("json" if _JSON_START.match(start) else "csv"))
