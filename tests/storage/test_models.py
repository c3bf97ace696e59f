"""Stored models, and the caller's own objects and connection beside them."""

from concurrent.futures import ThreadPoolExecutor

import duckdb
import pyarrow as pa
import pytest

import sqlfce

DATA = pa.table({"x": ["p", "q"], "class": ["a", "b"]})
SWAPPED = pa.table({"y": [1], "x": ["p"], "class": ["z"]})


@pytest.fixture
def connection():
    with duckdb.connect() as own:
        yield own


def objects(connection):
    return connection.sql(
        "SELECT table_name FROM duckdb_tables() "
        "UNION ALL SELECT view_name FROM duckdb_views() WHERE NOT internal "
        "UNION ALL SELECT function_name FROM duckdb_functions() WHERE NOT internal ORDER BY 1"
    ).fetchall()


def test_several_models_outlive_their_data_and_drop_cleanly(connection):
    db = sqlfce.connect(connection)
    connection.execute("CREATE TABLE t AS SELECT 'p' AS x, 'a' AS class")
    for name in ("a", "a_model", 'Ünï "x"; --'):
        db.train("t", "class", model=name)
    connection.execute("DROP TABLE t")
    assert sorted(db.models()["model"].to_pylist()) == ["a", "a_model", 'Ünï "x"; --']
    db.drop("A")
    for name in ("a_model", 'Ünï "x"; --'):
        assert db.model(name).predict(DATA)["prediction"].to_pylist() == ["a", "a"]
        db.model(name).drop()
    assert objects(connection) == []


def test_replace_is_needed_and_an_open_model_follows_it(db):
    model = db.train(DATA, "class")
    model.predict(DATA)
    with pytest.raises(sqlfce.Error, match=r"(--replace|replace=)"):
        db.train(SWAPPED, "class")
    db.train(SWAPPED, "class", replace=True, method="smd")
    assert model.predict(SWAPPED)["prediction"].to_pylist() == ["z"]
    model.drop()
    with pytest.raises(sqlfce.Error, match="no model 'model'"):
        model.predict(DATA)


@pytest.mark.parametrize(
    "own",
    [
        "TABLE sqlfce_m_patterns AS SELECT 1",
        "VIEW SQLFCE_M_EDGES AS SELECT 1",
        "TABLE sqlfce_m_model AS SELECT 'a' AS setting, 'b' AS value",
        "MACRO m_predict(x) AS TABLE SELECT x",
        "MACRO m_explain(x) AS x",
    ],
)
def test_a_users_object_with_one_of_our_names_is_never_touched(connection, own):
    connection.execute("CREATE " + own)
    before, db = objects(connection), sqlfce.connect(connection)
    with pytest.raises(sqlfce.Error, match="sqlfce did not make"):
        db.train(DATA, "class", model="m", replace=True)
    with pytest.raises(sqlfce.Error, match="no model 'm'"):
        db.drop("m")
    assert objects(connection) == before


def test_drop_spares_what_the_user_made_later(connection):
    db = sqlfce.connect(connection)
    db.train(DATA, "class", model="m")
    connection.execute(
        "CREATE OR REPLACE MACRO m_predict(x) AS TABLE SELECT x; CREATE TABLE sqlfce_m_notes AS SELECT 1"
    )
    db.drop("m")
    assert objects(connection) == [("m_predict",), ("sqlfce_m_notes",)]


def test_a_newer_format_is_refused_and_kept(connection):
    db = sqlfce.connect(connection)
    db.train(DATA, "class")
    connection.execute("UPDATE sqlfce_model_model SET value = '99' WHERE setting = 'sqlfce_format'")
    for attempt in (db.model, db.drop, lambda: db.train(DATA, "class", replace=True)):
        with pytest.raises(sqlfce.Error, match=r"format version 99.*upgrade"):
            attempt()
    assert db.models()["format_version"].to_pylist() == [99]


def test_a_model_that_lost_a_table_is_refused_but_can_be_replaced(connection):
    db = sqlfce.connect(connection)
    model = db.train(DATA, "class")
    connection.execute("DROP TABLE sqlfce_model_postings")
    with pytest.raises(sqlfce.Error, match="lost its table 'sqlfce_model_postings'"):
        model.predict(DATA)
    assert db.train(DATA, "class", replace=True).predict(DATA).num_rows == 2


def test_a_failure_while_storing_keeps_the_old_model(db, monkeypatch):
    model = db.train(DATA, "class")
    execute = db._connection.execute
    monkeypatch.setattr(
        db._connection,
        "execute",
        lambda sql: execute("SELECT error('full')" if "CREATE MACRO" in sql else sql),
    )
    with pytest.raises(sqlfce.Error, match="full"):
        db.train(SWAPPED, "class", replace=True)
    assert model.predict(DATA)["prediction"].to_pylist() == ["a", "b"]


def test_the_callers_temporary_and_attached_tables_are_data(connection):
    connection.register("frame", DATA)
    connection.execute("ATTACH ':memory:' AS other; CREATE TABLE other.t AS FROM frame")
    assert sqlfce.connect(connection).train("frame", "class").evaluate("other.t").accuracy == 1


def test_the_callers_transaction_is_theirs(connection):
    connection.begin()
    with sqlfce.connect(connection) as db:
        db.train(DATA, "class").predict(DATA, into="scores")
    assert connection.sql("SELECT count(*) FROM scores").fetchall() == [(2,)]
    connection.rollback()
    assert objects(connection) == []


@pytest.mark.parametrize(
    "own",
    ["RESET memory_limit", "SET memory_limit = '3GB'; SET threads = 3; SET preserve_insertion_order = false"],
)
def test_the_callers_settings_are_as_they_were(connection, own):
    connection.execute(own)
    # The one left out is worked out from the memory limit, which DuckDB reports to one decimal only.
    listing = "SELECT name, value FROM duckdb_settings() WHERE name NOT LIKE 'write_buffer%'"
    before = connection.sql(listing).fetchall()
    with sqlfce.connect(connection, threads=1, memory_limit="500MB") as db:
        db.train(DATA, "class").predict(DATA)
    assert connection.sql(listing).fetchall() == before


def test_a_file_is_made_only_by_a_write_and_opens_in_older_versions(tmp_path):
    path = tmp_path / "it's.duckdb"
    with sqlfce.connect(path) as db, pytest.raises(sqlfce.Error):
        db.train(DATA, "nothing")
    assert list(tmp_path.iterdir()) == []
    with sqlfce.connect(path) as db:
        db.train(DATA, "class")
    with sqlfce.connect(path, read_only=True) as db:
        assert db.model().predict(DATA).num_rows == 2
        with pytest.raises(sqlfce.Error, match="read-only"):
            db.drop()
    with duckdb.connect(path) as bare:
        tags = bare.sql("SELECT tags FROM duckdb_databases() WHERE path IS NOT NULL").fetchall()[0][0]
    assert tags["storage_version"].startswith("v1.4")


def test_threads_may_share_a_model(db):
    model = db.train(DATA, "class")
    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(lambda x: model.predict(pa.table({"x": [x]}))["prediction"][0].as_py(), "pq" * 4)
    assert "".join(answers) == "ab" * 4


def test_a_closed_database_says_so():
    with sqlfce.connect() as db:
        model = db.train(DATA, "class")
    with pytest.raises(sqlfce.Error, match="closed"):
        model.predict(DATA)
