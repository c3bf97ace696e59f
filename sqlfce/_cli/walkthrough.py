"""`explain --row N` on a terminal: one answer, from the row's values to its memberships."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import sqlfce
from sqlfce._encoding.attributes import Attribute
from sqlfce._methods.fitted import Fitted
from sqlfce._options import names, reading_options, whole_number
from sqlfce._results import Section, shown
from sqlfce._scoring.one_row import OneRow, explain_row
from sqlfce._scoring.pipelines import DEFAULT_EVIDENCE

_Records = Sequence[Mapping[str, Any]]


def sections(model: sqlfce.Model, options: Mapping[str, Any]) -> list[Section]:
    row = whole_number("--row", options["row"], 1)
    most = whole_number("--max-evidence", options.get("max_evidence", DEFAULT_EVIDENCE), 1)
    with model._engine.verb():
        fitted, given = model._input(options["data"], reading_options(options))
        found = explain_row(model._engine, fitted, given, row, most)
    by_attribute = bool(found.contributions) and "attribute" in found.contributions[0]
    return [
        _values(row, fitted, found),
        *([_evidence(fitted, found.evidence)] if found.evidence else []),
        _relation(fitted, found) if by_attribute else _rules(found),
        _verdict(fitted, found),
    ]


def _place(attribute: Attribute, code: int) -> str:
    if attribute.is_numeric and code:
        return f"{code} of {len(attribute.edges) + 1}: {attribute.interval(code)}"
    return "missing" if code == 0 else "never seen in training" if code < 0 else ""


def _values(row: int, fitted: Fitted, found: OneRow) -> Section:
    rows = [
        (a.name, None if value is None else a.show(value), _place(a, code))
        for a, value, code in zip(fitted.attributes, found.values, found.codes, strict=True)
    ]
    return Section(f"Row {row:,}", ("attribute", "value", "bin"), rows)


def _evidence(fitted: Fitted, evidence: _Records) -> Section:
    count, support = len(fitted.attributes), evidence[0]["support"]
    rows = []
    for e in evidence:
        differing = names("differs_on", e["differs_on"])
        agreeing = [a.name for a in fitted.attributes if a.name not in differing]
        agrees = "all" if not differing else f"the other {len(agreeing)}" if len(agreeing) > 4 else agreeing
        rows.append((str(e["training_row"]), str(e["class"]), e["jdcn"], agrees, differing))
    extent = f"{support:,}" if support <= len(evidence) else f"the first {len(evidence)} of {support:,}"
    title = f"The training rows that decided ({extent}), compared on {count} attributes"
    return Section(title, ("training row", "class", "JDCN", "agrees on", "differs on"), rows)


def _relation(fitted: Fitted, found: OneRow) -> Section:
    """R where the method has one, otherwise the contributions; only of classes that got any."""
    has_relation = "s" in found.contributions[0]
    classes = list(dict.fromkeys(c["class"] for c in found.contributions if c["contribution"]))
    cells: dict[str, dict[object, object]] = defaultdict(dict)
    for c in found.contributions:
        ratio = f"{c['t']}/{c['s']}" if has_relation and c["s"] else "0"
        cells[c["attribute"]][c["class"]] = ratio if has_relation else c["contribution"]
    rows = [(a.name, a.weight, *(cells[a.name].get(label) for label in classes)) for a in fitted.attributes]
    title = "Weights W and relation matrix R = t/s" if has_relation else "What each attribute gave each class"
    return Section(title, ("attribute", "weight", *map(shown, classes)), rows)


def _rules(found: OneRow) -> Section:
    columns = [name for name in found.contributions[0] if name != "row_number"]
    strongest = sorted(found.contributions, key=lambda c: -c["contribution"])
    return Section("The rules that fired", columns, [[c[name] for name in columns] for c in strongest])


def _verdict(fitted: Fitted, found: OneRow) -> Section:
    decided = "prediction, tied: first in class order" if found.answer["tied"] else "prediction"
    rows = [
        (c.text, found.answer[f"m{c.id}"], decided if c.id == found.answer["winner"] else "")
        for c in fitted.target.classes
        if found.answer[f"m{c.id}"] or c.id == found.answer["winner"] or len(fitted.target.classes) <= 10
    ]
    return Section("Memberships B", ("class", "membership", ""), rows)
