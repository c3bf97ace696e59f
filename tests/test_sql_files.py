"""The SQL can be read: every step has the one header, and the reading orders lead somewhere."""

import re

from sqlfce._methods import METHOD_NAMES
from tests.support import ROOT

SQL = ROOT / "sql"
GUIDE = (SQL / "README.md").read_text(encoding="utf-8")
# Imports, then "-- inputs -> name: what it holds."
HEADER = re.compile(r"(?:\{% from .*%\}\n)*-- \S[^:>]* -> \w+:(?: |\n-- )\S")


def test_every_step_starts_with_its_inputs_its_name_and_what_it_holds():
    texts = {str(path.relative_to(SQL)): path.read_text(encoding="utf-8") for path in SQL.rglob("[!_]*.sql")}
    steps = {name: text for name, text in texts.items() if "ref(" in text}
    assert len(steps) > 100
    assert sorted(name for name, text in steps.items() if not HEADER.match(text)) == []


def test_the_guide_names_files_that_exist_and_every_method():
    named = re.findall(r"`((?:\w+/)+(?:\w+\.sql)?)`", GUIDE)
    assert len(named) > 40
    assert [name for name in named if not (SQL / name).exists()] == []
    headings = " ".join(re.findall(r"^## .*", GUIDE, flags=re.MULTILINE))
    assert [method for method in METHOD_NAMES if f"`{method}`" not in headings] == []


def test_the_guides_example_is_the_step_that_it_names():
    ((name, text),) = re.findall(r"This is `(\S+)`:\n\n```jinja\n(.*?)```", GUIDE, flags=re.DOTALL)
    assert (SQL / name).read_text(encoding="utf-8") == text
