"""What a verb knows about the columns of the data that it opens."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from sqlfce._reading.options import Options
from sqlfce._reading.source import ValueType, folded


@dataclass(frozen=True)
class Request:
    options: Options
    expect: Mapping[str, ValueType]
    categorical: tuple[str, ...]
    unused: tuple[str, ...] | None

    @cached_property
    def _expected(self) -> dict[str, ValueType]:
        return {folded(name): value_type for name, value_type in self.expect.items()}

    @cached_property
    def names(self) -> frozenset[str]:
        """The folded names that the header should hold."""
        return frozenset(map(folded, (*self.expect, *self.categorical, *(self.unused or ()))))

    def expected(self, name: str) -> ValueType | None:
        return self._expected.get(folded(name))

    def is_categorical(self, name: str) -> bool:
        return folded(name) in map(folded, self.categorical)

    def uses(self, name: str) -> bool:
        """Whether the verb computes with a column, rather than passing it through."""
        if self.expected(name) or self.is_categorical(name):
            return True
        return self.unused is not None and folded(name) not in map(folded, self.unused)

    def discovers(self, name: str) -> bool:
        """Whether a column is an attribute whose cells decide its kind."""
        return self.uses(name) and not self.expected(name) and not self.is_categorical(name)
