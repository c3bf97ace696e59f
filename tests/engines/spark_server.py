"""A throwaway Spark for the tests and benchmarks."""

import os
import shutil
import sys
import tempfile
from contextlib import contextmanager
from importlib.util import find_spec

LOOPBACK = "127.0.0.1"
QUICK_JVM = (
    "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=256m -Xmn700m -XX:MetaspaceSize=400m"
    " -XX:MaxJavaStackTraceDepth=40"
)
# On a few hundred rows the time goes into planning and compiling statements, not into running them.
FOR_TINY_DATA = {
    "spark.sql.shuffle.partitions": "1",
    "spark.default.parallelism": "1",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.autoBroadcastJoinThreshold": "-1",
    "spark.sql.maxSinglePartitionBytes": str(2**63 - 1),
    "spark.sql.ui.explainMode": "simple",
    "spark.sql.maxPlanStringLength": "100",
    "spark.sql.lightweightPlanChangeValidation": "false",
    "spark.broadcast.compress": "false",
    "spark.broadcast.checksum": "false",
    "spark.shuffle.compress": "false",
    "spark.shuffle.checksum.enabled": "false",
    "spark.driver.extraJavaOptions": QUICK_JVM,
}


def why_no_spark():
    """The reason that Spark cannot start here, or None."""
    if find_spec("pyspark") is None:
        return 'pyspark is not installed: pip install ".[spark]"'
    if not os.environ.get("JAVA_HOME") and shutil.which("java") is None:
        return "Spark needs Java 17 or later, and there is no `java` on the PATH"
    return None


@contextmanager
def start_spark(master="local[1]", settings=None, tiny=True):
    """A SparkSession on loopback, whose warehouse and JVM end with the block. One at a time in a process."""
    from pyspark import SparkContext
    from pyspark.sql import SparkSession

    os.environ["SPARK_LOCAL_IP"] = LOOPBACK
    os.environ["PYSPARK_PYTHON"] = sys.executable
    with tempfile.TemporaryDirectory(prefix="sqlfce-spark-") as folder:
        options = {
            "spark.driver.bindAddress": LOOPBACK,
            "spark.driver.host": LOOPBACK,
            "spark.driver.memory": "2g",
            "spark.local.dir": os.path.join(folder, "local"),
            "spark.sql.warehouse.dir": os.path.join(folder, "warehouse"),
            "spark.sql.catalogImplementation": "in-memory",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.log.level": "ERROR",
            **(FOR_TINY_DATA if tiny else {}),
            **(settings or {}),
        }
        # The JDBC catalog's database would log to the working folder.
        log = f" -Dderby.stream.error.file={folder}/derby.log"
        options["spark.driver.extraJavaOptions"] = options.get("spark.driver.extraJavaOptions", "") + log
        session = SparkSession.builder.master(master).appName("sqlfce").config(map=options).getOrCreate()
        try:
            yield session
        finally:
            gateway = SparkContext._gateway
            session.stop()
            # pyspark keeps its JVM until Python exits; this one ends when its standard input does.
            gateway.shutdown()
            gateway.proc.stdin.close()
            gateway.proc.wait(60)
            SparkContext._gateway = SparkContext._jvm = None
