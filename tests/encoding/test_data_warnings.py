"""Training warns of likely slips, and of nothing else."""

import warnings

import pyarrow as pa
import pytest


def warnings_of(db, **columns):
    table = pa.table({"size": [n % 3 for n in range(20)], "class": ["yes", "yes", "no", "no"] * 5} | columns)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        db.train(table, "class", method="smd")
    return [str(warning.message) for warning in caught]


@pytest.mark.parametrize(
    ("values", "words"),
    [
        (["Male", "male"] * 10, "has both 'Male' and 'male'"),
        (["male", "male."] * 10, "has both"),
        (["caf\u00e9", "cafe\u0301"] * 10, "has both"),
        (["ab", "\uff41\uff42"] * 10, "has both"),
        (["x"] * 20, "the same in every row"),
        ([""] * 20, "missing in every row"),
        ([f"n{n}" for n in range(20)], "like an identifier"),
    ],
)
def test_a_slip_is_named(db, values, words):
    (message,) = warnings_of(db, odd=values)
    assert words in message and "'odd'" in message


def test_classes_that_look_alike(db):
    (message,) = warnings_of(db, **{"class": ["Yes", "yes"] * 10})
    assert "column 'class' has both" in message


def test_codes_and_signs_may_differ(db):
    assert warnings_of(db, code=["a", "A", "AB+", "AB-"] * 5) == []
