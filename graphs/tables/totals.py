"""Tells a table's data from its rows of totals, which would double any sum.

A name alone proves little, since Total is also a company's. So a row must hold the sums of the rows around it.
"""

import re
from bisect import bisect_left, bisect_right, insort
from collections import Counter
from collections.abc import Sequence
from datetime import date
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from graphs.tables.columns import of_cells
from graphs.tables.groups import ROUNDING, group_rows, group_rows_with_no_total, is_near

_WORD = r"(?:(?:grand |sub-? ?)?totals?|(?:общий |под|промежуточный )?итог[ои]?|всего|обороты?|gesamt|summe)"
_ONLY_THE_WORD = re.compile(rf"\s*(?:{_WORD}|sum|сумма)[\s:.]*", re.IGNORECASE)
_LABEL = re.compile(
    rf"\s*(?:{_WORD}\b.{{0,60}}|.{{1,60}} {_WORD}[\s:]*|(?:sum|сумма)[\s:]*)", re.IGNORECASE | re.DOTALL
)
_BALANCE = re.compile(
    r"\s*(?:(?:сальдо|остаток) на (?:начало|конец)|(?:входящ|исходящ|начальн|конечн)\w+ (?:сальдо|остаток)"
    r"|(?:opening|closing|beginning|ending) balance|balance (?:brought|carried) forward)\b.{0,40}",
    re.IGNORECASE,
)
_UNDER_A_TOTAL = re.compile(
    r"\s*(?:average|avg|mean|median|min(?:imum)?|max(?:imum)?|count|tax|vat|среднее|медиана|минимум|максимум"
    r"|(?:в том числе |в т\. ?ч\. )?ндс)[\s\d%():.,]*",
    re.IGNORECASE,
)
LEAST_ROWS_OF_A_GUESS = 6  # that a row which looks like data must be the sum of
CLOSING_ROWS = 6  # under a table's total
LABEL_COLUMNS = 8  # a label stands in one of a table's first columns
ROWS_THAT_TELL = 200
MOST_ROWS_OF_A_PIVOT = 20_000  # searching a longer list for groups would take as long as reading it
LEAST_SHARE_OF_GROUPS = 0.6


class Totals(NamedTuple):
    rows: list[int]
    doubtful: str = ""  # the label of a row that looks like a total, but does not add up, and so is data
    unmatched: str = ""  # the label of the table's own total, where its rows add up to something else
    are_guessed: bool = False  # they have names of their own, and no row that is named as a total bears them out
    may_end_with_one: bool = False  # the last row is the sum of so few that it may be by chance, and so is data


def totals_among(columns: Sequence[Sequence[Any]]) -> Totals:
    if len(columns[0]) < 2:
        return Totals([])
    labels, balances = _labels_in(columns, _LABEL, _BALANCE)
    table, last = _Table(columns, {*labels, *balances}), len(columns[0]) - 1
    is_last_odd = last > 1 and table.is_sparse(last)
    candidates = sorted({*labels, *[last] * (is_last_odd or table.may_end_with_its_sum())})
    totals = {at for at in balances if table.is_sparse(at) and not table.has_a_date(at)}
    totals |= table.rows_of_groups({*candidates, *totals})
    totals |= table.sums_among(candidates, labels, totals) if candidates else set()
    is_last_like_data = last in totals and not is_last_odd and last not in labels
    may_end_with_one = is_last_like_data and table.rows_with_figures_above(last) < LEAST_ROWS_OF_A_GUESS
    totals = (totals - {last} if may_end_with_one else totals) | table.closing_rows(totals)
    unmatched = ""
    is_named = _ONLY_THE_WORD.fullmatch(labels.get(last, ""))
    if last not in totals and is_named and not table.has_a_date(last) and (is_last_odd or table.is_largest(last)):
        totals.add(last)
        groups = table.groups_within(last, totals)
        totals |= groups
        unmatched = labels[last] if table.figures_in(last) and not groups else ""
    totals = totals or table.groups_with_no_total()
    kept = (at for at in labels if at not in totals and table.figures_in(at))
    odd = (at for at in kept if table.has_only_the_word(at) or (table.is_sparse(at) and not table.is_an_item(at)))
    are_guessed = totals.isdisjoint(labels | balances) and any(map(table.texts_in, totals))
    return Totals(sorted(totals), next(map(labels.__getitem__, odd), ""), unmatched, are_guessed, may_end_with_one)


