"""Tells a table's data from its rows of totals, which would double any sum, and from further rows of its header."""

import math
import re
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

_WORD = r"(?:(?:grand |sub-? ?)?totals?|(?:общий |под|промежуточный )?итог[ои]?|всего)"
_ONLY_THE_WORD = re.compile(rf"\s*{_WORD}[\s:.]*", re.IGNORECASE)
_LABEL = re.compile(rf"\s*(?:{_WORD}\b.{{0,60}}|.{{1,60}} {_WORD}[\s:]*)", re.IGNORECASE | re.DOTALL)
_UNIT = re.compile(r"\D{1,12}")
LABEL_COLUMNS = 8  # a label stands in one of a table's first columns
ROUNDING = 0.01  # by which a total may differ from the sum of its rows


def totals_among(columns: Sequence[Sequence[Any]]) -> tuple[list[int], list[str]]:
    """The rows of totals, and the labels of any rows that are named so, but do not add up.

    A name alone proves little, since Total is also a company's. So a row must hold the sum of those around it.
    """
    labels = _labels_in(columns)
    last = len(columns[0]) - 1
    may_lack_a_label = last > 2 and columns[0][last] is None and None not in columns[0][last - 3 : last]
    if not (candidates := sorted({*labels, *[last] * may_lack_a_label})):
        return [], []
    totals: set[int] = set()
    for column in columns:
        totals.update(_sums_in(column, candidates))
    named = [at for at, label in labels.items() if _ONLY_THE_WORD.fullmatch(label)]
    if last in named and last and _is_sparser(columns, last):
        totals.add(last)
    return sorted(totals), [labels[at] for at in named if at not in totals and _is_sparser(columns, at)]


def header_rows(names: list[str], columns: Sequence[Sequence[Any]]) -> list[int]:
    """The rows that belong to the header: a first one of units, and those that repeat it."""
    firsts = [(column[0], column[1]) for column in columns if len(column) > 1 and column[0] is not None]
    are_units = all(
        isinstance(unit, str) and _UNIT.fullmatch(unit) and type(below) in (int, float) for unit, below in firsts
    )
    has_units = bool(firsts) and are_units and columns[0][0] is None
    return [0] * has_units + _repeated_headers(names, columns)


def _repeated_headers(names: list[str], columns: Sequence[Sequence[Any]]) -> list[int]:
    """As a report that was printed has at the top of each page."""
    if len(names) < 2 or names[0] not in columns[0]:
        return []
    starts = (at for at, value in enumerate(columns[0]) if value == names[0])
    return [at for at in starts if all((column[at] or "") == name for name, column in zip(names, columns, strict=True))]


def _labels_in(columns: Sequence[Sequence[Any]]) -> dict[int, str]:
    labels: dict[int, str] = {}
    for column in columns[:LABEL_COLUMNS]:
        if str in map(type, column):
            found = {text for text in set(column) if isinstance(text, str) and _LABEL.fullmatch(text)}
            labels |= {at: value for at, value in enumerate(column) if value in found} if found else {}
    return labels


def _sums_in(column: Sequence[Any], candidates: list[int]) -> list[int]:
    """The candidates that hold the sum of the rows above or below them: up to the next candidate, or to the end."""
    amounts = [value if type(value) in (int, float) else 0 for value in column]
    stated = {at: amounts[at] for at in candidates}
    for at in candidates:
        amounts[at] = 0
    before = [0, *accumulate(amounts)]
    found = []
    for previous, at, following in zip([0, *candidates], candidates, [*candidates[1:], len(column)], strict=False):
        sums = [before[end] - before[start] for start, end in ((previous, at), (0, at), (at, following), (at, -1))]
        if stated[at] and any(math.isclose(stated[at], each, rel_tol=1e-9, abs_tol=ROUNDING) for each in sums):
            found.append(at)
    return found


def _is_sparser(columns: Sequence[Sequence[Any]], at: int) -> bool:
    """Whether it lacks a cell that the first row has, as a total lacks a date. In a narrow table it cannot."""
    return len(columns) < 3 or any(column[at] is None and column[0] is not None for column in columns)
