import functools
import random
from fractions import Fraction
from itertools import combinations

import pytest

from sqlfce._rough import greedy, measure
from sqlfce._rough.lattice import Lattice
from tests.reference import rough as reference
from tests.support import table

BETAS = ["1", "0.6", "0.75"]


def crisp_rows(seed, rows=30, attributes=5):
    rng = random.Random(seed)
    pools = [rng.choice([["x", "y"], ["x", "y", None], [0, 1, 2], [True, False]]) for _ in range(attributes)]
    made = [{f"a{j}": rng.choice(pool) for j, pool in enumerate(pools)} for _ in range(rows)]
    rule = functools.cache(lambda *_: rng.choice("pqr"))
    noise = rng.choice([0, 0.1, 0.3])
    return [
        row | {"class": rng.choice("pqr") if rng.random() < noise else rule(row["a0"], row["a1"])}
        for row in made
    ]


def names_of(rows):
    return [name for name in rows[0] if name != "class"]


def assert_dependency(found, names, gamma_of):
    assert found.gamma == pytest.approx(float(gamma_of(names)), abs=1e-11)
    assert found.positive_rows == pytest.approx(found.gamma * found.rows)
    assert [a.name for a in found.attributes] == names
    for a in found.attributes:
        loss = gamma_of(names) - gamma_of([name for name in names if name != a.name])
        assert (a.gamma, a.significance) == pytest.approx((float(gamma_of([a.name])), float(loss)), abs=1e-11)


def assert_reducts(db, rows, gamma_of, **options):
    expected = reference.reducts(names_of(rows), gamma_of)
    every = db.reducts(table(rows), "class", all=True, **options)
    assert sorted(every.reducts) == sorted(map(sorted, expected))
    one = db.reducts(table(rows), "class", **options)
    assert len(one.reducts) == 1 and set(one.reducts[0]) in expected
    assert set(one.core) == set(every.core) == set.intersection(*expected)


@pytest.mark.parametrize("beta", BETAS)
@pytest.mark.parametrize("seed", range(4))
def test_crisp_verbs_equal_brute_force(db, seed, beta):
    rows = crisp_rows(seed)
    gamma_of = functools.partial(reference.gamma, rows, beta=Fraction(beta))
    assert_dependency(db.dependency(table(rows), "class", beta=float(beta)), names_of(rows), gamma_of)
    assert_reducts(db, rows, gamma_of, beta=float(beta))


@pytest.mark.parametrize("beta", BETAS)
@pytest.mark.parametrize("seed", range(3))
def test_regions_equal_brute_force(db, seed, beta):
    rows, chosen = crisp_rows(seed, rows=50), ["a0", "a2", "a3"]
    options = {"attributes": chosen, "beta": float(beta)}
    expected = [reference.approximations(rows, chosen, row, Fraction(beta)) for row in rows]
    found = db.regions(table(rows), "class", **options).to_pylist()
    for row, got, (lower, upper) in zip(rows, found, expected, strict=True):
        assert {name: got[name] for name in row} == row
        assert got["granule_size"] == len(reference.granule(rows, chosen, row))
        assert got["granule_size"] == sum(other["granule"] == got["granule"] for other in found)
        assert (got["region"], got["lower_class"]) == (("positive", *lower) if lower else ("boundary", None))
        assert got["upper_classes"] == (",".join(upper) or None)
    for got in db.regions(table(rows), "class", summary=True, **options).to_pylist():
        lower, upper = (sum(got["class"] in sides[side] for sides in expected) for side in (0, 1))
        assert (got["lower_rows"], got["upper_rows"], got["boundary_rows"]) == (lower, upper, upper - lower)


def fuzzy_case(seed):
    rng = random.Random(seed)
    centres = {f"a{j}": sorted(rng.sample([0, 0.4, 1, 1.5, 2], rng.choice([1, 2, 3, 3]))) for j in range(3)}
    rows = [
        {name: None if rng.random() < 0.05 else rng.randint(-2, 22) / 10 for name in centres}
        | {"a3": rng.choice("xy")}
        for _ in range(rng.choice([8, 20, 40]))
    ]
    rows = [
        row | {"class": rng.choice("pqr" if rng.random() < 0.2 else "pq"[(row["a0"] or 0) > 1])}
        for row in rows
    ]
    terms = {name: reference.triangular_terms([row[name] for row in rows], centres[name]) for name in centres}
    return rows, centres, terms | {"a3": reference.crisp_terms([row["a3"] for row in rows])}


@pytest.mark.parametrize("beta", ["1", "0.7"])
@pytest.mark.parametrize("seed", range(3))
def test_fuzzy_verbs_equal_brute_force(db, seed, beta):
    rows, centres, terms = fuzzy_case(seed)

    @functools.cache
    def gamma_of(*names):
        return reference.fuzzy_gamma(
            [terms[n] for n in names], [row["class"] for row in rows], Fraction(beta)
        )

    options = {"fuzzy": True, "terms": centres, "beta": float(beta)}
    assert_dependency(db.dependency(table(rows), "class", **options), names_of(rows), lambda s: gamma_of(*s))
    assert_reducts(db, rows, lambda s: gamma_of(*s), **options)


