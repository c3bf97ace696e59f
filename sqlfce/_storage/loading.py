"""Opens a stored model."""

from collections import defaultdict
from typing import Any

from sqlfce._encoding.attributes import Attribute
from sqlfce._encoding.planes import Layout
from sqlfce._encoding.profile import with_categories
from sqlfce._encoding.target import Class, Target
from sqlfce._engines import Run
from sqlfce._errors import Error, listing
from sqlfce._methods.fitted import ATTRIBUTE_COLUMNS, Fitted, Trial
from sqlfce._sql import Name, query, step
from sqlfce._storage import catalog
from sqlfce._storage.writing import SETTING_PREFIX


def load(run: Run, model: str, earlier: Fitted | None = None) -> Fitted:
    """The model as it is now; `earlier` is reused if it has not been replaced since."""
    present = catalog.names_in_schema(run)
    header = catalog.read_header(run, model, present)
    tables = {part: catalog.part_table(run, model, part) for part in catalog.parts_of(header)}
    if lost := [table.name for table in tables.values() if run.folded(table.name) not in present]:
        raise Error(
            f"model {model!r} has lost its table {listing(lost)}; train it again with --replace, or drop it"
        )
    if earlier is not None and earlier.build == header["build"]:
        return earlier

    def read(part: str, *columns: str) -> list[tuple[Any, ...]]:
        names = [Name(column) for column in columns]
        return run.rows(query(step("engine/all", table=tables[part], columns=names, order=names[:2])))

    edges = defaultdict(list)
    for attribute_id, _, edge in read("edges", "attribute_id", "bin", "lower_edge"):
        edges[attribute_id].append(edge)
    attributes = [
        Attribute(
            number, name, kind, value_type, missing, low, high, tuple(edges[number]), 0, (), weight, word, bit
        )
        for number, name, kind, value_type, missing, low, high, weight, word, bit in read(
            "attributes", *ATTRIBUTE_COLUMNS
        )
    ]
    classes = [Class(*row) for row in read("classes", "class_id", "label_text", "number_value", "row_count")]
    stated: dict[str, Any] = header
    return Fitted(
        method=header["method"],
        layout=Layout(with_categories(run, tables["categories"], attributes)),
        target=Target(header["target"], stated["target_family"], stated["target_value_type"], classes),
        row_count=int(header["rows"]),
        pattern_count=int(header["patterns"]),
        tables=tables,
        settings={
            k.removeprefix(SETTING_PREFIX): v
            for k, v in sorted(header.items())
            if k.startswith(SETTING_PREFIX)
        },
        trials=[
            Trial(*row[1:]) for row in read("trials", "trial", "setting", "choice", "accuracy", "chosen")
        ],
        skipped_rows=int(header["skipped_rows"]),
        id_column=header.get("id_column"),
        build=header["build"],
    )
