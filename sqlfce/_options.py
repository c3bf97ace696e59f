"""The training options: as users give them, in Python or as the command's text, and checked."""

import csv
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, cast

from sqlfce._errors import UsageError, suggestion
from sqlfce._reading import ReadOptions

MOST_BINS = 1000
METHODS = ("jddmd", "smd", "learned", "frct", "auto")
PLANS = ("auto", "literal", "scan", "index")

Names = str | Sequence[str]
Points = str | Sequence[str] | Mapping[str, Sequence[float]]


class ColumnOptions(ReadOptions, total=False):
    bins: int | str | Mapping[str, int] | None
    categorical: Names | None
    numeric: Names | None
    ignore: Names | None
    cuts: Points | None
    terms: Points | None
    seed: int | None


class TrainOptions(ColumnOptions, total=False):
    method: str | None
    weights: str | Mapping[str, float] | None
    class_order: str | Sequence[object] | None
    reduct: bool
    criterion: str | None


@dataclass(frozen=True)
class Recipe:
    """How to train. Columns go by the names that the user typed."""

    method: str = "jddmd"
    bins: int | Literal["auto", "per-attribute"] = "auto"
    bins_of: Mapping[str, int] = field(default_factory=dict)
    cuts: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    terms: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    categorical: tuple[str, ...] = ()
    numeric: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    weights: Mapping[str, float] | Literal["learned"] | None = None
    class_order: tuple[object, ...] = ()
    reduct: bool = False
    criterion: str | None = None
    seed: int = 0


def check_keywords(options: Mapping[str, object], allowed: Any) -> None:
    for keyword in options:
        if keyword not in allowed.__optional_keys__:
            hint = suggestion(keyword, sorted(allowed.__optional_keys__))
            raise UsageError(f"there is no option {keyword!r}; {hint}")


def reading_options(options: Mapping[str, object]) -> ReadOptions:
    picked = {key: value for key, value in options.items() if key in ReadOptions.__optional_keys__}
    return cast(ReadOptions, picked)


def recipe_from(options: Mapping[str, Any]) -> Recipe:
    given = {key: value for key, value in options.items() if value is not None}
    bins, bins_of = _bins(given.get("bins", "auto"))
    class_order = given.get("class_order", ())
    return Recipe(
        method=one_of("--method", given.get("method", "jddmd"), METHODS),
        bins=bins,
        bins_of=bins_of,
        cuts=_points("--cuts", given.get("cuts", ())),
        terms=_points("--terms", given.get("terms", ())),
        categorical=names("--categorical", given.get("categorical")),
        numeric=names("--numeric", given.get("numeric")),
        ignore=names("--ignore", given.get("ignore")),
        weights=_weights(given.get("weights")),
        class_order=names("--class-order", class_order)
        if isinstance(class_order, str)
        else tuple(class_order),
        reduct=bool(given.get("reduct")),
        criterion=given.get("criterion"),
        seed=whole_number("--seed", given.get("seed", 0), 0, 2**31 - 1),
    )


def one_of(option: str, value: object, choices: Sequence[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise UsageError(f"{option} cannot be {value!r}; {suggestion(str(value), choices)}")
    return value


def whole_number(option: str, value: object, least: int, most: int = 2**62) -> int:
    try:
        number = int(str(value))
    except ValueError:
        number = least - 1
    if not least <= number <= most:
        upper = f"to {most:,}" if most < 2**62 else "up"
        raise UsageError(f"{option} takes a whole number from {least} {upper}, not {value!r}")
    return number


def names(option: str, given: Iterable[str] | None) -> tuple[str, ...]:
    """A list as it is, or text split at commas and quoted as in CSV."""
    if not isinstance(given, str):
        return () if given is None else tuple(map(str, given))
    try:
        rows = list(csv.reader([given], skipinitialspace=True, strict=True))
    except csv.Error as error:
        raise UsageError(
            f"{option} {given!r} is not a comma-separated list quoted as in CSV ({error})"
        ) from None
    return tuple(item.strip() for row in rows for item in row if item.strip())


def _split_at_equals(option: str, item: str) -> tuple[str, str]:
    column, _, value = item.rpartition("=")
    if not column:
        raise UsageError(f"{option} expects COLUMN=VALUE, not {item!r}")
    return column.strip(), value


def _pairs(option: str, given: object) -> dict[str, object]:
    if isinstance(given, Mapping):
        return {str(column): value for column, value in given.items()}
    items = [_split_at_equals(option, item) for item in names(option, str(given))]
    if len(dict(items)) < len(items):
        raise UsageError(f"{option} names a column twice")
    return dict(items)


def _number(option: str, value: object) -> float:
    try:
        number = float(str(value))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise UsageError(f"{option} takes finite numbers, not {value!r}")
    return number


def _bins(given: object) -> tuple[int | Literal["auto", "per-attribute"], dict[str, int]]:
    if isinstance(given, Mapping) or "=" in str(given):
        pairs = _pairs("--bins", given)
        return "auto", {column: whole_number("--bins", k, 1, MOST_BINS) for column, k in pairs.items()}
    if given == "auto":
        return "auto", {}
    if given == "per-attribute":
        return "per-attribute", {}
    if isinstance(given, str) and given[:1].isalpha():
        raise UsageError(f"--bins takes auto, per-attribute, a number, or COLUMN=NUMBER pairs, not {given!r}")
    return whole_number("--bins", given, 1, MOST_BINS), {}


def _weights(given: object) -> Mapping[str, float] | Literal["learned"] | None:
    if given is None:
        return None
    if given == "learned":
        return "learned"
    weights = {column: _number("--weights", weight) for column, weight in _pairs("--weights", given).items()}
    if not any(weights.values()) or min(weights.values()) < 0:
        raise UsageError("--weights must not be negative, and at least one must be above 0")
    return weights


def _points(option: str, given: Points) -> dict[str, tuple[float, ...]]:
    if not isinstance(given, Mapping):
        items = [_split_at_equals(option, item) for item in ([given] if isinstance(given, str) else given)]
        lists: Mapping[str, Iterable[object]] = {column: numbers.split(",") for column, numbers in items}
    else:
        lists = given
    points = {column: tuple(_number(option, x) for x in numbers) for column, numbers in lists.items()}
    for column, numbers in points.items():
        if not 0 < len(numbers) < MOST_BINS or list(numbers) != sorted(set(numbers)):
            raise UsageError(f"{option} for {column!r} takes 1 to {MOST_BINS - 1} numbers in ascending order")
    return points
