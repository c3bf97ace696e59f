"""Reasons are the same on every engine, from the verb and from plain SQL."""

import json

import pytest

import sqlfce
from sqlfce._methods import METHOD_NAMES
from tests.engines.sites import CLASSES, QUERIES, TRAINING, WORD, assert_same
from tests.engines.test_spark import run_in_sql, settings
from tests.support import table


@pytest.fixture(scope="module")
def models(site, duckdb_site):
    """Copied rather than trained, since Spark is slow to train."""

    def model(method):
        duckdb_site.model(method).copy(site.db, to_model="copied", replace=True)
        return site.db.model("copied")

    return model


@pytest.mark.parametrize("method", METHOD_NAMES)
def test_every_engine_gives_the_same_reasons(models, duckdb_site, method):
    def reasons(model):
        found = model.reasons(table(QUERIES[:-3]), keep=[WORD], top=2)
        assert found.num_rows == 2 * len(QUERIES[:-3])
        return found.drop_columns("value")  # engines print numbers differently

    assert_same(reasons(models(method)), reasons(duckdb_site.model(method)))


@pytest.mark.xdist_group("postgres")
@pytest.mark.parametrize("method", METHOD_NAMES)
def test_the_functions_of_postgres(postgres_site, method):
    site, rows = postgres_site, TRAINING[:6]
    model = site.model(method)
    model.predict(table(rows), into="asked", replace=True)
    expected = model.reasons(table(rows), top=2).drop_columns("value").to_pylist()
    listed = "row_number, class, rank, attribute, effect, reason"
    assert_same(site.rows(f"SELECT {listed} FROM {method}_reasons('asked', 2)"), expected)
    one = json.dumps(rows[0]).replace("'", "''")
    assert_same(site.rows(f"SELECT {listed} FROM {method}_reasons_row('{one}', top => 2)"), expected[:2])
    assert {row["class"] for row in expected} <= set(CLASSES)
    label = CLASSES[-1].replace("'", "''")
    named = model.reasons(table(rows), positive=CLASSES[-1]).drop_columns("value").to_pylist()
    assert_same(site.rows(f"SELECT {listed} FROM {method}_reasons('asked', positive => '{label}')"), named)
    with pytest.raises(Exception, match="positive names no class of the model: lost"):
        site.rows(f"SELECT * FROM {method}_reasons_row('{one}', positive => 'lost')")


@pytest.mark.xdist_group("spark")
def test_the_function_of_spark(spark, spark_site, duckdb_site):
    rows = table([row | {"key": n} for n, row in enumerate(TRAINING[:6])])
    duckdb_site.model("smd").copy(spark, to_schema="models", to_model="why", replace=True)
    spark.createDataFrame(rows).createOrReplaceTempView("asked")
    with settings(spark, variable_substitute="false"):
        run_in_sql(spark, """why_reasons('asked', 'said', 'key', top => 2, positive => "apple's")""")
    expected = duckdb_site.model("smd").reasons(rows, top=2, keep="key", positive="apple's")
    said = spark.table("said").orderBy("key", "rank").drop("value").toArrow()
    assert_same(said, expected.drop_columns(["row_number", "value"]))
    sqlfce.connect(spark, schema="models").drop("why")
