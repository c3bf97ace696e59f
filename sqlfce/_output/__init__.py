"""Where a verb's rows go: to the caller, a table, a file or a folder, on a disk or an object store."""

from sqlfce._output.destination import FORMULA_TRIGGERS, Destination, checked_table, destination, write_rows
from sqlfce._output.files import PathLike, checked_path, refuse_overwriting, whole_file
from sqlfce._output.jobs import Job

__all__ = [
    "FORMULA_TRIGGERS",
    "Destination",
    "Job",
    "PathLike",
    "checked_path",
    "checked_table",
    "destination",
    "refuse_overwriting",
    "whole_file",
    "write_rows",
]
