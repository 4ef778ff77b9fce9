"""Finds the rows among a table's data that belong to its header."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Any

_UNIT = re.compile(r"\D{1,12}")
_TITLE = re.compile(r"\D+(?: \d{4}\D*)?")  # with no figure but a year


def header_rows(names: list[str], columns: Sequence[Sequence[Any]]) -> list[int]:
    """The rows that belong to the header: a first one of units or numbers, its repeats, and the titles of sections."""
    firsts = [(column[0], column[1]) for column in columns if len(column) > 1 and column[0] is not None]
    are_units = all(
        isinstance(unit, str) and _UNIT.fullmatch(unit) and type(below) in (int, float) for unit, below in firsts
    )
    has_units = bool(firsts) and are_units and columns[0][0] is None
    is_first = has_units or _numbers_the_columns(columns)
    return [0] * is_first + _repeated_headers(names, columns) + _titles_of_sections(columns)


def _numbers_the_columns(columns: Sequence[Sequence[Any]]) -> bool:
    """Whether the first row is 1, 2, 3, as in an official form, above a column with no numbers."""
    if len(columns) < 3 or len(columns[0]) < 2:
        return False
    are_numbered = all(column[0] in (number, str(number)) for number, column in enumerate(columns, 1))
    return are_numbered and any(all(isinstance(cell, str | date) for cell in column[1:4]) for column in columns)


def _titles_of_sections(columns: Sequence[Sequence[Any]]) -> list[int]:
    """A text such as "January", alone in its row, in a first column of dates or numbers."""
    first, *others = columns
    kinds = set(map(type, first))
    if not others or str not in kinds or kinds <= {str, type(None)}:
        return []
    texts = [at for at, value in enumerate(first) if isinstance(value, str)]
    return texts if all(_is_title(first[at], [column[at] for column in others]) for at in texts) else []


def _is_title(text: str, beside: list[Any]) -> bool:
    return bool(_TITLE.fullmatch(text)) and all(cell is None for cell in beside)


def _repeated_headers(names: list[str], columns: Sequence[Sequence[Any]]) -> list[int]:
    """As a report that was printed has at the top of each page."""
    if len(names) < 2 or names[0] not in columns[0]:
        return []
    starts = (at for at, value in enumerate(columns[0]) if value == names[0])
    return [at for at in starts if all((column[at] or "") == name for name, column in zip(names, columns, strict=True))]
