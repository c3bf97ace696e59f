"""`kill -9` during a write leaves the old state or the new one."""

import multiprocessing
import signal
from contextlib import closing

import duckdb
import pytest

import sqlfce
from tests.engines.killing import MOMENTS, VERBS, run_until_killed
from tests.engines.traffic import GIVEN, rows, train

pytestmark = pytest.mark.xdist_group("postgres")

PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["tests.engines.killing"])


def opened(location):
    if location.endswith(".duckdb"):
        return closing(duckdb.connect(location))
    import psycopg

    return psycopg.connect(location, autocommit=True)


def start(location):
    with opened(location) as connection:
        db = sqlfce.connect(connection)
        if db.models().num_rows:
            db.drop("m")
        connection.execute(f"DROP TABLE IF EXISTS given; DROP TABLE IF EXISTS scores; {GIVEN}")
        train(db, 0, keep_versions=2).retrain(rows(1)).predict(rows(0).slice(0, 3), into="scores")


def state(location):
    selects = ("* FROM m_predict('given')", "* FROM sqlfce_m_members ORDER BY 1", "id FROM scores ORDER BY 1")
    with opened(location) as connection:
        model = sqlfce.connect(connection).model("m")
        found = [connection.execute(f"SELECT {select}").fetchall() for select in selects]
        return model.versions().drop_columns("trained_at"), model.predict("given"), found


@pytest.mark.parametrize("verb", VERBS)
@pytest.mark.parametrize("engine", ["duckdb", "postgres"])
def test_a_killed_write(request, tmp_path, engine, verb):
    location = str(tmp_path / "m.duckdb")
    if engine == "postgres":
        request.getfixturevalue("connection")
        location = request.getfixturevalue("postgres").url()
    start(location)
    old, states = state(location), []
    for moment in MOMENTS:
        process = PROCESSES.Process(target=run_until_killed, args=(location, verb, moment))
        process.start()
        process.join()
        assert process.exitcode == -signal.SIGKILL
        states.append(state(location))
    if states[-1] != old:
        start(location)
    with sqlfce.connect(location) as db:
        VERBS[verb](db.model("m"))
    new = state(location)
    assert states[:2] == [old, old]
    assert states[2] in (old, new)
    assert new != old
