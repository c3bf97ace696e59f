from dataclasses import dataclass

import pytest

import sqlfce
from sqlfce._engines import open_connection
from sqlfce._reading import open_source
from sqlfce._sql import Name, query, step


@dataclass
class Opened:
    types: dict
    rows: list

    def __getitem__(self, name):
        return [row[list(self.types).index(name)] for row in self.rows]


@pytest.fixture(scope="session")
def shared_engine():
    engine = open_connection(threads=1)
    yield engine
    engine.close()


@pytest.fixture
def read(shared_engine, tmp_path, monkeypatch):
    """Opens data as training does, or as scoring does if `expect` is given. Bytes become a file."""
    monkeypatch.chdir(tmp_path)

    def read(
        data, *, name="data.csv", engine=shared_engine, expect=None, categorical=(), unused=(), **options
    ):
        if isinstance(data, bytes):
            (tmp_path / name).write_bytes(data)
            data = name
        unused = None if expect and not categorical else unused
        with engine.run() as run:
            source = open_source(run, data, options, expect=expect, categorical=categorical, unused=unused)
            names = [Name(column.name) for column in source.columns]
            rows = run.rows(query(step("engine/all", table=source.table, columns=names)))
            return Opened({column.name: column.type for column in source.columns}, rows)

    return read


@pytest.fixture
def refusal(read):
    """The one line with which `read` refuses."""

    def refusal(data, **arguments):
        with pytest.raises(sqlfce.Error) as caught:
            read(data, **arguments)
        assert "\n" not in str(caught.value)
        return str(caught.value)

    return refusal
