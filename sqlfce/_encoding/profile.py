"""What the training rows say about each attribute: its kind, range and categories."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from sqlfce._encoding.attributes import Attribute
from sqlfce._engines import Run
from sqlfce._sql import Table, query, step

MOST_WHOLE_CATEGORIES = 10
_MOST_CATEGORIES_IN_SQL = 100
_ATTRIBUTES_A_STATEMENT = 250  # PostgreSQL selects at most 1,664 columns
_GLANCE_ROWS = 2000


def with_ranges(
    run: Run, training: Table, attributes: Sequence[Attribute], undecided: Collection[int] = ()
) -> tuple[list[Attribute], int]:
    """The attributes with ranges and missing rows, and the number of rows.

    An undecided attribute becomes categorical if it holds only a few whole numbers.
    """
    measured, whole, row_count = [], [], 0
    for start in range(0, len(attributes), _ATTRIBUTES_A_STATEMENT):
        group = attributes[start : start + _ATTRIBUTES_A_STATEMENT]
        ((row_count, *figures),) = run.rows(
            query(step("profile/ranges", attributes=group), training=training)
        )
        for place, attribute in enumerate(group):
            filled, minimum, maximum, has_fractions = figures[4 * place : 4 * place + 4]
            measured.append(
                replace(attribute, missing_rows=row_count - filled, minimum=minimum, maximum=maximum)
            )
            if attribute.id in undecided and not has_fractions:
                whole.append(measured[-1])
    few = with_few_values(run, training, whole, row_count)
    return [replace(a, kind="categorical") if a.id in few else a for a in measured], row_count


def with_few_values(run: Run, training: Table, whole: list[Attribute], row_count: int) -> set[int]:
    narrow = {a.id for a in whole if (a.maximum or 0) - (a.minimum or 0) < MOST_WHOLE_CATEGORIES}
    unsure = [a for a in whole if a.id not in narrow]
    # A glance at the first rows settles most columns without counting through the table.
    for limit in (_GLANCE_ROWS, None) if row_count > _GLANCE_ROWS else (None,):
        if unsure:
            counting = step("profile/distinct_counts", attributes=unsure, limit=limit)
            counts = dict(run.rows(query(counting, training=training)))
            unsure = [a for a in unsure if counts[a.id] <= MOST_WHOLE_CATEGORIES]
    return narrow | {a.id for a in unsure}


def find_categories(run: Run, training: Table, attributes: Sequence[Attribute]) -> Table:
    categorical = [a for a in attributes if not a.is_numeric]
    texts, numbers = [a for a in categorical if a.is_text], [a for a in categorical if not a.is_text]
    return run.save(query(step("profile/categories", texts=texts, numbers=numbers), training=training))


def with_categories(run: Run, categories: Table, attributes: Sequence[Attribute]) -> list[Attribute]:
    if all(a.is_numeric for a in attributes):
        return list(attributes)
    counts: dict[int, int] = {}
    values: dict[int, list[str | float]] = {a.id: [] for a in attributes}
    listing = query(step("profile/short_categories", most=_MOST_CATEGORIES_IN_SQL), categories=categories)
    for attribute_id, count, text, number in run.rows(listing):
        counts[attribute_id] = count
        if count <= _MOST_CATEGORIES_IN_SQL:
            values[attribute_id].append(number if text is None else text)
    return [
        replace(a, category_count=counts.get(a.id, 0), categories=tuple(values[a.id])) for a in attributes
    ]
