from dataclasses import dataclass

import pytest

import sqlfce
from sqlfce._cli.main import run


@pytest.fixture
def db():
    with sqlfce.connect(threads=1) as database:
        yield database


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(tmp_path, monkeypatch, capfd):
    """Runs the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        capfd.readouterr()
        status = run([str(argument) for argument in arguments])
        return Outcome(status, *capfd.readouterr())

    return command
