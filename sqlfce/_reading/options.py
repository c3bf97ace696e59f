"""The reading options, which every verb that takes data accepts."""

from collections.abc import Sequence
from typing import TypedDict


class ReadOptions(TypedDict, total=False):
    delimiter: str | None
    decimal: str | None
    encoding: str | None
    skip: int | None
    no_header: bool
    null: str | Sequence[str] | None
    date_format: str | None
    sheet: str | int | None
