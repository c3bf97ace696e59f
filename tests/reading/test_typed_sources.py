import io
import sys
from datetime import date
from decimal import Decimal

import duckdb
import pandas
import polars
import pyarrow
import pyarrow.dataset
import pyarrow.feather
import pyarrow.parquet
import pytest

from sqlfce._engines import open_connection
from sqlfce._errors import UsageError
from sqlfce._reading import open_source
from sqlfce._sql import query, step

TABLE = pyarrow.table({"x": [1.5, None], "city": ["007", "NA"]})
ROWS = [(1.5, "007"), (None, "NA")]


@pytest.fixture
def write(tmp_path):
    def write(name, table):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        pyarrow.parquet.write_table(pyarrow.table(table), tmp_path / name)

    return write


@pytest.fixture
def engine():
    with duckdb.connect(config={"threads": 1}) as connection:
        connection.execute(
            """CREATE SCHEMA sales; CREATE TABLE sales."Order Lines" AS SELECT 1 AS a;
            CREATE TABLE "a.b" AS SELECT 2 AS a; CREATE TABLE selection AS SELECT 3 AS a;
            CREATE VIEW shuffled AS SELECT range AS a FROM range(100) ORDER BY random()"""
        )
        yield open_connection(connection)


FRAMES = {
    "table": lambda: TABLE,
    "batch": lambda: TABLE.to_batches()[0],
    "reader": TABLE.to_reader,
    "dataset": lambda: pyarrow.dataset.dataset(TABLE),
    "scanner": lambda: pyarrow.dataset.dataset(TABLE).scanner(),
    "pandas": TABLE.to_pandas,
    "pandas with a named index": lambda: TABLE.to_pandas().set_index("x"),
    "pandas categories": lambda: TABLE.to_pandas().astype({"x": "float16", "city": "category"}),
    "polars": lambda: polars.from_arrow(TABLE),
    "lazy polars": lambda: polars.from_arrow(TABLE).lazy(),
    "relation": lambda: duckdb.sql("VALUES (1.5e0, '007'), (NULL, 'NA')").select("col0 AS x, col1 AS city"),
    "relation of another connection": lambda: duckdb.connect().from_arrow(TABLE),
}


@pytest.mark.parametrize("frame", FRAMES)
def test_frames_can_be_read_again(engine, frame):
    with engine.run() as run:
        source = open_source(run, FRAMES[frame](), {})
        for _ in range(2):
            assert run.rows(query(step("engine/all", table=source.table))) == ROWS
        filtered = engine.native.table(source.table.name).filter("city = 'NA'")
        assert filtered.fetchall() == ROWS[1:]


def test_pandas_objects_are_judged_on_every_value(read):
    frame = pandas.DataFrame({0: [1] * 5000 + [2.7], "mixed": [1] * 5000 + ["x"]}, dtype=object)
    opened = read(frame)
    assert (list(opened.types), opened.rows[-2:]) == (["0", "mixed"], [(1, "1"), (2.7, "x")])


def test_frames_that_cannot_be_read(read, refusal):
    assert "the same name" in refusal(pandas.DataFrame([[1, 2]], columns=["a", "a"]))
    assert "no columns" in refusal(pandas.DataFrame())
    for data in (None, [1], {"a": [1]}, pandas.Series([1]), polars.Series([1])):
        with pytest.raises(UsageError, match="pass a path"):
            read(data)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("sales.Order Lines", 1),
        ('memory.SALES."order lines"', 1),
        ("a.b", 2),
        ("SELECTION", 3),
        ("select 4 as a;", 4),
        ("-- why\n(SELECT 5 AS a) -- ; end", 5),
        ("WITH t AS (SELECT 6 AS a WHERE ';)' <> $$($$) SELECT * FROM t", 6),
        ("from selection", 3),
    ],
)
def test_tables_and_queries(read, engine, text, value):
    assert read(text, engine=engine).rows == [(value,)]


@pytest.mark.parametrize(
    "text",
    [
        "DROP TABLE selection",
        "SELECT 1; DROP TABLE selection",
        "SELECT 1 /* /* */ ' */; DROP TABLE selection --'",
        "SELECT 1 --\r; DROP TABLE selection",
        "WITH t AS (SELECT 1) DELETE FROM selection",
        "WITH t AS (DELETE FROM selection RETURNING *) SELECT * FROM t",
    ],
)
def test_a_query_only_reads(read, refusal, engine, text):
    assert "one SELECT that only reads" in refusal(text, engine=engine)
    assert read("selection", engine=engine).rows == [(3,)]


