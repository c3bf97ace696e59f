"""One file, which is written whole or not at all."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from sqlfce._errors import Error
from sqlfce._lake.locations import InStore, Location, locate

PathLike = str | os.PathLike[str]


def checked_path(out: PathLike, replace: bool) -> Location:
    """Refuse, before any work, a file that cannot or may not be written."""
    file = locate(out)
    found = file.entry()
    if found and found.is_folder:
        raise Error(f"--out {file.label} is a folder; name a file")
    if isinstance(file, InStore):
        file.check_bucket()
    elif not (folder := Path(file.path).parent).is_dir():
        raise Error(f"cannot write {file.label}: there is no folder {str(folder)!r}; create it first")
    elif not os.access(folder, os.W_OK):
        raise Error(f"cannot write {file.label}: no permission to write in its folder; choose another --out")
    if found and not replace:
        raise Error(f"{file.label} exists; pass --replace to overwrite it")
    return file


def refuse_overwriting(file: Location, inputs: Sequence[Path | Location]) -> None:
    path = Path(file.path)
    on_disk = (
        [given for given in inputs if isinstance(given, Path)] if file.is_local and path.exists() else []
    )
    if file in inputs or any(given.exists() and path.samefile(given) for given in on_disk):
        raise Error(f"--out {file.label} is also the input; write to another file")


def whole_file(file: Location) -> AbstractContextManager[Path]:
    """Yields a local path to write, and puts the file in its place once it is complete."""
    return file.writing()
