"""Merges an author's edit of a table with what a colleague has done to it meanwhile, row by row and cell by cell."""

from dataclasses import dataclass, field
from difflib import SequenceMatcher

from graphs.editing.row_names import identities_of
from graphs.engine.settings import Rows
from graphs.engine.shapes import as_shape
from graphs.engine.values import Value, as_text

Row = dict[str, Value]  # as the form shows it


@dataclass
class Merged:
    rows: list[Row] = field(default_factory=list)
    identities: list[str | None] = field(default_factory=list)  # the stored name of each
    guessed: set[str] = field(default_factory=set)  # those identities that only a row's place suggests
    clashes: bool = False  # both have changed the same thing. The rows then have the author's choice

    def add(self, identity: str | None, row: Row) -> None:
        self.identities.append(identity)
        self.rows.append(row)


def merge(setting: Rows, base: Value, typed: Value, identities: list[str | None], stored: Value) -> Merged:
    """`base` is the table from which the author made `typed`, and `identities` are the names of its rows there."""
    base_rows, their_rows = _shown(setting, base), setting.to_form(stored)
    before, theirs = _by_identity(setting, base_rows), _by_identity(setting, their_rows)
    typed_rows = zip(identities, as_shape(typed, list[Row]), strict=False)
    my_rows = [(identity, shown) for identity, row in typed_rows for shown in _shown(setting, [row])]
    mine = {identity: row for identity, row in my_rows if identity and identity in before}
    my_new = [row for identity, row in my_rows if identity not in before]
    earlier_names = _earlier_names(setting, before, theirs)

    merged = Merged()
    for name, their_row in zip(identities_of(setting, their_rows), their_rows, strict=True):
        if name is None or (earlier := earlier_names.get(name)) is None:  # their new row, or one with no usable name
            if their_row not in base_rows or their_row in my_new:
                merged.add(name, their_row)
        elif earlier not in mine:
            merged.clashes |= their_row != before[earlier]
        elif earlier == name or mine[earlier] == before[earlier]:
            merged.add(name, _merged_cells(merged, before[earlier], mine[earlier], their_row))
        else:
            merged.clashes = True
            merged.guessed.add(name)
            merged.add(name, mine[earlier])
    for name, row in mine.items():
        if name not in earlier_names.values() and row != before[name]:  # they have removed it
            merged.clashes = True
            merged.add(None, row)
    there = list(merged.rows)
    for row in my_new:
        if row in there:
            there.remove(row)
        elif row not in base_rows or row in before.values():
            merged.add(None, row)
    return _without_namesakes(setting, merged, [row for _identity, row in my_rows])


def _merged_cells(merged: Merged, before: Row, mine: Row, theirs: Row) -> Row:
    changed = {column: cell for column, cell in mine.items() if cell != before[column]}
    merged.clashes |= any(theirs[column] not in (before[column], cell) for column, cell in changed.items())
    return theirs | changed


def _without_namesakes(setting: Rows, merged: Merged, my_rows: list[Row]) -> Merged:
    """If both have given one name to different rows, the author's row keeps it."""
    column = setting.columns[0].name
    names = [row[column] for row in merged.rows]
    kept = Merged(guessed=merged.guessed, clashes=merged.clashes)
    for identity, row in zip(merged.identities, merged.rows, strict=True):
        is_namesake = identity == row[column] and names.count(identity) > 1 and row not in my_rows
        if is_namesake and [each[column] for each in my_rows].count(identity) == 1:
            kept.clashes = True
        else:
            kept.add(identity, row)
    return kept


def _earlier_names(setting: Rows, before: dict[str, Row], theirs: dict[str, Row]) -> dict[str, str]:
    """For each of their rows that is not new, the name that it had before.

    The tables are lined up by the names that they share, and else by the other cells. So a row that has both a new name
    and new cells counts as a new one, and no choice of the author's replaces it.
    """
    shared = before.keys() & theirs.keys()

    def likenesses(rows: dict[str, Row]) -> list[object]:
        cells = (tuple(as_text(row[column.name]) for column in setting.columns[1:]) for row in rows.values())
        return [name if name in shared else others for name, others in zip(rows, cells, strict=True)]

    names = {name: name for name in shared}
    matcher = SequenceMatcher(None, likenesses(before), likenesses(theirs), autojunk=False)
    for start, their_start, count in matcher.get_matching_blocks():
        names.update(zip(list(theirs)[their_start:], list(before)[start : start + count], strict=False))
    return names


def _shown(setting: Rows, typed: Value) -> list[Row]:
    return list(setting.to_form(setting.from_form(typed)))


def _by_identity(setting: Rows, rows: list[Row]) -> dict[str, Row]:
    return {name: row for name, row in zip(identities_of(setting, rows), rows, strict=True) if name}
