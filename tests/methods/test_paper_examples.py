"""The worked examples of the FCE-JDDMD paper, under its table numbers."""

import csv
from fractions import Fraction as F

import pytest

from tests.support import FIXTURES, table

PLANS = ("literal", "scan", "index")


def train(db, number, **options):
    return db.train(FIXTURES / f"table{number}.csv", "class", id="tid", **options)


def query(*values):
    return table([{f"a{j}": value for j, value in enumerate(values, 1)}])


def vector(model, q, **options):
    (row,) = model.predict(q, **options).to_pylist()
    return [value for key, value in row.items() if key.startswith("membership_")]


def relation(model, q, **options):
    cells = [F(c["t"], c["s"]) for c in model.explain(q, **options).to_pylist()]
    return list(zip(cells[::2], cells[1::2], strict=True))


def correlated(model, q, **options):
    return model.explain(q, part="evidence", **options)["training_row"].to_pylist()


def close(*values):
    return pytest.approx([float(value) for value in values], abs=1e-12)


def test_weighted_average_of_a_given_relation_matrix(db):
    # Ten rows agree with the query on each attribute alone, split among the classes as R says.
    tenths = [(8, 1, 1), (4, 1, 5), (7, 2, 1), (5, 3, 2)]
    rows = [
        {f"a{i + 1}": int(i == j) for i in range(4)} | {"class": label}
        for j, counts in enumerate(tenths)
        for label, count in enumerate(counts, 1)
        for _ in range(count)
    ]
    model = db.train(table(rows), "class", weights="a1=.2,a2=.3,a3=.3,a4=.2")
    for plan in PLANS:
        assert vector(model, query(1, 1, 1, 1), plan=plan) == close(0.59, 0.17, 0.24)


def test_static_membership_on_table_2(db):
    first_column = [r for r, _ in relation(train(db, 2, method="smd"), query(3, 2, 3, 3))]
    assert first_column == [F(3, 5), F(4, 7), F(3, 6), F(2, 7)]


def test_table_3_needs_the_joint_distribution(db):
    assert vector(train(db, 3, method="smd", model="smd"), query(1, 1)) == [0.5, 0.5]
    assert vector(train(db, 3), query(1, 1)) == [1, 0]


def test_the_jdcns_of_table_6(db):
    evidence = train(db, 2, method="smd").explain(query(3, 2, 3, 3), part="evidence").sort_by("training_row")
    assert evidence["jdcn"].to_pylist() == [0, 1, 1, 2, 1, 1, 1, 0, 0, 1, 2, 3, 1, 2, 1, 2, 3, 3]


@pytest.mark.parametrize("plan", PLANS)
def test_dynamic_membership_on_table_2(db, plan):
    model, q, half = train(db, 2), query(3, 2, 3, 3), F(1, 2)
    assert correlated(model, q, plan=plan) == [12, 17, 18]
    assert relation(model, q, plan=plan) == [(1, 0), (F(2, 3), F(1, 3)), (half, half), (half, half)]
    assert vector(model, q, plan=plan) == close(F(2, 3), F(1, 3))
    assert correlated(model, query(2, 1, 1, 2), plan=plan) == [1, 7, 9]
    assert vector(model, query(2, 1, 1, 2), plan=plan) == [0, 1]


def test_table_8_is_binned_as_table_9(db):
    parts = train(db, 8, bins=3).explain(FIXTURES / "table8.csv").to_pylist()
    with (FIXTURES / "table9.csv").open() as file:
        expected = {(int(row["tid"]), a): int(row[a]) for row in csv.DictReader(file) for a in ("a1", "a2")}
    assert {(part["row_number"], part["attribute"]): part["bin"] for part in parts} == expected


@pytest.mark.parametrize("plan", PLANS)
def test_continuous_rows_on_table_8(db, plan):
    model = train(db, 8, bins=3)
    assert correlated(model, query(5.1, 3.1), plan=plan) == [1, 2]
    assert vector(model, query(5.1, 3.1), plan=plan) == [1, 0]
    assert vector(model, query(6, 2.9), plan=plan) == close(F(13, 24), F(11, 24))


@pytest.mark.parametrize("k", range(2, 11))
def test_accuracy_for_each_k_on_table_13(db, k):
    with (FIXTURES / "table13.csv").open() as file:
        rows = [
            {"a1": float(r["a1"]), "a2": float(r["a2"]), "class": int(r["class"])}
            for r in csv.DictReader(file)
        ]
    model = db.train(table(rows[:10]), "class", bins=k)
    assert model.evaluate(table(rows[10:])).accuracy == (1 if k in (2, 4, 7, 9) else 0.5)
    if k in (5, 6):
        assert model.predict(table(rows[11:]))["tied"].to_pylist() == [True]
