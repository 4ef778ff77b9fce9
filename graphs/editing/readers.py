"""Keeps what the steps read in line with a name that has changed."""

from graphs.editing.changes import SETTING, Change
from graphs.editing.drafts import Draft
from graphs.engine.declaration import Role
from graphs.engine.graph import Node
from graphs.engine.graphfile import IDENTIFIER
from graphs.engine.names import written
from graphs.engine.plan import PlannedNode
from graphs.engine.planner import plan_node
from graphs.engine.settings import Renames, Rows, Setting
from graphs.engine.values import Value
from graphs.nodes.catalogue import CATALOGUE

_ROOTS = {"variables": "vars", "state": "state"}  # by the entry's setting that declares their names


def settings_reading(node: Node, renames: Renames) -> dict[str, Value]:
    """The node's stored settings, with these names replaced."""
    if not renames or node.type not in CATALOGUE:
        return node.settings
    own_names = plan_node(node, CATALOGUE).own_names
    renames = {(root, key): new for (root, key), new in renames.items() if root not in own_names}
    declared = {setting.name: setting for setting in CATALOGUE[node.type].settings}
    stored = node.settings.items()
    return {name: declared[name].renamed(value, renames) if name in declared else value for name, value in stored}


def readers_that_follow(draft: Draft, node: PlannedNode, setting: Setting, stored: Value) -> list[Change]:
    """If storing this renames one of the entry's variables or state values, the changes to all that read it."""
    if node.role is not Role.ENTRY or setting.name not in _ROOTS or not isinstance(setting, Rows):
        return []
    root = _ROOTS[setting.name]
    before, after = (
        [row["name"] for row in setting.to_form(rows)] for rows in (node.stored.settings.get(setting.name), stored)
    )
    changed = [(old, new) for old, new in zip(before, after, strict=False) if old != new]
    if len(before) != len(after) or len(changed) != 1 or not _is_one_of(changed[0][1], after):
        return []
    [(old, new)] = changed
    readers = [each for each in draft.plan.nodes.values() if any(use.root == root for _setting, use in each.uses)]
    if not _is_one_of(old, before):  # it was blank or taken, on its way from the name that is still read
        lost = {use.key for each in readers for _setting, use in each.uses if use.root == root} - {None, *after}
        if len(lost) != 1:
            return []
        old = lost.pop()
    changes = []
    for reader in readers:
        settings = settings_reading(reader.stored, {(root, old): written(root, new)})
        changes += draft.records.update("node", reader.id, {SETTING + name: settings[name] for name in settings})
    return changes


def _is_one_of(name: str, names: list[str]) -> bool:
    return bool(IDENTIFIER.fullmatch(name)) and names.count(name) == 1
