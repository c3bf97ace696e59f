"""Spark with executors in processes of their own, in process and over Spark Connect."""

import socket

import pyarrow.parquet as pq
import pytest

import sqlfce
from tests.engines.conftest import require
from tests.engines.sites import BINS, QUERIES, TRAINING
from tests.engines.spark_server import LOOPBACK, QUICK_JVM, start_spark, why_no_spark
from tests.reference.classifier import Classifier
from tests.support import assert_as_reference, table

pytestmark = pytest.mark.xdist_group("spark")
REFERENCE = Classifier(TRAINING, "class", BINS)


@pytest.fixture(scope="module")
def cluster():
    """Two executors, with Spark's own planning: adaptive, compiled, and broadcasting what is small."""
    require(why_no_spark())
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        port = probe.getsockname()[1]
    settings = {
        "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
        "spark.connect.grpc.binding.address": LOOPBACK,
        "spark.connect.grpc.binding.port": port,
        "spark.driver.extraJavaOptions": QUICK_JVM,
        "spark.executor.extraJavaOptions": QUICK_JVM,
        "spark.scheduler.minRegisteredResourcesRatio": 1,
        "spark.scheduler.maxRegisteredResourcesWaitingTime": "120s",
        "spark.locality.wait": 0,
        "spark.sql.shuffle.partitions": 2,
    }
    with start_spark("local-cluster[2,1,1024]", settings, tiny=False) as session:
        yield session, f"sc://{LOOPBACK}:{port}"


@pytest.fixture(scope="module")
def model(cluster):
    spark, _ = cluster
    return sqlfce.connect(spark).train(spark.createDataFrame(table(TRAINING)), "class", bins=BINS)


def test_separate_executors(cluster, model, tmp_path):
    spark, _ = cluster
    pq.write_table(table(QUERIES[:5]), tmp_path / "1.parquet")
    pq.write_table(table(QUERIES[5:]), tmp_path / "2.parquet")
    assert_as_reference(model.predict(f"file://{tmp_path}", plan="index"), REFERENCE, QUERIES)
    assert spark.sparkContext._jsc.sc().getExecutorMemoryStatus().size() == 3  # with the driver


def test_spark_connect(cluster, model, cli, tmp_path):
    spark, url = cluster
    pq.write_table(table(QUERIES), tmp_path / "new.parquet")
    outcome = cli("predict", "new.parquet", "--db", url, "--plan", "literal", "--into", "answers")
    assert outcome.status == 0, outcome.err
    with sqlfce.connect(url) as db:
        assert db.models()["model"].to_pylist() == ["model"]
    outcome = cli("predict", "answers", "--db", url, "--into", "answers")
    assert (outcome.status, "--replace" in outcome.err) == (1, True)
    written = spark.table("answers").orderBy("_metadata.file_path", "_metadata.row_index")
    assert_as_reference(written.toArrow(), REFERENCE, QUERIES)
