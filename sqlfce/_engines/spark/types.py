"""Spark's column types, and Arrow's on their way in."""

import re
from typing import Any

import pyarrow
from pyarrow import types

from sqlfce._engines.columns import Family

_FAMILIES: dict[str, Family] = {
    r"(tiny|small|big)?int": "integer",
    r"double": "double",
    r"float": "float",
    r"decimal.*": "decimal",
    r"string.*|(var)?char.*|void": "text",
    r"boolean": "boolean",
    r"date": "date",
    r"timestamp.*": "timestamp",
    r"time.*|interval day to second": "time",
    r".*": "other",
}
_WIDER = {8: pyarrow.int16(), 16: pyarrow.int32(), 32: pyarrow.int64(), 64: pyarrow.decimal128(20)}


def family_of(type_name: str) -> Family:
    return next(family for form, family in _FAMILIES.items() if re.fullmatch(form, type_name, re.DOTALL))


def held_as(kind: Any) -> Any:
    """The nearest Arrow type that Spark has."""
    if types.is_dictionary(kind):
        return held_as(kind.value_type)
    if types.is_unsigned_integer(kind):
        return _WIDER[kind.bit_width]
    if types.is_null(kind) or types.is_large_string(kind) or types.is_string_view(kind):
        return pyarrow.string()
    if types.is_timestamp(kind):
        return pyarrow.timestamp("us", kind.tz and "UTC")
    if types.is_time(kind):
        return pyarrow.time64("ns")
    if types.is_interval(kind) or types.is_duration(kind):
        return pyarrow.duration("us")
    return kind


def for_spark(rows: "pyarrow.Table") -> "pyarrow.Table":
    return pyarrow.table([_converted(column) for column in rows.columns], names=rows.column_names)


def _converted(column: Any) -> Any:
    if types.is_interval(column.type):
        return _as_duration(column.combine_chunks())
    return column.cast(held_as(column.type), safe=False)


def _as_duration(intervals: Any) -> Any:
    import numpy

    layout = numpy.dtype([("months", "<i4"), ("days", "<i4"), ("nanoseconds", "<i8")])
    parts = numpy.frombuffer(intervals.buffers()[1] or b"", layout, len(intervals), 16 * intervals.offset)
    days = parts["months"].astype("int64") * 30 + parts["days"]
    micros = days * 86_400_000_000 + parts["nanoseconds"] // 1000
    missing = intervals.is_null().to_numpy(zero_copy_only=False)
    return pyarrow.array(micros, pyarrow.duration("us"), mask=missing)
