"""The profile of a large table taken where it lies: no copy, no row numbers, and a column at a time.

It suits a verb that reads the rows once or twice. The categories of a whole-number column with a narrow
range are presumed to be the whole range, which saves reading it; so no model is made from a survey.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from sqlfce._encoding.attributes import Attribute
from sqlfce._encoding.cells import Cell, cells_step
from sqlfce._encoding.profile import MOST_WHOLE_CATEGORIES, with_categories, with_few_values, with_ranges
from sqlfce._encoding.target import find_classes, is_plain_text
from sqlfce._encoding.training_set import TrainingSet
from sqlfce._engines import Run, constants
from sqlfce._reading import Source
from sqlfce._sql import Table, query, step

EXACT_INTEGERS = 2**53
_LEAST_ROWS = 100_000


@dataclass(frozen=True)
class QuickRows:
    """The training rows without their numbers."""

    rows: Table  # class_id; c<id> for the attributes that are `coded`, v<id> for the others
    coded: Collection[int] = ()


def is_worthwhile(run: Run, source: Source) -> bool:
    return run.dialect.reads_columns_apart and run.count(source.table) >= _LEAST_ROWS


def survey(
    run: Run,
    source: Source,
    numbered: Table,
    class_cell: Cell,
    cells: Mapping[int, Cell],
    attributes: Sequence[Attribute],
    undecided: Collection[int],
) -> tuple[TrainingSet, QuickRows]:
    tallying = step("survey/labels", wanted=class_cell, is_plain_text=is_plain_text(class_cell.column))
    labels = run.save(query(tallying, source=source.table))
    target, classes, skipped = find_classes(run, labels, class_cell, (), source.label, "survey/class_counts")
    row_count = sum(c.row_count for c in target.classes)
    rows = run.view(
        query(step("survey/unnumbered", table=source.table, wanted=class_cell, has_gaps=skipped > 0))
    )
    attributes = _with_ranges(run, rows, row_count, cells, attributes, undecided)
    presumed = {a.id: whole for a in attributes if (whole := _narrow_range(a, cells[a.id]))}
    attributes, categories, padded = _with_categories(run, rows, row_count, cells, attributes, presumed)

    labelled = step("profile/labelled", is_text=target.value_type == "text")
    every_cell = cells_step([class_cell, *cells.values()])
    training = run.view(query(every_cell, labelled, source=numbered, classes=classes))
    ready = {*presumed, *(a.id for a in attributes if a.categories and _is_bare_text(cells[a.id]))}
    coding = step(
        "survey/ready_codes",
        named="cells",
        class_cell=class_cell,
        cells=cells,
        attributes=attributes,
        ready=ready,
        padded=padded,
    )
    quick = QuickRows(run.view(query(coding, labelled, source=rows, classes=classes)), ready)
    return TrainingSet(training, row_count, attributes, categories, target, classes, skipped), quick


def _is_bare_text(cell: Cell) -> bool:
    return cell.value_type == "text" and is_plain_text(cell.column)


def _is_integer(cell: Cell) -> bool:
    return cell.column.family == "integer" and cell.value_type == "number"


def _narrow_range(attribute: Attribute, cell: Cell) -> range:
    low, high = attribute.minimum, attribute.maximum
    if attribute.is_numeric or not _is_integer(cell) or low is None or high is None:
        return range(0)
    is_narrow = high - low < MOST_WHOLE_CATEGORIES and max(-low, high) < EXACT_INTEGERS
    return range(int(low), int(high) + 1) if is_narrow else range(0)


def _with_ranges(
    run: Run,
    rows: Table,
    row_count: int,
    cells: Mapping[int, Cell],
    attributes: Sequence[Attribute],
    undecided: Collection[int],
) -> list[Attribute]:
    values = run.view(query(cells_step(list(cells.values())), source=rows))
    integers = [a for a in attributes if _is_integer(cells[a.id])]
    others = [a for a in attributes if not a.is_text and not _is_integer(cells[a.id])]
    measured = {a.id: a for a in with_ranges(run, values, others, undecided)[0]}
    if integers:
        ranging = step("survey/integer_ranges", cells=[cells[a.id] for a in integers])
        (figures,) = run.rows(query(ranging, source=rows))
        for place, attribute in enumerate(integers):
            filled, *ends = figures[3 * place : 3 * place + 3]
            low, high = (None if end is None else float(end) for end in ends)
            measured[attribute.id] = replace(
                attribute, missing_rows=row_count - filled, minimum=low, maximum=high
            )
        whole = [measured[a.id] for a in integers if a.id in undecided]
        for few in with_few_values(run, values, whole, row_count):
            measured[few] = replace(measured[few], kind="categorical")
    return [measured.get(a.id, a) for a in attributes]


def _with_categories(
    run: Run,
    rows: Table,
    row_count: int,
    cells: Mapping[int, Cell],
    attributes: Sequence[Attribute],
    presumed: Mapping[int, range],
) -> tuple[list[Attribute], Table, set[int]]:
    """The attributes, the `categories` table, and the attributes whose text needs trimming."""
    listed = [(i, float(value)) for i, values in presumed.items() for value in values]
    tallied = {a.id: cells[a.id] for a in attributes if not a.is_numeric and a.id not in presumed}
    plain_texts = {i for i, cell in tallied.items() if is_plain_text(cell.column)}
    tallying = query(
        constants(run.dialect, "presumed", {"attribute_id": int, "number_value": float}, listed),
        step("survey/tallies", cells=tallied, plain_texts=plain_texts),
        source=rows,
    )
    tallies = run.save(tallying)
    texts = run.rows(query(step("survey/filled_rows"), tallies=tallies))
    filled = {attribute_id: count for attribute_id, count, _ in texts}
    padded = {attribute_id for attribute_id, _, is_padded in texts if is_padded}
    categories = run.save(query(step("survey/categories"), tallies=tallies))
    counted = [
        replace(a, missing_rows=row_count - filled.get(a.id, 0)) if a.is_text else a for a in attributes
    ]
    return with_categories(run, categories, counted), categories, padded
