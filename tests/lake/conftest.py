"""A real S3 server for the tests. In CI a missing one fails; elsewhere its tests are skipped."""

import os
import secrets
from contextlib import closing

import pytest

import sqlfce
from tests.engines.conftest import postgres, require  # noqa: F401
from tests.lake.places import Place, customers
from tests.lake.s3_server import Relay, start_s3, weed


@pytest.fixture(scope="session")
def s3():
    require(
        weed() is None
        and "SeaweedFS is not installed: micromamba create -p .venv/tools -c conda-forge seaweedfs"
    )
    with start_s3() as server:
        yield server


@pytest.fixture
def bucket(s3):
    """An empty folder on the server."""
    path = "lake/" + secrets.token_hex(4)
    return Place(s3.file_system(), path, "s3://" + path)


@pytest.fixture
def disk(tmp_path):
    from pyarrow.fs import LocalFileSystem

    return Place(LocalFileSystem(), str(tmp_path), str(tmp_path))


@pytest.fixture(params=["disk", "bucket"])
def place(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def relay(s3, monkeypatch):
    """sqlfce reaches the server through this, and the test itself does not."""
    with closing(Relay(s3)) as between:
        for name, value in s3.environment(between.port).items():
            monkeypatch.setitem(os.environ, name, value)
        yield between


@pytest.fixture(scope="session")
def database(tmp_path_factory):
    """A file with the model `model`, for commands."""
    path = tmp_path_factory.mktemp("lake") / "models.duckdb"
    with sqlfce.connect(path, threads=1) as db:
        db.train(customers(0, 300, labelled=True), "class", id="key", bins=3)
    return path


@pytest.fixture(scope="session")
def model():
    with sqlfce.connect(threads=1) as db:
        yield db.train(customers(0, 300, labelled=True), "class", id="key", bins=3)


@pytest.fixture
def scored(monkeypatch):
    """The input files that a folder's job has opened, by their paths below DATA."""
    from sqlfce._reading import staged

    opened, fetch = [], staged.fetched

    def noting(run, listing, request):
        opened.extend(file.relative for file in listing.files)
        return fetch(run, listing, request)

    monkeypatch.setattr(staged, "fetched", noting)
    return opened
