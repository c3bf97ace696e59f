"""The top of a tree, and its fuzzy terms, read from the model's tables."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlfce._encoding.attributes import Attribute
from sqlfce._engines import Run
from sqlfce._methods.fitted import Fitted
from sqlfce._sql import Name, query, step

_MOST_NODES = 150
_MOST_OPEN = 24
_MOST_TERM_SETS = 9


@dataclass
class Node:
    condition: str | None
    coverage: float  # its share of the training rows
    rule_id: int | None  # of a leaf
    masses: Counter[int] = field(default_factory=Counter)  # by class, in the leaves below
    rules: int = 0  # the leaves below
    children: list["Node"] = field(default_factory=list)
    hidden_rules: int = 0  # under children that are too light to draw
    is_open: bool = False

    @property
    def shares(self) -> list[tuple[int, float]]:
        """By class, the largest first."""
        total = self.masses.total()
        return sorted(((c, mass / total) for c, mass in self.masses.items()), key=lambda p: (-p[1], p[0]))


@dataclass(frozen=True)
class Terms:
    attribute: Attribute
    names: Sequence[str]
    centres: Sequence[float]
    is_tested: bool


@dataclass(frozen=True)
class Tree:
    root: Node
    terms: Sequence[Terms]  # those of the attributes that the tree relies on most
    more_terms: int


def tree_of(run: Run, fitted: Fitted) -> Tree | None:
    if fitted.method != "frct":
        return None

    def read(part: str, *columns: str) -> list[tuple[Any, ...]]:
        names = [Name(column) for column in columns]
        return run.rows(query(step("engine/all", table=fitted.tables[part], columns=names, order=names[:2])))

    rows = read("nodes", "node_id", "parent_id", "condition_text", "attribute_id", "mass", "gain")
    root = _drawn(
        rows, read("shares", "node_id", "class_id", "share"), dict(read("rules", "node_id", "rule_id"))
    )
    gains: dict[int, float] = defaultdict(float)
    for _, _, _, attribute_id, _, gain in rows:
        gains[attribute_id] += gain
    terms = defaultdict(list)
    for attribute_id, centre, name in read("terms", "attribute_id", "centre", "term"):
        terms[attribute_id].append((name, centre))
    graded = [
        Terms(a, [name for name, _ in terms[a.id]], [centre for _, centre in terms[a.id]], a.id in gains)
        for a in fitted.attributes
        if len(terms[a.id]) > 1
    ]
    graded.sort(key=lambda t: -gains.get(t.attribute.id, -1))
    return Tree(root, graded[:_MOST_TERM_SETS], len(graded[_MOST_TERM_SETS:]))


def _drawn(rows: Sequence[tuple[Any, ...]], shares: Sequence[tuple[Any, ...]], rules: dict[int, int]) -> Node:
    """The heaviest nodes. None outweighs its parent, so together they are the top of the tree."""
    parents = {node_id: parent_id for node_id, parent_id, *_ in rows}
    masses = {node_id: mass for node_id, _, _, _, mass, _ in rows if mass > 0}
    root_id = rows[0][0]
    nodes = {
        node_id: Node(condition, mass / masses[root_id], rules.get(node_id))
        for node_id, _, condition, _, mass, _ in rows
        if node_id in masses
    }
    for node_id, class_id, share in shares:
        if node_id in nodes:
            nodes[node_id].masses[class_id] = share * masses[node_id]
            nodes[node_id].rules = 1
    # A child's number is larger than its parent's.
    for node_id in sorted(nodes.keys() - {root_id}, reverse=True):
        nodes[parents[node_id]].masses.update(nodes[node_id].masses)
        nodes[parents[node_id]].rules += nodes[node_id].rules

    by_mass = sorted(nodes, key=lambda node_id: (-masses[node_id], node_id))
    shown = set(by_mass[:_MOST_NODES])
    for node_id in sorted(nodes.keys() - {root_id}):
        if node_id in shown:
            nodes[parents[node_id]].children.append(nodes[node_id])
        else:
            nodes[parents[node_id]].hidden_rules += nodes[node_id].rules
    visible = 1
    for node in map(nodes.__getitem__, by_mass):
        visible += len(node.children)
        node.is_open = visible <= _MOST_OPEN
    return nodes[root_id]
