import gzip
import io
import json
import os
import sys
import threading

import pytest

from sqlfce._reading.delimited import MAX_LINE_BYTES

CLEAN = "size,count,city,class\n1.5,3,Oslo,a\n2.25,40,Zürich,b\n-0.5,7,New York,a\n"
TYPES = {"size": "DOUBLE", "count": "BIGINT", "city": "VARCHAR", "class": "VARCHAR"}
ROWS = [(1.5, 3, "Oslo", "a"), (2.25, 40, "Zürich", "b"), (-0.5, 7, "New York", "a")]
ROLES = {
    "training": {"categorical": ("class",)},
    "scoring": {"expect": {"size": "number", "count": "number", "city": "text"}},
    "no names": {},
}
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
FORMS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "no last line end": CLEAN.rstrip(),
    "byte-order mark": "\ufeff" + CLEAN,
    "mark before a quote": '\ufeff"size"' + CLEAN[4:],
    "mark before a title": "\ufeffSurvey\n" + CLEAN,
    "title": "Survey, 2024\n\n" + CLEAN,
    "padded title": "Survey,,,\n,,,\n" + CLEAN,
    "title with a lone quote": 'The 5" survey\n' + CLEAN,
    "title that starts with a quote": '"Spring" survey\n' + CLEAN,
    "title of two lines": '"Spring\nsurvey",,,\n' + CLEAN,
    "export details": "Exported,2024-01-01\nTarget,class\n\n" + CLEAN,
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "leading blank lines": "\n" * 300 + CLEAN,
    "empty rows": CLEAN.replace("a\n", "a\n\n,,,\n   \n\t\n , , , \n"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "empty columns in the header only": CLEAN.replace("\n", ",,\n", 1),
    "empty columns in the rows only": CLEAN.replace("a\n", "a,\n"),
    "empty first column": "".join("," + line for line in CLEAN.splitlines(True)),
    "all quoted": '"' + CLEAN.replace(",", '","').replace("\n", '"\n"')[:-1],
    "spaces around quotes": CLEAN.replace("Oslo", '   "Oslo"  '),
    "spaces in the header": CLEAN.replace("size,count", " size , count\u00a0"),
    "spaces around numbers": CLEAN.replace("1.5,3", " 1.5\t,\u00a03 "),
    "decimal commas": GERMAN,
    "decimal commas below a title": "Umfrage, Mai, 2024\n" + GERMAN,
    "quoted decimal commas": CLEAN.replace("1.5", '"1,5"')
    .replace("2.25", '"2,25"')
    .replace("-0.5", '"-0,5"'),
}
# The names that a verb asks for help to find the header and the delimiter, so those forms get every role.
CASES = [
    (form, role)
    for form in FORMS
    for role in ROLES
    if role == "no names" or any(word in form for word in ("clean", "title", "export", "decimal"))
]


@pytest.mark.parametrize(("form", "role"), CASES)
def test_reads_as_the_clean_file(read, form, role):
    opened = read(FORMS[form].encode(), **ROLES[role])
    assert (opened.types, opened.rows) == (TYPES, ROWS)


@pytest.mark.parametrize("name", ["d.csv.gz", "d.csv", "d"])
def test_gzip_is_known_by_its_content(read, name):
    assert read(gzip.compress(CLEAN.encode()), name=name).rows == ROWS


def test_cut_off_gzip(refusal):
    assert "cut-off gzip" in refusal(gzip.compress(CLEAN.encode())[:-12], name="d.csv.gz")


@pytest.mark.parametrize(
    "name", ["d[1].csv", "d*.csv", "d?.csv", 'it\'s "d".csv', "{{ d }}%.CSV", "a\\b*.csv", "\udce9.csv"]
)
def test_any_file_name(read, tmp_path, name):
    (tmp_path / "d1.csv").write_text("other\n1\n")
    assert read(CLEAN.encode(), name=name).rows == ROWS


