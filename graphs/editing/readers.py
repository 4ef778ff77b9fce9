"""Keeps what the steps read in line with a name that has changed."""

from collections import defaultdict

from graphs.editing.changes import SETTING, Change, Records, node_from
from graphs.editing.renamed_ports import with_one_row
from graphs.engine.declaration import Role
from graphs.engine.graph import Node
from graphs.engine.names import written
from graphs.engine.plan import PlannedNode
from graphs.engine.planner import plan_node
from graphs.engine.settings import Renames, Rows
from graphs.engine.values import Value
from graphs.inputs.fields import Fields
from graphs.nodes.catalogue import CATALOGUE

_ROOTS = {"variables": "vars", "state": "state"}  # by the entry's setting that declares their names


def settings_reading(node: Node, renames: Renames) -> dict[str, Value]:
    """The node's stored settings, with these names of the run replaced."""
    return _with_renames(node, _unless_hidden(node, renames))


def readers_that_follow(records: Records, node: PlannedNode, setting: Rows, renamed: dict[str, str]) -> list[Change]:
    """The changes to all that read the rows of this table by name. `renamed` has each new name by the old."""
    if not renamed:
        return []
    everywhere, by_node = _read_everywhere(node, setting, renamed), _read_nearby(node, setting, renamed)
    changes = []
    for key in records.nodes if everywhere else by_node:
        reader = node_from(key, records.nodes[key])
        settings = _with_renames(reader, {**_unless_hidden(reader, everywhere), **by_node.get(key, {})})
        changes += records.update("node", key, {SETTING + name: value for name, value in settings.items()})
    return changes


def _read_everywhere(node: PlannedNode, setting: Rows, renamed: dict[str, str]) -> Renames:
    """The entry's variables and state, and the fields of a step that asks for them."""
    if node.role is Role.ENTRY and (root := _ROOTS.get(setting.name)):
        return {(root, old): written(root, new) for old, new in renamed.items()}
    if isinstance(setting, Fields):
        return {("steps", node.id, old): new for old, new in renamed.items()}
    return {}


def _read_nearby(node: PlannedNode, setting: Rows, renamed: dict[str, str]) -> dict[str, Renames]:
    """By node: a tool's parameters in its own settings, and fields at a port to which nothing else is wired."""
    assert node.type
    renames: dict[str, Renames] = defaultdict(dict)
    for old, new in renamed.items():
        if old in node.type.own_names(with_one_row(node, setting, old, old)):
            # A hyphen cannot be read, so readers get an underscore, and the checker offers it to the row as well.
            renames[node.id] = {**renames[node.id], (old.replace("-", "_"), None): new.replace("-", "_")}
    if not isinstance(setting, Fields):
        return renames
    for wire in node.wires_out:
        port, reader = wire.target_port, wire.target
        is_alone = sum(other.target_port == port for other in reader.wires_in) == 1
        if node.role is Role.ENTRY and wire.source_port == "data" and is_alone:
            members: Renames = {(port, "variables", old): new for old, new in renamed.items()}
        elif node.role is Role.STEP and wire.source_port == "output" and is_alone:
            members = {(port, None, old): new for old, new in renamed.items()}
        else:
            continue
        renames[reader.id] = {**renames[reader.id], **members}
    return renames


def _unless_hidden(node: Node, renames: Renames) -> Renames:
    """A port or a parameter wins over a name of the run."""
    own_names = plan_node(node, CATALOGUE).own_names if renames else ()
    return {name: new for name, new in renames.items() if name[0] not in own_names}


def _with_renames(node: Node, renames: Renames) -> dict[str, Value]:
    if not renames or node.type not in CATALOGUE:
        return node.settings
    declared = {setting.name: setting.among(node.settings) for setting in CATALOGUE[node.type].settings}
    stored = node.settings.items()
    return {name: declared[name].renamed(value, renames) if name in declared else value for name, value in stored}
