"""Spark's column types, and Arrow's on their way in."""

import re
from typing import Any

import pyarrow
from pyarrow import compute, types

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


# Spark's TIME is missing or switched off, so a time of day is held as text whose column has this mark.
TIME_MARK = {"sqlfce_type": "time"}


def is_marked_time(field: Any) -> bool:
    return bool(field.dataType.typeName() == "string" and TIME_MARK.items() <= field.metadata.items())


def family_of(field: Any) -> Family:
    type_name = "time" if is_marked_time(field) else field.dataType.simpleString()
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
        return pyarrow.string()
    if types.is_interval(kind) or types.is_duration(kind):
        return pyarrow.duration("us")
    return kind


def for_spark(rows: "pyarrow.Table") -> "pyarrow.Table":
    return pyarrow.table([_converted(column) for column in rows.columns], names=rows.column_names)


def from_spark(frame: Any) -> "pyarrow.Table":
    rows = frame.toArrow()
    for place, field in enumerate(frame.schema.fields):
        if is_marked_time(field):
            moments = compute.binary_join_element_wise("1970-01-01", rows[place].cast(pyarrow.string()), " ")
            times = moments.cast(pyarrow.timestamp("us")).cast(pyarrow.time64("us"))
            rows = rows.set_column(place, field.name, times)
    return rows


def _converted(column: Any) -> Any:
    if types.is_interval(column.type):
        return _as_duration(column.combine_chunks())
    if types.is_time(column.type):
        # As DuckDB prints it, since a time may also be a category or a class.
        text = column.cast(pyarrow.time64("us"), safe=False).cast(pyarrow.string())
        return compute.replace_substring_regex(text, r"\.?0*$", "", max_replacements=1)
    return column.cast(held_as(column.type), safe=False)


def _as_duration(intervals: Any) -> Any:
    import numpy

    layout = numpy.dtype([("months", "<i4"), ("days", "<i4"), ("nanoseconds", "<i8")])
    parts = numpy.frombuffer(intervals.buffers()[1] or b"", layout, len(intervals), 16 * intervals.offset)
    days = parts["months"].astype("int64") * 30 + parts["days"]
    micros = days * 86_400_000_000 + parts["nanoseconds"] // 1000
    missing = intervals.is_null().to_numpy(zero_copy_only=False)
    return pyarrow.array(micros, pyarrow.duration("us"), mask=missing)