@pytest.mark.parametrize("content", [CLEAN.encode(), gzip.compress(GERMAN.encode(), mtime=0)])
def test_standard_input(read, monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert read("-").rows == ROWS


def test_named_pipe(read, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    writer = threading.Thread(target=(tmp_path / "pipe").write_bytes, args=(CLEAN.encode(),))
    writer.start()
    assert read("pipe").rows == ROWS
    writer.join()


def test_scratch_files_are_removed(read, refusal, tmp_path, monkeypatch):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "scratch"))
    read(gzip.compress(FORMS["mixed line ends"].encode("cp1252")), encoding="cp1252")
    refusal(gzip.compress(b"a,b\n1\n"))
    assert not list((tmp_path / "scratch").glob("sqlfce*"))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_other_encodings_need_the_option(read, refusal, encoding):
    assert "--encoding" in refusal(CLEAN.encode(encoding))
    assert read(CLEAN.encode(encoding), encoding=encoding).rows == ROWS


def test_a_late_byte_that_is_not_utf8(refusal):
    assert "can't decode byte 0xe9" in refusal(b"a,b\n" + b"1,x\n" * 500 + b"1,\xe9\n")


def test_wrong_encoding(refusal):
    assert "'ascii' codec can't decode" in refusal(CLEAN.encode(), encoding="ascii")


def test_quotes_and_line_breaks_in_cells(read):
    opened = read(b'"a\nb",c\n"x\r\ny","say ""hi"", ok"\n5" disk,{{ 1 }}\n')
    assert list(opened.types) == ["a\nb", "c"]
    assert opened.rows == [("x\r\ny", 'say "hi", ok'), ('5" disk', "{{ 1 }}")]


@pytest.mark.parametrize("rows_before", [1, 500])
@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("1,2", "has 2 cells where line 2 has 3"),
        ("1,2,3,4", "has 4 cells where line 2 has 3"),
        ("1,2,3,,4", "has 5 cells"),
        ('1,2,"x', "has an open or stray quote"),
        ('1,"x"y,3', "has an open or stray quote"),
    ],
)
def test_broken_rows_are_placed(refusal, rows_before, row, words):
    text = 'Title\na,b,c\n1,"two\nlines",3\n\n' + "1,2,3\n" * rows_before + row + "\n1,2,3\n"
    assert f"'data.csv', line {6 + rows_before} {words}" in refusal(text.encode(), categorical=("c",))


def test_a_header_shorter_than_every_row_is_no_title(refusal):
    assert "line 2 has 3 cells where line 1 has 2" in refusal(b"a,b\nx,1,2\ny,3,4\n", categorical=("b",))


def test_files_joined_end_to_end(refusal):
    assert "line 3 repeats the header" in refusal(b"a,class\nx,y\n" * 2, categorical=("class",))


def test_a_value_under_no_name(refusal):
    assert "line 3 has a value in column 3" in refusal(b"a,b,\n1,2,\n1,2,3\n1,2,\n")


def test_a_filled_column_with_no_name_is_named_by_position(read):
    assert list(read(b",a,\n0,x,u\n1,y,v\n", categorical=("a",)).types) == ["column1", "a", "column3"]


@pytest.mark.parametrize("header", ["a,b,a", "a,b, a "])
def test_duplicate_names(refusal, header):
    assert "line 1: columns 1 and 3 have the same name" in refusal(f"{header}\n1,2,3\n".encode())


@pytest.mark.parametrize("content", [b"", b"\n\n", b"\xef\xbb\xbf", b",,\n,,\n"])
def test_empty_file(refusal, content):
    assert "'data.csv' is empty" in refusal(content)


@pytest.mark.parametrize("content", [b"a,b\n", b"a,b"])
def test_header_only_keeps_its_columns(read, content):
    opened = read(content, expect={"a": "number"})
    assert (opened.types, opened.rows) == ({"a": "DOUBLE", "b": "VARCHAR"}, [])


