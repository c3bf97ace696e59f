"""A repeated call on a few rows reuses its plan, and gives what the first call gave."""

import duckdb
import pytest

import sqlfce
from sqlfce._methods import METHOD_NAMES
from tests.support import generated, table

TRAINING, QUERIES = generated(2)
PASSED = """
    'it''s [a, "b"] \\ ' || chr(0) AS text, 'NULL' AS word, '' AS empty, CAST(NULL AS DATE) AS absent, 0.1 + 0.2::DOUBLE AS sum,
    1.1::FLOAT AS single, 'nan'::DOUBLE AS nan, 1.10::DECIMAL(9, 2) AS price, 2 ** 62::BIGINT AS large, true AS flag,
    TIMESTAMP_NS '2024-01-31 10:00:00.123456789' AS moment, TIMESTAMPTZ '2024-01-31 10:00+03' AS instant,
    INTERVAL '1 month 2 days 3 seconds' AS span, 'b'::ENUM('a', 'b') AS level, TIME '09:30:00.5' AS clock"""


@pytest.fixture
def connection():
    with duckdb.connect(config={"threads": 1}) as connection:
        connection.register("queries", table(QUERIES))
        yield connection


def plans(connection):
    return connection.sql("SELECT count(*) FROM duckdb_prepared_statements()").fetchone()[0]


@pytest.mark.parametrize("method", METHOD_NAMES)
def test_rows_one_at_a_time_get_the_answers_of_the_whole(connection, method):
    with sqlfce.connect(connection) as db:
        model = db.train(table(TRAINING), "class", method=method)
        whole = model.predict(table(QUERIES))
        for first, count in [(0, 1), (1, 1), (2, 1), (3, 15), (0, 0), (5, 30)]:
            assert model.predict(table(QUERIES).slice(first, count)) == whole.slice(first, count)
        assert plans(connection) == 1
    assert plans(connection) == 0


@pytest.mark.parametrize(("passed", "planned"), [(PASSED, 1), ("[1, 2] AS nested", 0)])
def test_columns_pass_through_unchanged(connection, passed, planned):
    model = sqlfce.connect(connection).train(table(TRAINING), "class", bins=3)
    first, again = (model.predict(f"SELECT *, {passed} FROM queries LIMIT 2") for _ in range(2))
    assert first.schema == again.schema and str(first) == str(again)
    assert plans(connection) == planned


def test_a_new_model_gets_a_new_plan(connection):
    db, row = sqlfce.connect(connection), table(QUERIES[:1])
    for label in "abcdefghij":
        model = db.train(table([r | {"class": label} for r in TRAINING[:9]]), "class", bins=2, replace=True)
        assert [model.predict(row)["prediction"].to_pylist() for _ in range(2)] == [[label]] * 2
    assert plans(connection) == 8
