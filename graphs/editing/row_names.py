"""What an edit of a table does to the names of its rows.

A row's identity is the name under which it is stored, which is how wires and readers know it. The form sends that
name along with each row, so a rename is never guessed from text, and a graph file needs no ids for its rows.
"""

from typing import NamedTuple

from graphs.engine.settings import Rows, check_names, is_name
from graphs.engine.shapes import as_shape
from graphs.engine.values import Value, as_text


class RowNames(NamedTuple):
    renamed: dict[str, str]  # the new name, by the old
    removed: set[str]


def changed_names(setting: Rows, stored: Value, typed: Value, identities: list[str | None] | None) -> RowNames:
    """`identities` has the stored name of each row of `typed`, or None for a new row.

    Raises Failure if a row that has a name would get one that cannot be used.
    """
    before, after = _names_in(setting, setting.to_form(stored)), _names_in(setting, typed)
    renamed = {}
    for old, new in zip(after if identities is None else identities, after, strict=False):
        if old and old in before and old != new:
            check_names([name for name in after if name == new])
            renamed[old] = new
    kept = set(after) - set(renamed.values())
    return RowNames(renamed, set(before) - kept - renamed.keys())


def identities_of(setting: Rows, shown: list[dict[str, Value]]) -> list[str | None]:
    """For each row of the form. Nothing can refer to a row whose name is unusable, or is that of an earlier row."""
    identities: list[str | None] = []
    for name in _names_in(setting, shown):
        identities.append(name if is_name(name) and name not in identities else None)
    return identities


def _names_in(setting: Rows, rows: Value) -> list[str]:
    column = setting.columns[0].name
    return [as_text(row.get(column)) for row in as_shape(rows, list[dict[str, Value]])]
