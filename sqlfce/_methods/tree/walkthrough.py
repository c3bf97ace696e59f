"""One row's way down the tree: how far it meets each condition, and what each rule then gives."""

from sqlfce._engines import constants
from sqlfce._methods.fitted import Fitted
from sqlfce._methods.tree.nodes import ROOT
from sqlfce._methods.tree.splits import FAN_OUT
from sqlfce._methods.walkthrough import OneRow
from sqlfce._results import Section
from sqlfce._sql import query, step


def sections(fitted: Fitted, row: OneRow) -> list[Section]:
    coded = zip(fitted.attributes, row.codes, strict=True)
    codes = [(a.id, a.unseen_code if code < 0 else code) for a, code in coded]
    given = constants(row.run.dialect, "row_codes", {"attribute_id": int, "code": int}, codes)
    matches = row.run.rows(query(given, step("tree/describe/matches"), **fitted.tables))
    strengths, depths, lines = {ROOT: 1.0}, {ROOT: 0}, []
    # In octal a node's number spells its path, so this order goes depth first.
    for node_id, condition, degree in sorted(matches, key=lambda match: oct(match[0])):
        if (parent := node_id // FAN_OUT) in strengths:
            strengths[node_id], depths[node_id] = strengths[parent] * degree, depths[parent] + 1
            lines.append(("· " * depths[parent] + condition, degree, strengths[node_id]))
    fired = [
        (
            c["rule_id"],
            c["rule"],
            c["strength"],
            c["class"],
            c["contribution"] / c["strength"],
            c["contribution"],
        )
        for c in sorted(row.contributions, key=lambda c: -c["contribution"])
    ]
    title = "The conditions that it meets. A strength is the product of the degrees on the way"
    return [
        *([Section(title, ("condition", "degree", "strength"), lines)] if lines else []),
        Section(
            "The rules that fired. Each gives a class its strength × the class's share of the leaf",
            ("rule_id", "rule", "strength", "class", "share", "contribution"),
            fired,
        ),
    ]
