"""The tree equals its brute-force definition, whatever the order of rows and columns."""

import math
import random

import pytest

import sqlfce
from tests.reference.tree import SCORES, Tree
from tests.support import generated, table


def curved(seed, rows):
    """Numbers with a curved boundary, a category, gaps, and some wrong labels."""
    rng = random.Random(seed)

    def row():
        x, y, kind = round(rng.gauss(0, 1), 1), round(rng.expovariate(0.1), 2), rng.choice("pqrs")
        label = "a" if x * x + y / 10 < 1 else "b" if kind in "pq" or x > 0.5 else "c"
        cells = {"x": x, "y": y, "kind": kind, "noise": rng.randrange(12) / 4}
        cells = {name: None if rng.random() < 0.04 else value for name, value in cells.items()}
        return cells | {"class": rng.choice("abc") if rng.random() < 0.08 else label}

    return [row() for _ in range(rows)]


def memberships(model, rows):
    scored = model.predict(table(rows)).to_pylist()
    return [[value for name, value in row.items() if name.startswith("membership_")] for row in scored]


def assert_as_reference(db, training, queries, **options):
    attributes = [{name: value for name, value in row.items() if name != "class"} for row in training]
    reference = Tree(attributes, [row["class"] for row in training], **options)
    model = db.train(
        table(training), target="class", method="frct", numeric=list(reference.numeric), **options
    )
    coverages = sorted(
        leaf["masses"].total() / reference.root["masses"].total() for leaf in reference.leaves()
    )
    assert len(coverages) > 2
    assert sorted(model.rules()["coverage"].to_pylist()) == pytest.approx(coverages, abs=1e-12)
    for got, row in zip(memberships(model, queries), queries, strict=True):
        assert got == pytest.approx(reference.memberships(row), abs=1e-12), row


@pytest.mark.parametrize("criterion", SCORES)
def test_each_criterion_on_numbers(db, criterion):
    strangers = [{"x": x, "y": -5.0, "kind": "new", "noise": None, "class": "a"} for x in (-9.0, 0.05, 9.0)]
    assert_as_reference(db, curved(1, 80), curved(2, 60) + strangers, criterion=criterion)


@pytest.mark.parametrize(("seed", "criterion"), list(enumerate(SCORES)))
def test_each_criterion_among_ties_and_duplicates(db, seed, criterion):
    assert_as_reference(db, *generated(seed, noise=0.5), criterion=criterion)


@pytest.mark.parametrize(
    "options",
    [
        {"terms": {"x": (-1.5, 0, 1.5), "y": (2, 20)}},
        {"terms": {"x": (-3, -2, -1, 0, 1, 2, 3)}, "criterion": "discernibility"},
        {"cuts": {"x": (-0.7, 0.5, 0.7), "y": (10,)}},
    ],
)
def test_the_users_terms_and_cuts(db, options):
    assert_as_reference(db, curved(3, 100), curved(4, 60), **options)


def test_a_leaf_costs_more_in_a_large_table(db):
    common = [{"a": "p", "class": "x"}, {"a": "q", "class": "y"}]

    def rule_count(copies):
        rows = common * copies + [{"a": "r", "class": "z"}]
        return len(db.train(table(rows), target="class", method="frct", replace=True).rules())

    assert (rule_count(4_000), rule_count(6_000)) == (3, 2)


def test_order_and_threads_do_not_matter(db):
    rows = [row | {"twin": row["x"], "also": row["kind"]} for row in curved(5, 120)]
    first = db.train(table(rows), target="class", method="frct")
    turned = [dict(reversed(row.items())) for row in random.Random(0).sample(rows, len(rows))]
    with sqlfce.connect(threads=2) as other:
        second = other.train(table(turned), target="class", method="frct")
        assert second.rules().equals(first.rules())
        assert memberships(second, rows) == memberships(first, rows)
    # Equal attributes tie everywhere, and the first by name takes the split.
    text = " ".join(first.rules()["rule"].to_pylist())
    assert "also is" in text
    assert "kind is" not in text


def test_statements_depend_on_the_depth_and_not_on_the_nodes(db):
    def statements(width):
        """Every class is a pattern of bits, so the tree is full and `width` levels deep."""
        rows = [{f"b{j}": str(n >> j & 1) for j in range(width)} | {"class": n} for n in range(2**width)] * 3
        sql = db.train(table(rows), target="class", method="frct", criterion="entropy", sql=True)
        return sql.count(";\n")

    two, three, six = map(statements, (2, 3, 6))
    assert six - three == 3 * (three - two) > 0


@pytest.mark.parametrize(
    "values",
    [
        [n * 1e306 for n in range(-20, 20)],
        [n * 5e-324 for n in range(40)],
        [1 + n * 2**-52 for n in range(40)],
        [1.7e18 + 1024 * n for n in range(40)],
        [-math.inf, *(n / 2 for n in range(38)), math.inf],
        [*(n / 2 for n in range(39)), 1e300],
    ],
    ids=["huge", "tiny", "adjacent", "far from zero", "infinite", "an outlier"],
)
def test_a_threshold_is_found_at_any_scale(db, values):
    data = table([{"x": x, "class": place >= 25} for place, x in enumerate(values)])
    assert db.train(data, target="class", method="frct").evaluate(data).accuracy == 1


@pytest.mark.parametrize("values", [[1.5] * 6, [1.5, None] * 3, [math.inf] * 6, ["same"] * 6])
def test_with_nothing_to_split_on_one_rule_remains(db, values):
    data = table([{"x": x, "class": label} for x, label in zip(values, "aaaabb", strict=True)])
    model = db.train(data, target="class", method="frct")
    assert model.rules()["rule"].to_pylist() == ["always a"]
    assert model.predict(data)["membership"].to_pylist() == pytest.approx([2 / 3] * 6)
    assert model.importance()["importance"].to_pylist() == [0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"criterion": "gamme"}, "did you mean 'gamma'"),
        ({"terms": "x=1"}, "2 to 7 centres"),
        ({"terms": "x=1,2,3,4,5,6,7,8"}, "2 to 7 centres"),
        ({"terms": "x=1,2", "cuts": "x=1"}, "one or the other"),
    ],
)
def test_bad_options_are_refused(db, options, message):
    with pytest.raises(sqlfce.Error, match=message):
        db.train(table(curved(0, 20)), target="class", method="frct", **options)


@pytest.mark.parametrize("options", [{}, {"terms": {"x": (1, 3, 5)}}])
def test_many_classes_with_no_majority(db, options):
    rng = random.Random(0)
    points = [(rng.uniform(0, 6), rng.uniform(0, 3)) for _ in range(90)]
    rows = [{"x": round(x, 1), "y": round(y, 1), "class": f"c{int(x + y / 2) % 6}"} for x, y in points]
    assert_as_reference(db, rows[:70], rows[70:], **options)
