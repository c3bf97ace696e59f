"""A page as a tree of elements, for the tests that need no browser."""

from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

_VOID = {"meta", "link"}


class _Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.builder, self.open = TreeBuilder(), []

    def handle_starttag(self, tag, attributes):
        self.builder.start(tag, {name: value or "" for name, value in attributes})
        self.open.append(tag)
        if tag in _VOID:
            self.handle_endtag(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag
        self.builder.end(tag)

    def handle_data(self, data):
        self.builder.data(data)


def parse(html):
    parser = _Parser()
    parser.feed(html)
    assert not parser.open
    return parser.builder.close()


def text(element):
    return " ".join("".join(element.itertext()).split())


def by_id(page, name):
    return page.find(f".//*[@id='{name}']")


def by_class(element, name):
    return [e for e in element.iter() if name in e.get("class", "").split()]


def cells(table):
    return [[text(cell) for cell in row] for row in table.find("tbody")]


def sections(page):
    return [section.get("id") for section in page.iter("section")]


def number(shown):
    """A count or a share as the page writes it; a share is right to 0.001."""
    digits = shown.strip("<>").replace("−", "-").replace(",", "").removesuffix(" bits")
    return float(digits[:-1]) / 100 if digits.endswith("%") else float(digits)


def columns(table):
    """The first column as text, and the others as numbers."""
    names, *others = zip(*cells(table), strict=True)
    return [list(names), *([number(cell) for cell in column] for column in others)]
