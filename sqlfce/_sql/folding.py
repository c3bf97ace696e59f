"""Breaks the long lines of a statement that is to be shown. Only white space changes, and none in a text."""

import re

from sqlfce._sql.dialect import Dialect

_WIDTH = 120
_INDENT = "\n        "
_QUOTED = {False: r"'[^']*'", True: r"'(?:[^'\\]|\\.)*'"}


def folded(dialect: Dialect, sql: str) -> str:
    word = rf"""(?:--[^\n]*|{_QUOTED[dialect.backslash_escapes]}|"[^"]*"|`[^`]*`|\S)+"""
    pieces: list[str] = []
    column = 0
    for space, text, is_list in re.findall(rf"(\s*)({word})(?=( AS BIGINT\[\])?)", sql, re.DOTALL):
        if is_list:
            text = re.sub(r"[-\d,]{90}\d*,", rf"\g<0>{_INDENT}", text)
        is_full = column + len(text.partition("\n")[0]) >= _WIDTH
        pieces.append((_INDENT if is_full and space == " " else space) + text)
        _, broken, last_line = pieces[-1].rpartition("\n")
        column = len(last_line) + (0 if broken else column)
    return "".join(pieces)