@pytest.mark.parametrize("data", ["shuffled", "FROM shuffled", "relation"])
def test_views_queries_and_relations_are_read_once(engine, data):
    with engine.run() as run:
        source = open_source(run, engine.native.view("shuffled") if data == "relation" else data, {})
        first, second = (run.rows(query(step("engine/all", table=source.table))) for _ in range(2))
    assert first == second and len(first) == 100


def test_names_are_found_loosely(engine):
    with engine.run() as run:
        source = open_source(run, pyarrow.table({" Size": [1], "é" * 31: [2]}), {})
    assert (source.find("size").name, source.find("é" * 40).name) == (" Size", "é" * 31)
    assert source.find("siz") is None


def test_a_path_wins_over_a_table(read, engine):
    assert read(b"a\n9\n", name="selection", engine=engine).rows == [(9,)]


def test_what_is_not_there(refusal, engine, tmp_path):
    (tmp_path / "train.csv").touch()
    (tmp_path / "folder").mkdir()
    assert "did you mean 'selection'" in refusal("selektion", engine=engine)
    assert "did you mean 'train.csv'" in refusal("trian.csv")
    assert "no file matches" in refusal("*.parquet")
    assert "holds no Parquet" in refusal("folder")
    assert '"nothing" not found' in refusal("SELECT nothing FROM selection", engine=engine)
    for text in ("", "a\0b", "x" * 5000, "no.such.table"):
        assert "there is no file" in refusal(text)


def test_a_bad_file_leaves_the_callers_transaction_alive(read, refusal, engine):
    engine.native.execute("BEGIN; INSERT INTO selection VALUES (4)")
    assert read(b"a,b\n" + b"1,2\n" * 200 + b"3,4\r\n", engine=engine).rows[-1] == (3, 4)
    assert "line 202" in refusal(b"a,b\n" + b"1,2\n" * 200 + b'"3"x,4\n', engine=engine)
    assert "not valid JSON" in refusal(b'{"a": 1}\n{"a"', name="d.json", engine=engine)
    assert "cut off" in refusal(b"PAR1\x15", name="d.parquet", engine=engine)
    assert engine.native.execute("SELECT count(*) FROM selection").fetchall() == [(2,)]


def test_null_option_on_typed_columns(read):
    table = pyarrow.table(
        {
            "whole": [-999, 1],
            "narrow": pyarrow.array([0.1, 1], pyarrow.float32()),
            "exact": [Decimal("-999.00"), Decimal(1)],
            "text": [" NA", "x"],
            "day": [date(1900, 1, 1), date(2024, 1, 1)],
        }
    )
    opened = read(table, null=["-999", "0.1", "NA", "1900-01-01"])
    assert opened.rows == [(None,) * 5, (1, 1, 1, "x", date(2024, 1, 1))]


@pytest.mark.parametrize("data", ["d/p[1].parquet", "d", "d/", "d/*", "**/*.parquet"])
def test_parquet_by_file_folder_or_glob(read, write, tmp_path, data):
    write("d/p[1].parquet", TABLE)
    (tmp_path / "d/_SUCCESS").touch()
    (tmp_path / "d/.p.parquet.crc").write_text("x")
    assert read(data).rows == ROWS


def test_parquet_on_standard_input(read, write, tmp_path, monkeypatch):
    write("p.parquet", TABLE)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO((tmp_path / "p.parquet").read_bytes())))
    assert read("-").rows == ROWS


