"""Seeded fuzzing of what the reading layer parses itself. SQLFCE_FUZZ_ROUNDS multiplies the effort."""

import csv
import io
import os
import random
import warnings
from datetime import datetime, timedelta

import pytest

import sqlfce
from sqlfce._reading import conversion, delimited
from sqlfce._reading.delimited import records

ROUNDS = int(os.environ.get("SQLFCE_FUZZ_ROUNDS", "1"))
PIECES = ["a", "b", "1", "é", " ", '"', ",", ";", "\n", "\r", "\r\n", "\t", "\\", "'", "#"]


def outcome(read, content, **arguments):
    """What reading gives, or its refusal. Any other exception fails the test."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return read(content, **arguments).rows
        except sqlfce.Error as error:
            # An engine's own words would mean that the cause was not found.
            assert "Error" not in str(error) and "\n" not in str(error), content
            return str(error)


def trimmed(rows):
    return rows if isinstance(rows, str) else [[(cell or "").strip() for cell in row] for row in rows]


def written(rng, width, delimiter):
    rows = [["x" + "".join(rng.choices(PIECES, k=rng.randrange(4))) for _ in range(width)] for _ in range(4)]
    text = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)
    return rows, text.getvalue()


def test_records_undo_the_csv_module():
    rng = random.Random(0)
    for _ in range(2000 * ROUNDS):
        delimiter = rng.choice(",;\t|")
        rows, text = written(rng, rng.randint(1, 4), delimiter)
        found = records(enumerate(io.StringIO(text, newline=""), 1), delimiter)
        assert [record.cells for record in found] == rows


def test_written_rows_come_back(read):
    rng = random.Random(1)
    for _ in range(12 * ROUNDS):
        delimiter, names = rng.choice(",;\t|"), ["p", "q", "r"][: rng.randint(2, 3)]
        rows, text = written(rng, len(names), delimiter)
        content = (delimiter.join(names) + rng.choice(["\n", "\r\n"]) + text).encode()
        assert read(content, expect=dict.fromkeys(names, "text")).rows == list(map(tuple, rows)), content


def test_duckdb_and_the_careful_reader_agree(read, monkeypatch):
    """Whatever DuckDB accepts, it splits as `records` does. The noise lies below the head."""
    rng = random.Random(2)
    monkeypatch.setattr(delimited, "HEAD_LINES", 3)
    for _ in range(20 * ROUNDS):
        end = rng.choice(["\n", "\r\n"])
        cells = [
            "".join(rng.choices([*PIECES, '"', '"', " ", "a", "a"], k=rng.randrange(5))) for _ in range(2)
        ]
        content = end.join(
            ["p,q", "1,2", "1,2", ",".join(cells), rng.choice(["", "3,4", "3,4" + end])]
        ).encode()
        quick = trimmed(outcome(read, content, expect={"p": "text", "q": "text"}))
        with monkeypatch.context() as patch:
            patch.setattr(delimited, "_is_tidy", lambda *_: False)
            assert trimmed(outcome(read, content, expect={"p": "text", "q": "text"})) == quick, content


def test_any_title_is_skipped(read):
    rng = random.Random(6)
    for _ in range(12 * ROUNDS):
        end, mark = rng.choice(["\n", "\r\n", "\r"]), rng.choice(["", "\ufeff"])
        title = "".join(
            rng.choices([piece for piece in PIECES if piece != '"'] + [end] * 4, k=rng.randrange(8))
        )
        content = mark + title + end.join([" ", "p,q,r", "1,2,3", "4,5,6", ""])
        assert read(content.encode(), expect={"q": "number"}).rows == [(1, 2, 3), (4, 5, 6)], content


@pytest.mark.parametrize("name", ["d.csv", "d.jsonl"])
def test_damaged_files_are_read_or_refused(read, name):
    rng = random.Random(3)
    clean = {
        "d.csv": b'Title\nx,day,class\n1.5,2024-01-31,"a, b"\n2,2024-02-01,c\n',
        "d.jsonl": b'{"x": 1.5, "class": "a"}\n{"x": 2, "class": "c"}\n',
    }[name]
    read_some = False
    for _ in range(12 * ROUNDS):
        content = bytearray(clean)
        for _ in range(rng.choice([0, 1, 1, 1, 2, 3])):
            at = rng.randrange(len(content))
            content[at : at + rng.randrange(4)] = rng.choice(
                [*(piece.encode() for piece in PIECES), b"", b"\0", b"\xff", b"[", b"}"]
            )
        read_some |= not isinstance(outcome(read, bytes(content), name=name, categorical=("class",)), str)
    assert read_some


COLUMNS = {
    "whole": lambda rng: str(rng.randrange(-50, 5000)),
    "decimal": lambda rng: str(rng.randrange(1, 999) / 4),
    "three decimals": lambda rng: f"{rng.randrange(1, 9)}.{rng.randrange(100, 999)}",
    "boolean": lambda rng: rng.choice(["true", "false"]),
    "date": lambda rng: f"2024-01-{rng.randrange(10, 30)}",
    "moment": lambda rng: f"2024-01-10 10:{rng.randrange(10, 60)}:00",
    "time": lambda rng: f"10:{rng.randrange(10, 60)}:00",
    "word": lambda rng: rng.choice(["a", "b"]),
    "empty": lambda rng: "",
}
ODD_CELLS = [
    *["2.7", "007", "-007", "00.5", "+1", "+-1", "-0", "1e2", "1e400", "1_0", "0x1", "1,5", "1,234", "1.50"],
    *["NA", "nan", "-nan", "inf", "oops", "TRUE", "t", "1", "-", ".", "1.", "1e", "", " ", " 1", "1 "],
    *[" 007", "1 000", "9007199254740993", "99999999999999999999", "epoch", "infinity", "24:00:00"],
    *["2024-01-10", "2024-1-2", "0001-01-01", "2024-01-10 (BC)", "2024-01-10 10:00:00.5"],
]


def test_one_pass_gives_what_looking_at_every_row_gives(read, monkeypatch):
    rng = random.Random(4)
    for _ in range(15 * ROUNDS):
        makers = rng.choices(list(COLUMNS.values()), k=2)
        rows = [["x", "y"], *([maker(rng) for maker in makers] for _ in range(150))]
        rows[rng.choice([1, -1, -1, -1])][0] = rng.choice(ODD_CELLS)
        content = "".join(f'"{x}"{{0}}{y}{{0}}k\n' for x, y in rows).format(rng.choice(",;\t")).encode()
        role = rng.choice([{}, {}, {"unused": ("x",)}, {"categorical": ("x",)}, {"expect": {"x": "number"}}])
        thorough = outcome(read, content, **role)
        with monkeypatch.context() as patch:
            patch.setattr(conversion, "FEW_ROWS", 0)
            assert outcome(read, content, **role) == thorough, (rows[1], rows[-1], content[:12], role)


def test_spelled_numbers_and_dates_come_back(read):
    rng = random.Random(5)
    for _ in range(5 * ROUNDS):
        numbers = [1234567.5, *(round(rng.uniform(-1, 1) * 10 ** rng.randrange(9), 3) for _ in range(50))]
        marks = str.maketrans(dict(zip(",.", rng.choice([",.", ".,", " ,", "'.", "\u00a0,"]), strict=True)))
        moments = [
            datetime(2024, 1, 31),
            *(datetime(1970, 1, 1) + timedelta(minutes=rng.randrange(5 * 10**7)) for _ in range(50)),
        ]
        spelling = rng.choice(
            ["%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%Y/%m/%d", "%d %B %Y", "%b %d, %Y", "%d-%b-%y"]
        )
        spelling += rng.choice([" %H:%M", " %I:%M:%S %p", ", %H:%M:%S"])
        lines = [
            f"{number:,}".translate(marks) + f"|{moment:{spelling}}\n"
            for number, moment in zip(numbers, moments, strict=True)
        ]
        assert read(("x|y\n" + "".join(lines)).encode()).rows == list(zip(numbers, moments, strict=True))


@pytest.mark.parametrize(
    ("early", "late", "arguments", "last"),
    [
        ("1.5", "+-1", {"categorical": ("x",)}, "+-1"),
        ("1.512", "1.50", {"categorical": ("x",)}, 1.5),
        ("1", "2.7", {}, 2.7),
        ("1", "007", {}, "007"),
        ("a", '  "b"', {}, "b"),
    ],
)
def test_a_last_cell_unlike_the_others(read, early, late, arguments, last):
    content = "x;y\n" + f"{early};k\n" * 12_000 + f"{late};k\n"
    assert read(content.encode(), **arguments)["x"][-1] == last
