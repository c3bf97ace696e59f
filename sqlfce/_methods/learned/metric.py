"""The few learned numbers that scoring writes into its SQL. All else is read from the model's tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlfce._sql import Sql

VOTERS = 32  # training rows, and those tied with the last
_REACH = 5000  # strength; a row this far behind the nearest would get under 1% of its vote
_SETTINGS = ("decay", "signature words", "sketch words")
_MISMATCHES = "mismatches outside the signature"


@dataclass(frozen=True)
class Metric:
    decay: int  # the strength that a point of distance costs
    signature_words: int
    sketch_words: int
    mismatches: Sequence[int]  # the points of each attribute whose codes are compared as they are

    @classmethod
    def of(cls, settings: Mapping[str, str]) -> "Metric":
        decay, signature, sketch = (int(settings[name]) for name in _SETTINGS)
        return cls(decay, signature, sketch, [*map(int, settings.get(_MISMATCHES, "").split())])

    @property
    def settings(self) -> dict[str, str]:
        figures = map(str, (self.decay, self.signature_words, self.sketch_words))
        mismatches = {_MISMATCHES: " ".join(map(str, self.mismatches))} if self.mismatches else {}
        return dict(zip(_SETTINGS, figures, strict=True)) | mismatches

    @property
    def words(self) -> dict[str, Any]:
        """The columns that stand for a row in the search."""
        signature = [Sql(f"e{k}") for k in range(self.signature_words)]
        compared = {Sql(f"k{k}"): points for k, points in enumerate(self.mismatches)}
        return {
            "signature": signature,
            "compared": compared,
            "carried": [*signature, *compared],
            "sketch": [Sql(f"s{k}") for k in range(self.sketch_words)],
        }


def reach(decay: int) -> int:
    """How many points beyond the nearest row a voter may be."""
    return _REACH // decay


def codes_of(attributes: Sequence[int]) -> dict[str, Any]:
    """What a step needs to turn the attributes' code columns into rows."""
    return {"attributes": [*attributes], "columns": [Sql(f"c{j}") for j in attributes]}
