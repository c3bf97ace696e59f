"""Real processes that are killed, interrupted, starved or locked out. Nothing may be lost."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
import pytest

import sqlfce
from tests.support import COMMAND, command_environment, run_process

resource = pytest.importorskip("resource")

ROWS = 20_000
WRITES = {
    "train": ("train", "data.parquet", "--target", "class", "--bins", "3", "--replace"),
    "out": ("predict", "data.parquet", "--out", "scores.parquet", "--replace"),
    "into": ("predict", "data.parquet", "--into", "scores", "--replace"),
}
# Runs the command, and signals itself a moment into the given statement, so that a test hits the same
# phase on a fast or a slow machine.
SIGNALLED = """
import os, signal, sys, threading
from sqlfce._cli.main import run
from sqlfce._engines.duckdb.connection import DuckDBConnection
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits it ignored
number, statement, delay, *arguments = sys.argv[1:]
execute, timer = DuckDBConnection.execute, threading.Timer(float(delay), os.kill, (os.getpid(), int(number)))
def watched(self, sql):
    if sql.startswith(statement) and not timer.ident:
        timer.start()
        if not float(delay):
            timer.join()
    execute(self, sql)
DuckDBConnection.execute = watched
status = run(arguments)
timer.cancel()
sys.exit(status)
"""


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A folder with data, and a model, a table and a file that each hold 10 rows."""
    folder = tmp_path_factory.mktemp("faults")
    columns = "i % 997 AS a, i * 7 % 11 AS b, i % 5 AS c, md5(i::TEXT) AS note, i % 3 AS class"
    duckdb.sql(f"SELECT {columns} FROM range({ROWS}) t(i)").to_parquet(str(folder / "data.parquet"))
    few = pq.read_table(folder / "data.parquet").slice(0, 10)
    with sqlfce.connect(folder / "sqlfce.duckdb") as db:
        model = db.train(few, "class", bins=3)
        model.predict(few, into="scores")
        model.predict(few, out=folder / "scores.parquet")
    return folder


@pytest.fixture(autouse=True)
def in_a_copy(original, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(original, tmp_path, dirs_exist_ok=True))


def state():
    """The rows of the model, the file and the table; the model must score."""
    with duckdb.connect("sqlfce.duckdb", read_only=True) as connection:
        model = sqlfce.connect(connection).model()
        assert model.predict("SELECT * FROM 'data.parquet' LIMIT 3", plan="index").num_rows == 3
        members, scores = connection.sql(
            "SELECT (SELECT count(*) FROM sqlfce_model_members), count(*) FROM scores"
        ).fetchall()[0]
        assert members == model.describe().rows
    return {"train": members, "out": pq.read_table("scores.parquet").num_rows, "into": scores}


UNCHANGED = {"train": 10, "out": 10, "into": 10}


def signalled(number, statement, delay, *arguments):
    command = [sys.executable, "-c", SIGNALLED, str(int(number)), statement, str(delay), *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=command_environment(), timeout=90)


def assert_one_line(done, message):
    errors = [line for line in done.stderr.splitlines() if "warning" not in line]
    assert (done.returncode, len(errors)) == (1, 1) and message in errors[0], done.stderr


@pytest.mark.parametrize(
    ("write", "number", "statement", "delay"),
    [
        ("train", signal.SIGKILL, "CREATE TABLE", 0.02),
        ("train", signal.SIGKILL, "CREATE MACRO", 0),
        ("train", signal.SIGKILL, "DROP VIEW", 0),
        ("train", signal.SIGINT, "CREATE TABLE", 0.02),
        ("out", signal.SIGKILL, "COPY", 0.02),
        ("out", signal.SIGINT, "COPY", 0.02),
        ("into", signal.SIGKILL, "CREATE TABLE", 0),
        ("into", signal.SIGINT, "CREATE TABLE", 0.005),
    ],
)
def test_a_signal_leaves_the_old_or_the_whole_new(cli, write, number, statement, delay):
    done = signalled(number, statement, delay, *WRITES[write])
    assert done.returncode in ((-9,) if not delay else (0, -9) if number == signal.SIGKILL else (0, 130)), (
        done.stderr
    )
    assert "Traceback" not in done.stderr
    assert state() in (UNCHANGED, UNCHANGED | {write: ROWS})
    assert sorted(path.name for path in Path().glob("*.parquet")) == ["data.parquet", "scores.parquet"]
    assert cli(*WRITES[write]).status == 0 and state() == UNCHANGED | {write: ROWS}


def test_ctrl_c_stops_a_statement_that_would_run_for_hours():
    endless = "SELECT i AS a, 0 AS b, 0 AS c, '' AS note FROM range(1000000000000000) t(i) WHERE hash(i) = 1"
    done = signalled(signal.SIGINT, "CREATE TEMPORARY TABLE", 0.5, "predict", endless, "--out", "new.csv")
    assert (done.returncode, done.stderr.strip()) == (130, "sqlfce: error: interrupted")
    assert not Path("new.csv").exists()


@pytest.mark.parametrize("write", WRITES)
def test_a_full_disk(write):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    before = sorted(os.listdir())
    assert_one_line(run_process(*WRITES[write], preexec_fn=limit_file_size), "cannot write")
    assert state() == UNCHANGED
    assert [name for name in sorted(os.listdir()) if not name.endswith(".wal")] == before


def test_an_unwritable_folder():
    # Even the superuser cannot make a file in /proc.
    folder = Path("/proc") if os.geteuid() == 0 else Path("closed")
    folder.mkdir(mode=0o555, exist_ok=True)
    assert_one_line(run_process("predict", "data.parquet", "--out", folder / "a.csv"), "cannot write")


def test_too_little_memory():
    assert_one_line(run_process(*WRITES["train"], "--memory-limit", "2MB"), "--memory-limit")
    assert state() == UNCHANGED


def test_a_database_locked_by_another_process():
    with duckdb.connect("sqlfce.duckdb"):
        assert_one_line(run_process("predict", "data.parquet"), "locked by another process")
    assert state() == UNCHANGED


def test_several_processes_score_at_once():
    with sqlfce.connect("sqlfce.duckdb", read_only=True):
        commands = [[*COMMAND, "predict", "data.parquet", "--out", f"{n}.csv"] for n in range(3)]
        processes = [subprocess.Popen(command, env=command_environment()) for command in commands]
        assert [process.wait() for process in processes] == [0, 0, 0]
    outputs = {Path(f"{n}.csv").read_text() for n in range(3)}
    assert len(outputs) == 1 and outputs.pop().count("\n") == ROWS + 1
