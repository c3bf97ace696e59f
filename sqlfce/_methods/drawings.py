"""What a method can ask the report to draw of a model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlfce._encoding.attributes import Attribute


@dataclass
class TreeNode:
    condition: str | None
    coverage: float  # its share of the training rows
    rule_id: int | None  # of a leaf
    masses: Counter[int] = field(default_factory=Counter)  # by class, in the leaves below
    rules: int = 0  # the leaves below
    children: list["TreeNode"] = field(default_factory=list)


@dataclass(frozen=True)
class FuzzyTerms:
    attribute: Attribute
    names: Sequence[str]
    centres: Sequence[float]
    is_tested: bool


@dataclass(frozen=True)
class Drawings:
    tree: TreeNode | None = None
    terms: Sequence[FuzzyTerms] = ()  # those that the model relies on most come first
