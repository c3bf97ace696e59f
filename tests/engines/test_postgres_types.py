"""PostgreSQL's own types, names and sessions."""

import pytest

import sqlfce
from tests.support import generated, table

psycopg = pytest.importorskip("psycopg")  # in CI, the conformance tests fail without it
pytestmark = pytest.mark.xdist_group("postgres")

ROWS, _ = generated(5, rows=40, attributes=3)
ANSWER = ["prediction", "jdcn", "n_missing", "n_unseen", "n_out_of_range"]


@pytest.mark.parametrize(
    ("value", "count"),
    [
        (
            "CASE WHEN n > 6 THEN INET '10.0.0.0' + n WHEN n > 1 THEN INET '::1' + n ELSE '10.1.0.0/16' END",
            12,
        ),
        ("INET '10.0.0.0' + n", 120),
        ("TIMETZ '01:00:00.5+05:30' + n * INTERVAL '90 minutes'", 12),
        (
            "CASE n WHEN 1 THEN '-infinity' WHEN 12 THEN 'infinity' ELSE DATE '0001-01-01' + (n - 7) * 9 END",
            12,
        ),
        ("TIMESTAMPTZ '1800-01-01 00:00Z' + n * INTERVAL '1000 years'", 12),
        ("CAST(n - 6.5 AS share)", 12),
    ],
)
def test_verbs_and_functions_read_a_type_alike(connection, value, count):
    connection.execute(f"""CREATE DOMAIN amount AS NUMERIC(6, 2); CREATE DOMAIN share AS amount;
        CREATE TABLE t AS SELECT {value} AS x, (n > {count // 2})::text AS class
        FROM generate_series(1, {count}) n""")
    model = sqlfce.connect(connection).train("t", "class", bins=2)
    scored = [tuple(row.values()) for row in model.predict("t", keep=[]).select(ANSWER).to_pylist()]
    assert [row[:4] for row in scored] == [(str(n >= count // 2).lower(), 1, 0, 0) for n in range(count)]
    for call in ("model_predict('t')", "t, model_predict_row(to_jsonb(t))"):
        assert connection.execute(f"SELECT {', '.join(ANSWER)} FROM {call}").fetchall() == scored


def test_an_at_sign_in_a_parameter_of_the_url(postgres, connection):
    with sqlfce.connect(postgres.url() + "?application_name=job@night"):
        assert connection.execute(
            "SELECT FROM pg_stat_activity WHERE application_name = 'job@night'"
        ).rowcount


@pytest.mark.parametrize("method", ["jddmd", "learned"])
def test_a_read_only_session_can_look_at_a_model(connection, method):
    model = sqlfce.connect(connection).train(table(ROWS), "class", method=method)
    expected = model.importance()
    connection.execute("SET default_transaction_read_only = on")
    assert sqlfce.connect(connection).model().importance() == expected


def test_a_schema_that_is_not_there_is_refused_before_the_data_is_read(connection):
    model = sqlfce.connect(connection).train(table(ROWS), "class", bins=2)
    with pytest.raises(sqlfce.Error, match="has no schema 'absent'"):
        model.predict("absent.csv", into="absent.scored")
