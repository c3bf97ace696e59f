"""Warns of what is allowed in a training set but is probably a slip."""

import unicodedata
from collections.abc import Iterable

from sqlfce._encoding.training_set import TrainingSet
from sqlfce._errors import listing, warn

_ROWS_TO_JUDGE_UNIQUENESS = 20


def warn_about(training: TrainingSet) -> None:
    rows, target = training.row_count, training.target
    if training.skipped_rows:
        warn(f"skipped {training.skipped_rows:,} rows without a class in column {target.name!r}")
    if len(target.classes) == 1:
        warn(f"every row has the class {target.classes[0].text!r}, so every prediction will be that")
    empty = [a.name for a in training.attributes if a.missing_rows == rows]
    constant = [
        a.name
        for a in training.attributes
        if rows > 1
        and not a.missing_rows
        and (a.minimum == a.maximum if a.is_numeric else a.category_count == 1)
    ]
    unique = [a.name for a in training.attributes if a.category_count == rows >= _ROWS_TO_JUDGE_UNIQUENESS]
    if empty:
        warn(f"missing in every row, so of no help: {listing(empty)}; leave out with --ignore")
    if constant:
        warn(f"the same in every row, so of no help: {listing(constant)}; leave out with --ignore")
    if unique:
        warn(f"different in every row, like an identifier: {listing(unique)}; pass to --id or --ignore")
    columns = {a.name: map(str, a.categories) for a in training.attributes if a.is_text}
    for name, texts in (columns | {target.name: (c.text for c in target.classes)}).items():
        if pair := _look_alikes(texts):
            warn(f"column {name!r} has both {pair[0]!r} and {pair[1]!r}; spell them alike if they are one")


def _look_alikes(texts: Iterable[str]) -> tuple[str, str] | None:
    """Two that differ only in letter case, in how their letters are encoded, or by a closing full stop."""
    seen: dict[str, str] = {}
    for text in texts:
        plain = unicodedata.normalize("NFKC", text).casefold().removesuffix(".")
        # Codes such as a and A are often meant to differ.
        if len(plain) > 1 and (other := seen.setdefault(plain, text)) != text:
            return other, text
    return None
