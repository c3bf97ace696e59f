import pytest

import sqlfce
from tests.engines.conftest import postgres  # noqa: F401
from tests.support import METHODS, generated, table


@pytest.mark.parametrize("method", METHODS)
def test_the_page_is_that_of_duckdb(postgres, db, written, method):  # noqa: F811
    training, rows = map(table, generated(2, rows=80, queries=30, attributes=4))
    model = db.train(training, "class", model=method, method=method, bins=3)
    with sqlfce.connect(postgres.url()) as server:
        model.copy(server)
        assert written(server.model(method), rows).read_bytes() == written(model, rows).read_bytes()
