"""Models stored by every release still open, whole, and give the answers that they gave then.

fixtures/models/format<N>.duckdb holds a model of each method, named after it and trained on the
penguins of 2007 and 2008; the table `penguins`; and the table `answers`, of what the models said.
These files are never written again: a new format adds a file.
"""

import shutil

import duckdb
import pyarrow as pa
import pytest

import sqlfce
from tests.reference.classifier import Classifier
from tests.support import FIXTURES, assert_as_reference

METHODS = ("jddmd", "smd", "learned", "frct")


@pytest.fixture(params=sorted((FIXTURES / "models").glob("*.duckdb")), ids=lambda path: path.stem)
def connection(request, tmp_path):
    copy = shutil.copy(request.param, tmp_path)
    with duckdb.connect(copy, read_only=True) as stored:
        yield stored


@pytest.mark.parametrize("method", METHODS)
def test_a_stored_model_answers_as_it_did(connection, method):
    model = sqlfce.connect(connection).model(method)
    columns = "id, prediction, membership, jdcn, support"
    recorded = connection.execute(
        f"SELECT {columns} FROM answers WHERE method = ? ORDER BY id", [method]
    ).fetchall()
    expected = [pytest.approx(row, abs=1e-12) for row in recorded]
    scored = model.predict("penguins", plan="index").select(columns.split(", "))
    assert [tuple(row.values()) for row in scored.to_pylist()] == expected
    assert connection.sql(f"SELECT {columns} FROM {method}_predict('penguins')").fetchall() == expected
    parts = model.explain("penguins", row=344).to_pylist()
    assert sum(p["contribution"] for p in parts if p["class"] == recorded[-1][1]) == pytest.approx(
        recorded[-1][2]
    )
    assert (model.describe().rows, model.importance().num_rows) == (224, 6)


def test_the_stored_index_finds_what_brute_force_finds(connection):
    known = pa.table(
        connection.sql("SELECT * EXCLUDE (id, year) FROM penguins WHERE year < 2009")
    ).to_pylist()
    scored = sqlfce.connect(connection).model("jddmd").predict("penguins", plan="index")
    assert_as_reference(scored, Classifier(known, "species", bins=7), scored.to_pylist())