def test_learned_terms_are_the_ones_reported(db):
    rows, centres, terms = fuzzy_case(11)
    found = db.dependency(table(rows), "class", fuzzy=True)
    for a in found.attributes[: len(centres)]:
        assert len(a.terms) == 3
        terms[a.name] = reference.triangular_terms([row[a.name] for row in rows], a.terms)
    labels = [row["class"] for row in rows]
    assert_dependency(found, names_of(rows), lambda s: reference.fuzzy_gamma([terms[n] for n in s], labels))


@pytest.mark.parametrize("beta", ["1", "0.6"])
@pytest.mark.parametrize("seed", range(3))
def test_fuzzy_gamma_is_pawlaks_on_crisp_data(db, seed, beta):
    rng = random.Random(seed)
    rows = [
        {name: rng.choice([0, 1, 5, None]) for name in "abc"} | {"class": rng.choice("ppq")}
        for _ in range(40)
    ]
    found = db.dependency(table(rows), "class", fuzzy=True, numeric="a,b,c", beta=float(beta))
    assert [a.terms for a in found.attributes] == [[0, 1, 5]] * 3
    assert_dependency(found, list("abc"), functools.partial(reference.gamma, rows, beta=Fraction(beta)))


def test_gamma_never_falls_when_an_attribute_is_added_even_with_automatic_bins(db):
    rows, _, _ = fuzzy_case(0)
    names = names_of(rows)
    found = [
        db.dependency(table(rows), "class", attributes=names[:size]) for size in range(1, len(names) + 1)
    ]
    assert [f.gamma for f in found] == sorted(f.gamma for f in found)
    assert len({tuple(f.attributes[0].cuts) for f in found}) == 1


def test_the_order_of_rows_and_columns_does_not_matter(db):
    rows = crisp_rows(3, rows=25, attributes=12)
    turned = [dict(reversed(row.items())) for row in reversed(rows)]
    first, second = (db.reducts(table(data), "class").reducts[0] for data in (rows, turned))
    assert first == second[::-1]


def test_keys_of_several_words_and_small_batches(db, monkeypatch):
    monkeypatch.setattr(measure.Measure, "_groups_a_statement", 1000)
    rng = random.Random(0)
    base = {f"a{j:02}": "xyz"[j % 3] for j in range(40)}
    rows = [base | {rng.choice(list(base)): rng.choice("uv"), "class": rng.choice("pq")} for _ in range(40)]
    rows += [dict.fromkeys(base, value) | {"class": "p"} for value in "uv"]
    rows = [row | {"n": rng.randint(0, 4) / 4} for row in rows]
    gamma_of = functools.partial(reference.gamma, rows)
    assert_dependency(db.dependency(table(rows), "class", bins=5), names_of(rows), gamma_of)
    on_centres = db.dependency(table(rows), "class", fuzzy=True, terms="n=0,0.25,0.5,0.75,1")
    assert_dependency(on_centres, names_of(rows), gamma_of)


def parity_rows(seed, rows, relevant, attributes):
    rng = random.Random(seed)
    made = [{f"a{j:02}": rng.randrange(2) for j in range(attributes)} for _ in range(rows)]
    inputs = sorted(rng.sample(list(made[0]), relevant))
    return [row | {"class": sum(row[name] for name in inputs) % 2} for row in made], inputs


@pytest.mark.parametrize(
    ("rows", "relevant", "attributes"), [(200, 2, 4), (200, 2, 30), (200, 3, 24), (150, 4, 18), (900, 6, 10)]
)
def test_parity_is_found_among_irrelevant_attributes(db, rows, relevant, attributes):
    data, inputs = parity_rows(0, rows, relevant, attributes)
    assert db.reducts(table(data), "class").reducts == [inputs]


def test_parity_is_found_by_way_of_a_sample(db, monkeypatch):
    monkeypatch.setattr(greedy, "_LOOKAHEAD_WORK", 50_000)
    data, inputs = parity_rows(1, 1000, 2, 30)
    assert db.reducts(table(data), "class").reducts == [inputs]


def test_fuzzy_search_solves_xor(db):
    data, inputs = parity_rows(2, 100, 2, 6)
    assert db.reducts(table(data), "class", fuzzy=True, numeric=names_of(data)).reducts == [inputs]


@pytest.mark.parametrize("seed", range(4))
def test_the_lattice_search_finds_the_minimal_sets_and_skips_most(seed):
    rng = random.Random(seed)
    planted = {sum(1 << bit for bit in rng.sample(range(15), rng.randint(2, 9))) for _ in range(12)}
    asked = []

    def suffice(probes):
        asked.extend(probes)
        return [any(probe & p == p for p in planted) for probe in probes]

    redundant = {
        larger for pair in combinations(sorted(planted), 2) if pair[0] & (larger := pair[1]) == pair[0]
    }
    assert set(Lattice(15).minimal(suffice, is_monotone=True)) == planted - redundant
    assert len(set(asked)) == len(asked) < 2**15 / 8