def _labels_in(columns: Sequence[Sequence[Any]], *patterns: re.Pattern[str]) -> list[dict[int, str]]:
    """For each pattern, the texts that fit it, by their rows."""
    labels: list[dict[int, str]] = [{} for _pattern in patterns]
    for column in columns[:LABEL_COLUMNS]:
        texts = [each for each in set(column) if isinstance(each, str)] if str in map(type, column) else []
        for pattern, by_row in zip(patterns, labels, strict=True):
            if found := set(filter(pattern.fullmatch, texts)):
                by_row |= {at: value for at, value in enumerate(column) if value in found}
    return labels


class _Table:
    def __init__(self, columns: Sequence[Sequence[Any]], named: set[int]) -> None:
        self._columns = columns
        self._count = len(columns[0])
        samples = ([cell for at, cell in enumerate(column[:ROWS_THAT_TELL]) if at not in named] for column in columns)
        # Those that most rows fill
        self._usual = [at for at, cells in enumerate(samples) if 2 * sum(cell is None for cell in cells) <= len(cells)]

    @cached_property
    def _amounts(self) -> dict[int, list[float]]:
        """The columns of numbers, by their places, with 0 for an empty cell."""
        typed = (of_cells(column, None) for column in self._columns)
        return {
            at: [value or 0 for value in column.values] for at, column in enumerate(typed) if column.type == "DOUBLE"
        }

    def figures_in(self, row: int) -> dict[int, float]:
        return {at: column[row] for at, column in self._amounts.items() if column[row]}

    def is_sparse(self, row: int) -> bool:
        """Whether it lacks a cell that most rows have, as a total lacks a date."""
        return any(self._columns[at][row] is None for at in self._usual)

    def texts_in(self, row: int) -> dict[int, str]:
        cells = ((at, column[row]) for at, column in enumerate(self._columns) if at not in self._amounts)
        return {at: cell for at, cell in cells if isinstance(cell, str)}

    def has_a_date(self, row: int) -> bool:
        return any(isinstance(column[row], date) for column in self._columns)

    def has_only_the_word(self, row: int) -> bool:
        return all(map(_ONLY_THE_WORD.fullmatch, self.texts_in(row).values())) and not self.has_a_date(row)

    def is_an_item(self, row: int) -> bool:
        """Whether it has a date, or a name or code that is no label and that the row above lacks."""
        own = (text for at, text in self.texts_in(row).items() if text != self._columns[at][row - 1])
        return self.has_a_date(row) or not all(map(_LABEL.fullmatch, own))

    def rows_with_figures_above(self, row: int) -> int:
        return max((sum(map(bool, self._amounts[at][:row])) for at in self.figures_in(row)), default=0)

    def is_largest(self, row: int) -> bool:
        return all(abs(value) >= max(map(abs, self._amounts[at])) for at, value in self.figures_in(row).items())

    def may_end_with_its_sum(self) -> bool:
        """A quick test, by the first rows. A column that counts the rows is passed over."""
        end = min(self._count - 1, ROWS_THAT_TELL)
        return any(
            abs(column[-1]) + ROUNDING >= abs(sum(each for each in column[:end] if _is_number(each)))
            for column in self._columns
            if _is_number(column[-1]) and self._count > 3
            if self._count <= ROWS_THAT_TELL or abs(column[-1] - (column[-2] if _is_number(column[-2]) else 0)) > 1
        )

    def closing_rows(self, totals: set[int]) -> set[int]:
        """Those under a total at the table's end that are no items, as a tax and an average are."""
        rows: set[int] = set()
        for row in range(self._count - 1, max(self._count - CLOSING_ROWS, 0), -1):
            if row in totals and row - 1 not in totals and not self._is_closing(row - 1):
                return rows
            is_part_of_a_later_total = not rows.isdisjoint(totals) and not self.is_sparse(row)
            if row not in totals and (is_part_of_a_later_total or not self._is_closing(row)):
                break
            rows.add(row)
        return set()

    def _is_closing(self, row: int) -> bool:
        return any(isinstance(column[row], str) and _UNDER_A_TOTAL.fullmatch(column[row]) for column in self._columns)

    def groups_within(self, total: int, left_out: set[int]) -> set[int]:
        """The rows of groups in a report that has nothing but its total to tell them by."""
        rows = [at for at in range(total) if at not in left_out]
        for place, stated in sorted(self.figures_in(total).items(), key=lambda each: -abs(each[1])):
            if groups := group_rows([self._amounts[place][at] for at in rows], stated):
                return {rows[at] for at in groups}
        return set()

    def groups_with_no_total(self) -> set[int]:
        """Those of a pivot table, which has one column of names and no dates."""
        names = sum(isinstance(column[0], str) for column in self._columns)
        if self._count > MOST_ROWS_OF_A_PIVOT or names != 1 or self.has_a_date(0):
            return set()
        found = list(map(group_rows_with_no_total, self._amounts.values()))
        return next((rows for rows in found if rows and 2 * found.count(rows) >= len(found)), set())

    def sums_among(self, candidates: list[int], labels: dict[int, str], known: set[int]) -> set[int]:
        """Those that sum the rows above them, back to the top or to an earlier total, or else the rows below them."""
        totals, below = set(known), self._sums_before({*candidates, *known})
        running = dict.fromkeys(self._amounts, 0.0)  # of the rows of data so far
        starts = {at: [(0.0, 0)] for at in self._amounts}  # for each place where a sum may begin: `running`, and it
        done = 0
        for row, following in zip(candidates, [*candidates[1:], self._count], strict=True):
            for at, column in self._amounts.items():
                running[at] += sum(column[each] for each in range(done, row) if each not in totals)
            done, votes = row, Counter[tuple[int, int]]()  # by the rows that a figure is the sum of
            for at, value in (figures := self.figures_in(row)).items():
                slack = 0.5 if abs(value) > 20 and value % 1 == 0 and row in labels else ROUNDING  # it may be rounded
                low, high = (running[at] - value + sign * (slack + abs(value) * 1e-12) for sign in (-1, 1))
                near = starts[at][bisect_left(starts[at], (low,)) : bisect_right(starts[at], (high, row))]
                votes.update((start, row) for _sum, start in near[-ROWS_THAT_TELL:])
                ends = {following, self._count} if row in labels else ()
                votes.update((row + 1, end) for end in ends if is_near(value, below[at][end] - below[at][row]))
            if any(
                self._is_enough(row, labels.get(row), count / len(figures), end - start)
                for (start, end), count in votes.items()
            ):
                totals.add(row)
                for at, places in starts.items():
                    insort(places, (running[at], row + 1))
        return totals

    def _is_enough(self, row: int, label: str | None, share: float, rows: int) -> bool:
        """`share` of the row's figures are the sums of so many rows. Others may be averages, or percentages."""
        if label is None:
            return share > 0.5 and rows > (1 if self.is_sparse(row) else 2) and not self.has_a_date(row)
        if rows == 1 and self.is_an_item(row):
            return False
        if self.is_sparse(row):
            return share >= 1 / 3
        return share >= 0.5 if _ONLY_THE_WORD.fullmatch(label) else share > 0.5 and rows > 1

    def rows_of_groups(self, named: set[int]) -> set[int]:
        """Rows with no such word, which lack the same cell, and each sum the rows next to them. Ledgers have those."""
        for place in self._usual:
            column = self._columns[place]
            if self._count > 4 and any(cell is None for cell in (*column[:ROWS_THAT_TELL], *column[-ROWS_THAT_TELL:])):
                rows = [
                    at for at, cell in enumerate(column) if cell is None and at not in named and self.figures_in(at)
                ]
                if len(rows) > 1 and not any(map(self.has_a_date, rows)) and (groups := self._as_groups(rows, named)):
                    return groups
        return set()

    def _as_groups(self, rows: list[int], named: set[int]) -> set[int]:
        """All of them or none. A group may hold further ones."""
        before = self._sums_before({*rows, *named})
        for edges in (zip(rows, [*rows[1:], self._count], strict=True), zip([-1, *rows[:-1]], rows, strict=True)):
            sizes, summed = [], 0
            for row, (start, end) in zip(rows, edges, strict=True):
                if end - start > 1:
                    figures = self.figures_in(row)
                    sums = (
                        is_near(value, before[at][end] - before[at][max(start, 0)]) for at, value in figures.items()
                    )
                    summed += 2 * sum(sums) > len(figures)
                    sizes.append(end - start - 1)
            if summed == len(sizes) > 1 and max(sizes) > 1 and summed >= LEAST_SHARE_OF_GROUPS * len(rows):
                return set(rows)
        return set()

    def _sums_before(self, left_out: set[int]) -> dict[int, list[float]]:
        """For each column of numbers, the sum of the rows before each place."""
        return {
            at: [0, *accumulate(0 if row in left_out else value for row, value in enumerate(column))]
            for at, column in self._amounts.items()
        }


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)
