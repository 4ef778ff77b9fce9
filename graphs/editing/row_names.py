"""What an edit of a table does to the names of its rows.

A row's identity is the name under which it is stored, which is how wires and readers know it. The form sends that
name along with each row, so a rename is never guessed from text, and a graph file needs no ids for its rows.
"""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import starmap
from typing import NamedTuple

from graphs.engine.settings import Rows, check_names, is_name
from graphs.engine.shapes import as_shape
from graphs.engine.values import Value, as_text


class RowNames(NamedTuple):
    renamed: dict[str, str]  # the new name, by the old
    removed: set[str]
    # Those of `renamed` that only their place suggests. Wires follow them rather than go, but no text is rewritten.
    by_place: set[str]

    @property
    def certainly_renamed(self) -> dict[str, str]:
        return {old: new for old, new in self.renamed.items() if old not in self.by_place}


def changed_names(setting: Rows, stored: Value, typed: Value, identities: list[str | None] | None) -> RowNames:
    """`identities` has the stored name of each row of `typed`, or None for a new row.

    Raises Failure if a row that has a name would get one that cannot be used.
    """
    shown = setting.to_form(stored)
    before, after = _names_in(setting, shown), _names_in(setting, typed)
    claimed = after if identities is None else identities
    present_names = _renamed_meanwhile(setting, shown, typed, claimed)
    renamed = {}
    for identity, new in zip(claimed, after, strict=False):
        old = identity if identity in before else present_names.get(identity)
        if old and old != new:
            check_names([name for name in after if name == new])
            renamed[old] = new
    kept = set(after) - set(renamed.values())
    return RowNames(renamed, set(before) - kept - renamed.keys(), renamed.keys() - set(claimed))


def _renamed_meanwhile(
    setting: Rows, shown: Value, typed: Value, claimed: Sequence[str | None]
) -> dict[str | None, str]:
    """The stored name of each typed row that a colleague seems to have renamed, by the name that it claims.

    This is for an author who keeps their table over the colleague's. The two tables are lined up by the names that
    they share and else by the other cells. Rows that are left between those are paired in order.
    """
    column = setting.columns[0].name
    theirs = [(as_text(row.get(column)), row) for row in as_shape(shown, list[dict[str, Value]])]
    mine = [pair for pair in zip(claimed, as_shape(typed, list[dict[str, Value]]), strict=False) if pair[0]]
    shared = {name for name, _row in theirs} & set(claimed)

    def likeness(name: str | None, row: dict[str, Value]) -> object:
        return name if name in shared else tuple(as_text(row.get(each.name) or "") for each in setting.columns[1:])

    matcher = SequenceMatcher(None, list(starmap(likeness, mine)), list(starmap(likeness, theirs)), autojunk=False)
    names = {}
    for _kind, my_start, my_end, their_start, their_end in matcher.get_opcodes():
        if my_end - my_start <= their_end - their_start:  # otherwise some were removed, and nothing tells which
            for (my_name, _), (their_name, _) in zip(mine[my_start:my_end], theirs[their_start:], strict=False):
                if their_name not in shared:
                    names[my_name] = their_name
    return names


def identities_of(setting: Rows, shown: list[dict[str, Value]]) -> list[str | None]:
    """For each row of the form. Nothing can refer to a row whose name is unusable, or is that of an earlier row."""
    identities: list[str | None] = []
    for name in _names_in(setting, shown):
        identities.append(name if is_name(name) and name not in identities else None)
    return identities


def _names_in(setting: Rows, rows: Value) -> list[str]:
    column = setting.columns[0].name
    return [as_text(row.get(column)) for row in as_shape(rows, list[dict[str, Value]])]
