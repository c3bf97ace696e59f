"""A sample saved in other ways gives the model and the predictions of the clean file."""

import csv
import gzip
import json
import re

import duckdb
import openpyxl
import pytest

import sqlfce
from tests.support import PENGUINS, run_process

with PENGUINS.open() as sample:
    NAMES, *TEXTS = csv.reader(sample)


def value(text):
    return None if text in ("", "NA") else json.loads(text) if re.fullmatch(r"[\d.]+", text) else text


ROWS = [[value(text) for text in row] for row in TEXTS]


def clean(path):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([NAMES, *ROWS])


def german(path):
    def spelled(name, cell):
        if isinstance(cell, int | float):
            return f"{cell:,}".translate(str.maketrans(",.", ".,"))
        return cell or ("" if name == "sex" else "N/A")

    lines = [";".join(spelled(*pair) for pair in zip(NAMES, row, strict=True)) + ";;" for row in ROWS]
    header = ";".join(f" {name.upper()}" for name in NAMES)
    path.write_bytes(gzip.compress("\r\n".join(["\ufeffPinguine, 2009", "", header, *lines, ";;;"]).encode()))


def workbook(path):
    book = openpyxl.Workbook()
    for row in (["Penguins"], [], NAMES[::-1], *(row[::-1] for row in ROWS)):
        book.active.append(row)
    book.save(path)


def json_lines(path):
    records = (
        {name: cell for name, cell in zip(NAMES, row, strict=True) if cell is not None} for row in ROWS
    )
    path.write_text("".join(json.dumps(record) + "\n" for record in records))


def partitioned(path):
    clean(path.with_suffix(".csv"))
    duckdb.read_csv(str(path.with_suffix(".csv"))).write_parquet(str(path), partition_by=["year", "island"])


def answers(model, data):
    scored = model.predict(data)
    columns = scored.select(
        ["prediction", "membership", "jdcn", "support", "n_missing", "n_unseen"]
    ).to_pydict()
    columns["membership"] = [round(membership, 11) for membership in columns["membership"]]
    return list(zip(*columns.values(), strict=True))


@pytest.fixture(scope="module")
def baseline(tmp_path_factory):
    clean(path := tmp_path_factory.mktemp("clean") / "clean.csv")
    with sqlfce.connect(threads=1) as db:
        model = db.train(path, "species", bins=4)
        yield path, model, answers(model, path)


@pytest.mark.parametrize(
    ("name", "write"),
    [("d.csv.gz", german), ("d.xlsx", workbook), ("d.jsonl", json_lines), ("d", partitioned)],
)
def test_same_model_and_predictions(db, baseline, tmp_path, name, write):
    clean_path, model, expected = baseline
    write(tmp_path / name)
    assert answers(db.train(tmp_path / name, "species", bins=4), clean_path) == expected
    in_order = sorted if write is partitioned else list
    assert in_order(answers(model, tmp_path / name)) == in_order(expected)
    assert model.evaluate(tmp_path / name).accuracy == model.evaluate(clean_path).accuracy


def test_values_come_out_as_typed(cli, tmp_path):
    (tmp_path / "train.csv").write_text("member,class\n" + "true,007\nfalse,T\n" * 2)
    (tmp_path / "new.csv").write_text("id;price;member;ok\n001;1.50;TRUE;yes\n002;1,234;False;NA\n")
    assert cli("train", "train.csv", "--target", "class").status == 0
    rows = list(csv.DictReader(cli("predict", "new.csv").out.splitlines()))
    assert [[row[name] for name in ("id", "price", "ok", "prediction")] for row in rows] == [
        ["001", "1.50", "yes", "007"],
        ["002", "1,234", "NA", "T"],
    ]


def test_scoring_a_header_gives_every_column(baseline, tmp_path):
    clean_path, model, _ = baseline
    (tmp_path / "d.csv").write_text(",".join(NAMES) + "\n")
    scored = model.predict(tmp_path / "d.csv")
    assert (scored.num_rows, scored.column_names) == (0, model.predict(clean_path).column_names)


def test_reading_options_and_standard_input_in_a_process(tmp_path):
    content = "note\nx|class\n1,234|é\n2,345|ü\n-|é\n".encode("cp1252")
    options = ["--skip", 1, "--delimiter", "|", "--decimal", ",", "--encoding", "cp1252", "--null", "-"]
    (tmp_path / "piped").write_bytes(content)
    with (tmp_path / "piped").open() as piped:
        trained = run_process(
            "train", "-", "--target", "class", "--json", *options, stdin=piped, cwd=tmp_path
        )
    described = json.loads(trained.stdout)
    assert (described["classes"], described["attributes"][0]["kind"]) == (["é", "ü"], "numeric")
