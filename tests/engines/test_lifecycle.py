"""Versions, changed rows and appended answers, on every engine."""

import pyarrow as pa
import pytest

import sqlfce
from tests.engines.sites import assert_same
from tests.engines.traffic import train
from tests.support import generated, table

GIVEN = pa.table({"id": [1, 2], "size": [1.0, 8.0], "kind": ["a", "c"]})
NEW = pa.table({"id": [77], "size": [8.0], "kind": ["c"], "class": ["no"]})


@pytest.mark.filterwarnings("error:.*a routine")
def test_a_models_life(site):
    def nightly(given):
        columns = ["id", "prediction", "n_unseen", "model_version"]
        model.predict(given, into="nightly", append=True, key="id", keep=["id"], with_version=True)
        return [
            tuple(row.values()) for row in site.rows(f"SELECT {', '.join(columns)} FROM nightly ORDER BY id")
        ]

    # Weights of 1 change no answer, and take each engine through the steps that weigh.
    model = train(site.db, 0, keep_versions=2, class_weight={"no": 1})
    assert nightly(GIVEN.slice(0, 1)) == [(1, "no", 0, 1)]
    model.add(NEW)
    assert nightly(GIVEN) == [(1, "no", 0, 1), (2, "no", 0, 2)]
    assert model.forget(ids=[77]).rows == 1
    assert nightly(GIVEN.set_column(0, "id", pa.array([2, 3])))[1:] == [(2, "no", 0, 2), (3, "yes", 1, 2)]
    assert model.rollback().versions().select(["version", "current", "rows"]).to_pydict() == {
        "version": [1, 2],
        "current": [True, False],
        "rows": [10, 10],
    }
    model.drop()
    with site.db._connection.run() as run:
        assert [name for name in run.routines() if name.startswith(("m_", "sqlfce_m_"))] == []
    site.execute("DROP TABLE nightly")


def test_rows_are_added_to_a_learned_model_and_its_index(site):
    rows, queries = generated(2, rows=90, queries=10, attributes=3, missing=0)
    with sqlfce.connect(threads=1) as laptop:
        home = laptop.train(table(rows[:70]), "class", model="grown", method="learned")
        home.copy(site.db)
        expected = home.add(table(rows[70:])).predict(table(queries), plan="literal")
    assert_same(site.db.model("grown").add(table(rows[70:])).predict(table(queries), plan="index"), expected)