@pytest.mark.parametrize(
    ("first", "second", "values"),
    [
        (pyarrow.array([1], pyarrow.int32()), [2.7], [1, 2.7]),
        (pyarrow.array([0.7], pyarrow.float32()), [2.7], [0.7, 2.7]),
        (pyarrow.array([0.7], pyarrow.float32()), [2**24 + 1], [0.7, 2**24 + 1]),
        (["1.5"], [2], [1.5, 2]),
        (["007"], [2], ["007", "2"]),
        (["007"], pyarrow.nulls(1), ["007", None]),
        (["7"], pyarrow.nulls(1), ["7", None]),
        (["7.5"], pyarrow.nulls(1), [7.5, None]),
        (["TRUE"], [False], [True, False]),
        ([date(2024, 1, 1)], ["2024-01-02"], [date(2024, 1, 1), date(2024, 1, 2)]),
    ],
)
def test_types_and_order_that_differ_within_a_glob(read, write, first, second, values):
    write("1.parquet", {"x": first, "k": ["a"]})
    write("2.parquet", {"k": ["b"], "X": second})
    opened = read("*.parquet")
    assert (opened["x"], opened["k"]) == (values, ["a", "b"])


def test_a_file_that_lacks_a_column(read, refusal, write):
    write("1.parquet", {"x": [1], "nested": [{"y": 1}]})
    write("2.parquet", {"x": [2], "y": [3]})
    assert "'1.parquet' has no column 'y'" in refusal("*.parquet", expect={"y": "number"})
    assert "--ignore" in refusal("*.parquet")
    assert read("*.parquet", expect={"x": "number"})["y"] == [None, 3]


def test_partitions(read, write):
    write("run=1/d/zip=01234/rate=0.5/city=New%20York/p.parquet", {"x": [1, 2]})
    write("run=1/d/zip=77777/rate=2/city=__HIVE_DEFAULT_PARTITION__/p.parquet", {"x": [3]})
    rows = [(1, "01234", 0.5, "New York"), (2, "01234", 0.5, "New York"), (3, "77777", 2, None)]
    assert read("run=1/d").rows == read("run=1/d/**/*.parquet").rows == rows
    assert read("run=1/d/zip=77777", expect={"zip": "text"})["zip"] == ["77777"]


def test_a_column_in_the_file_wins_over_its_folder(read, write):
    write("d/x=1/p.parquet", {"x": [5], "file_index": [7]})
    write("d/x=2/p.parquet", {"x": [6], "file_index": [7]})
    assert read("d").rows == [(5, 7), (6, 7)]


def test_partitions_beside_a_column_named_file_index(read, write):
    write("d/k=a/p.parquet", {"file_index": [1]})
    write("d/k=b/p.parquet", {"file_index": [0]})
    assert read("d").rows == [(1, "a"), (0, "b")]


def test_partitioned_csv(read, tmp_path):
    for key in ("01", "02"):
        (tmp_path / f"d/k={key}").mkdir(parents=True)
        (tmp_path / f"d/k={key}/p.csv").write_text("x\n1\n")
    assert read("d").rows == [(1, "01"), (1, "02")]


def test_rows_are_placed_in_their_file(engine, write, tmp_path):
    write("1.parquet", TABLE)
    write("2.parquet", TABLE.slice(0, 0))
    write("3.parquet", TABLE)
    with engine.run() as run:
        source = open_source(run, tmp_path, {})
    assert [path.name for path in source.files] == ["1.parquet", "2.parquet", "3.parquet"]
    assert source.locate(3) == f"row 1 of '{tmp_path}/3.parquet'"


def test_parquet_faults(refusal, write, tmp_path):
    write("1.parquet", TABLE)
    (tmp_path / "2.parquet").write_bytes((tmp_path / "1.parquet").read_bytes()[:-20])
    assert refusal("2.parquet").startswith("'2.parquet' is cut off")
    assert refusal("*.parquet").startswith("'2.parquet' is cut off")
    write("2.parquet", pyarrow.table([[1], [2]], names=["a", "a"]))
    assert "the same name" in refusal("2.parquet")
    (tmp_path / "3.csv").write_text("x\n1\n")
    assert "different formats" in refusal("*")


def test_arrow_files(read, refusal, tmp_path):
    pyarrow.feather.write_feather(TABLE, tmp_path / "1.arrow")
    with pyarrow.ipc.new_stream(tmp_path / "2.arrow", TABLE.schema) as writer:
        writer.write_table(TABLE)
    assert read("1.arrow").rows == read("2.arrow").rows == ROWS
    assert read("*.arrow").rows == ROWS * 2
    for name in ("1.arrow", "2.arrow"):
        assert "cut off" in refusal((tmp_path / name).read_bytes()[:-30], name="cut.arrow")
