"""Runs a writing verb in a process that is killed in the middle of its write."""

import os
import signal
import warnings

import sqlfce
from sqlfce._engines import Run
from tests.engines.traffic import rows

VERBS = {
    "retrain": lambda model: model.retrain(rows(0).slice(1)),
    "rollback": lambda model: model.rollback(),
    "add": lambda model: model.add(rows(0).set_column(0, "id", [list(range(10, 20))])),
    "forget": lambda model: model.forget(ids=[0, 1, 2]),
    "append": lambda model: model.predict(rows(0), into="scores", append=True, key="id"),
}
MOMENTS = ("after the first statement", "before the commit", "after the write")


def run_until_killed(location, verb, moment):
    def die(*_):
        os.kill(os.getpid(), signal.SIGKILL)

    def publish(run, *arguments):
        execute = run.connection.execute
        if moment == MOMENTS[0]:
            run.connection.execute = lambda sql: die(execute(sql))
        elif moment == MOMENTS[1]:
            run.guard(die)
        die(usual(run, *arguments))

    warnings.simplefilter("ignore")
    usual, Run.publish = Run.publish, publish
    VERBS[verb](sqlfce.connect(location).model("m"))