def test_a_row_of_data_is_never_taken_for_the_header(read):
    assert list(read(b"a,b\nx,no\ny,yes\nx,yes\n", categorical=("yes",)).types) == ["a", "b"]


def test_group_names_above_the_header(read):
    assert read(("Measures,Measures,Place,Label\n" + CLEAN).encode(), categorical=("class",)).rows == ROWS


def test_one_column(read):
    assert read(b"x\n1,5\n\n2,25\n", expect={"x": "number"}).rows == [(1.5,), (2.25,)]


def test_numbers_as_names(read):
    assert list(read(b"0,1,2\n2,1,0\n1,1,2\n", categorical=("2",)).types) == ["0", "1", "2"]


def test_skip_and_no_header(read, refusal):
    assert read(b"a,b\nc,d\n1,2\n", skip=1).types == {"c": "BIGINT", "d": "BIGINT"}
    opened = read(b"note\n1,x\n2,y\n", skip=1, no_header=True)
    assert (list(opened.types), opened.rows) == (["column1", "column2"], [(1, "x"), (2, "y")])
    assert "--no-header" in refusal(b"1.5,2,a\n2.5,3,b\n", categorical=("class",))
    assert "--skip" in refusal(b"a,b\n", skip=5)


def test_two_delimiters_that_both_work(read, refusal):
    assert "--delimiter" in refusal(b"a,b;c\nx,y;z\n")
    assert read(b"a,b;c\nx,y;z\n", delimiter=";").rows == [("x,y", "z")]


@pytest.mark.parametrize(
    ("option", "mark"), [("tab", "\t"), ("\\t", "\t"), (" ", " "), ("§", "§"), ("'", "'")]
)
def test_delimiter_option(read, option, mark):
    assert read(f'a{mark}b{mark}c\n1{mark}{mark}"x y"\n'.encode(), delimiter=option).rows == [
        (1, None, "x y")
    ]


@pytest.mark.parametrize("rows_before", [0, 200])
def test_line_limit(read, refusal, rows_before):
    start = b"a,b\n" + b"1,x\n" * rows_before + b"2,"
    longest = read(start + b"y" * (MAX_LINE_BYTES - 2) + b"\n3,z\n", expect={"b": "text"})
    assert [len(cell) for cell in longest["b"][-2:]] == [MAX_LINE_BYTES - 2, 1]
    assert f"line {rows_before + 2} is longer than the limit of 16 MB" in refusal(
        start + b"y" * MAX_LINE_BYTES
    )


@pytest.mark.parametrize("megabytes", [0.6, 1.1, 2.1, 5])
def test_a_long_last_record_is_never_lost(read, refusal, megabytes):
    start, size = b"a,b\n" + b"1,x\n" * 200 + b"2,", int(megabytes * 2**20)
    for end in (b"", b"\n"):
        assert len(read(start + b"y" * size + end, expect={"b": "text"})["b"][200]) == size
    assert "line 202" in refusal(start + b'"' + b"1,y\n" * (size // 4))


def test_column_limit(refusal):
    names = [f"c{number}" for number in range(5001)]
    assert "5,001 columns; the limit is 5,000" in refusal(",".join(names).encode())
    assert "5,001 columns" in refusal(json.dumps(dict.fromkeys(names, 1)).encode(), name="d.json")


def test_glob_of_files_that_differ(read, refusal, tmp_path):
    (tmp_path / "p1.csv").write_text("x,city\n1,007\n")
    (tmp_path / "p2.csv").write_text("Title\nCITY;x\nOslo;2.7\n")
    assert read("p*.csv").rows == [(1.0, "007"), (2.7, "Oslo")]
    (tmp_path / "p3.csv").write_text("x,city\n\nword,Rome\n")
    assert "line 3 of 'p3.csv': 'word'" in refusal("p*.csv", expect={"x": "number"})
    (tmp_path / "p3.csv").write_text("city\nRome\n")
    assert "'p3.csv' has no column 'x'" in refusal("p*.csv", expect={"x": "number"})
