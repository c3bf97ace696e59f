"""A query is a pipeline of named steps; each step is one file of sql/ and reads earlier steps by name."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlfce._sql.dialect import Dialect, Sql, Table
from sqlfce._sql.templates import render

_RELATION_READ = re.compile(r'\b(?:FROM|JOIN)\s+["`]?(\w+)')


@dataclass(frozen=True)
class Step:
    name: str
    template: str
    context: Mapping[str, Any]
    keep: bool


def step(template: str, /, *, named: str | None = None, keep: bool = False, **context: Any) -> Step:
    """The file sql/<template>.sql, known to later steps by its file name unless `named`.

    `keep` has the engine compute the step once, apart from its readers.
    """
    return Step(named or template.rpartition("/")[2], template, context, keep)


@dataclass(frozen=True)
class Part:
    """A rendered step."""

    name: str
    text: Sql
    keep: bool

    @property
    def reads(self) -> set[str]:
        return set(_RELATION_READ.findall(self.text))


@dataclass(frozen=True)
class Query:
    """Steps, and the tables they know by name. The last step is the result."""

    steps: Sequence[Step]
    inputs: Mapping[str, Table]

    def parts(self, dialect: Dialect) -> list[Part]:
        return [Part(s.name, render(dialect, s.template, s.context), s.keep) for s in self.steps]

    def sql(self, dialect: Dialect) -> Sql:
        return statement(dialect, self.parts(dialect), self.inputs)


def query(*steps: Step, **inputs: Table) -> Query:
    return Query(steps, inputs)


def needed(parts: Sequence[Part]) -> list[Part]:
    """The last part and those it reads, directly or not."""
    wanted, kept = parts[-1].reads, [parts[-1]]
    for part in reversed(parts[:-1]):
        if part.name in wanted:
            wanted |= part.reads
            kept.append(part)
    return kept[::-1]


def statement(dialect: Dialect, parts: Sequence[Part], inputs: Mapping[str, Table]) -> Sql:
    """One WITH statement that yields the last part."""
    *earlier, last = needed(parts)
    read = last.reads.union(*(part.reads for part in earlier)) - {part.name for part in earlier}
    tables = {Sql(name): table for name, table in inputs.items() if name in read}
    named = [(Sql(part.name), part) for part in earlier]
    return render(dialect, "engine/pipeline", {"tables": tables, "parts": named, "last": last})
