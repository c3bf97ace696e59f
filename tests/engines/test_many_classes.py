"""With many classes, memberships travel as lists; the answers are still the brute-force ones."""

import pytest

from tests.reference.classifier import Classifier
from tests.support import assert_as_reference, generated, table

TRAINING, QUERIES = generated(3, rows=200, queries=25, attributes=4, classes=40, missing=0)
QUERIES.append({"a0": "new", "a1": "9", "a2": None, "a3": "new", "class": "c0"})


@pytest.mark.parametrize("method", ["jddmd", "smd"])
def test_answers(site, duckdb_site, method):
    reference = Classifier(TRAINING, "class", 3, method)
    answers = [reference.classify(row) for row in QUERIES]
    assert len(answers[0].memberships) > 30 and answers[-1].tied
    assert method == "smd" or any(answer.tied for answer in answers[:-1])
    model = duckdb_site.db.train(table(TRAINING), "class", model="many", method=method, bins=3, replace=True)
    model.copy(site.db, to_model="many_copied", replace=True)
    assert_as_reference(site.db.model("many_copied").predict(table(QUERIES)), reference, QUERIES)
