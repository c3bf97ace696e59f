"""Which Parquet files Spark reads where they lie. The rest are read here and sent to it."""

import glob
import os
import re
from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.parquet

from sqlfce._engines.spark.session import setting
from sqlfce._engines.spark.types import held_as

_URL = re.compile(r"(?!https?:)[a-z][a-z0-9]+:/\S.*")


def read_in_place(session: Any, text: str, shares_disk: bool) -> Any:
    """A DataFrame of the files, or None."""
    reader = session.read
    if _URL.fullmatch(text) and not os.path.exists(text):
        paths, reader = [text], reader.option("mergeSchema", "true")
    elif shares_disk and (files := _local_files(text)) and _alike(files):
        paths = [_pattern(file) for file in files]
        if any("=" in str(file.parent) for file in files):
            if not os.path.isdir(folder := os.path.expanduser(text)) or "=" in os.path.abspath(folder):
                return None
            paths = [_pattern(Path(folder))]
    else:
        return None
    # A folder named zip=01234 holds text.
    with setting(session, "spark.sql.sources.partitionColumnTypeInference.enabled", "false"):
        frame = reader.parquet(*paths)
        frame.schema  # noqa: B018  Spark Connect resolves a plan only when asked.
    return frame


def _pattern(path: Path) -> str:
    return "file:" + re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", os.path.abspath(path))


def _local_files(text: str) -> list[Path]:
    """Empty unless every visible file is named as Parquet, by a path that Hadoop accepts."""
    name = os.path.expanduser(text) if "\0" not in text else ""
    if os.path.isdir(name):
        inside = (path.relative_to(name) for path in Path(name).rglob("*") if path.is_file())
        shown = [path for path in inside if not any(part[0] in "._" for part in path.parts)]
        if not all("=" in folder for path in shown for folder in path.parent.parts):
            shown = shown if all("=" not in str(path.parent) for path in shown) else []
        files = [Path(name, path) for path in shown]
    else:
        files = [Path(name)] if os.path.exists(name) else list(map(Path, glob.glob(name, recursive=True)))
    plain = (
        file.suffix == ".parquet" and file.name[0] not in "._" and ":" not in os.path.abspath(file)
        for file in files
    )
    return files if all(plain) else []


def _alike(files: list[Path]) -> bool:
    """Spark takes one file's columns for all, and fills a missing one with NULL without a word."""
    try:
        first, *others = (pyarrow.parquet.ParquetFile(file).schema.to_arrow_schema() for file in files)
    except (pyarrow.ArrowException, OSError):
        return False
    distinct = len({name.strip().casefold() for name in first.names}) == len(first.names)
    return distinct and all(map(_is_readable, first.types)) and all(first.equals(other) for other in others)


def _is_readable(kind: Any) -> bool:
    if pyarrow.types.is_timestamp(kind):
        return bool(kind.unit != "ns")
    foreign = pyarrow.types.is_time(kind) or pyarrow.types.is_fixed_size_binary(kind)
    foreign = foreign or pyarrow.types.is_float16(kind) or isinstance(kind, pyarrow.BaseExtensionType)
    return not foreign and (held_as(kind) == kind or not pyarrow.types.is_null(kind))
