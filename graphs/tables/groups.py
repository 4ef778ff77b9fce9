"""Finds the groups of a pivot table, or of a report with levels, whose rows look just like their items."""

from collections.abc import Sequence
from itertools import pairwise

ROUNDING = 0.0101  # by which a total may differ from the sum of its rows
MOST_LEVELS = 6
LEAST_DIFFERENT_AMOUNTS = 5  # among fewer, some are the sums of others by chance


def group_rows(amounts: Sequence[float], total: float) -> set[int]:
    """Each level adds up to the total once, so the sum of all the rows tells how many levels there are."""
    levels = round(sum(amounts) / total)
    if not (1 < levels <= MOST_LEVELS and is_near(total, sum(amounts) / levels)):
        return set()
    rows = [at for at, amount in enumerate(amounts) if amount]
    heads = _heads(amounts, rows, levels) or _heads(amounts, rows[::-1], levels) or set()
    has_a_group_of_several = any(map(heads.isdisjoint, pairwise(rows)))  # or else they may be just equal figures
    return heads if has_a_group_of_several else set()


def group_rows_with_no_total(amounts: Sequence[float]) -> set[int]:
    """With no total to bear them out, it takes two groups or more, whose amounts differ."""
    if len(set(amounts)) >= LEAST_DIFFERENT_AMOUNTS and (whole := sum(amounts)):
        for levels in range(2, MOST_LEVELS + 1):
            if len(rows := group_rows(amounts, whole / levels)) > 1:
                return rows
    return set()


def _heads(amounts: Sequence[float], rows: list[int], levels: int) -> set[int] | None:
    """None unless these rows are groups of so many levels, each with its own row first."""
    heads: set[int] = set()
    start = 0
    while levels > 1 and start < len(rows):
        head, summed = rows[start], 0.0
        for end in range(start + 1, len(rows)):
            summed += amounts[rows[end]]
            if is_near(amounts[head], summed / (levels - 1)):
                break
        else:
            return None
        if (inner := _heads(amounts, rows[start + 1 : end + 1], levels - 1)) is None:
            return None
        heads |= {head, *inner}
        start = end + 1
    return heads


def is_near(stated: float, summed: float) -> bool:
    return abs(stated - summed) <= ROUNDING + abs(stated) * 1e-9
