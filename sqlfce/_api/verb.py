"""What every verb shares: its turn on the connection, its scratch tables, and `sql=True`."""

import functools
from collections.abc import Callable
from typing import Any, Concatenate, Literal, ParamSpec, Protocol, TypeVar, cast, overload

from sqlfce._engines import Run

_P = ParamSpec("_P")
_R_co = TypeVar("_R_co", covariant=True)


class _Verb(Protocol[_P, _R_co]):
    def __get__(self, instance: object, owner: type | None = None) -> "_Verb[_P, _R_co]": ...

    @overload
    def __call__(self, *args: Any, sql: Literal[True], **options: Any) -> str: ...

    @overload
    def __call__(self, *args: _P.args, **options: _P.kwargs) -> _R_co: ...


def verb(method: Callable[Concatenate[Any, Run, _P], _R_co]) -> _Verb[_P, _R_co]:
    """With `sql=True` the verb writes nothing, and returns the statements that it would run."""

    @functools.wraps(method)
    def call(self: Any, *args: Any, sql: bool = False, **options: Any) -> object:
        transcript: list[str] = []
        with self._connection.run(transcript if sql else None) as run:
            result = method(self, run, *args, **options)
        return "".join(statement + ";\n\n" for statement in transcript) if sql else result

    return cast("_Verb[_P, _R_co]", call)
