"""The components of a Langflow file, and their wires."""

import hashlib

from graphs.engine.settings import json_or_text
from graphs.engine.shapes import Malformed
from graphs.engine.values import Value
from graphs.importers.arranging import FARTHEST
from graphs.importers.data import Data
from graphs.importers.drawing import check_size
from graphs.importers.langflow.flow import Component
from graphs.importers.secrets import without_secrets

SCALE = (0.65, 0.5)  # Langflow's cards are larger


def components_in(graph: Data) -> list[Component]:
    nodes, edges = list(graph["nodes"]), list(graph["edges"])
    check_size(nodes, edges)
    customised = list(map(_is_customised, nodes))
    cleaned = Data(without_secrets(list(map(_essence, nodes, customised))))
    components = {node["id"].text: _component(node, flag) for node, flag in zip(cleaned, customised, strict=True)}
    if len(components) < len(nodes):
        raise Malformed("two nodes have one id")
    for edge in edges:
        source, target = components.get(edge["source"].text), components.get(edge["target"].text)
        output, fed = _handle(edge, "sourceHandle")["name"].text, _handle(edge, "targetHandle")
        if source and target:
            field = (fed["fieldName"] or fed["name"]).text  # a loop's way back ends at an output
            source.targets.append((output, target, field))
            target.sources.setdefault(field, []).append((source, output))
    return list(components.values())


def _is_customised(node: Data) -> bool:
    inner = node["data"]["node"]
    code, known = inner["template"]["code"]["value"].text, inner["metadata"]["code_hash"].text
    is_altered = bool(code and known) and not hashlib.sha256(code.encode(errors="replace")).hexdigest().startswith(
        known
    )
    return bool(inner["edited"]) or is_altered or node["data"]["type"].text == "CustomComponent"


def _essence(node: Data, is_customised: bool) -> dict[str, Value]:
    """Without Langflow's own code, and without the names of its global variables, which are no secrets."""
    inner, fields = node["data"]["node"], {}
    for name, field in inner["template"].mapping.items():
        if isinstance(field, dict) and not name.startswith("_") and (name != "code" or is_customised):
            is_kept_elsewhere = field.get("load_from_db") and field.get("password")
            fields[name] = {"value": "" if is_kept_elsewhere else field.get("value"), "password": field.get("password")}
    kept = {name: inner[name].value for name in ("display_name", "description", "outputs")}
    is_a_note = node["type"].text == "noteNode" or node["data"]["type"].text == "note"
    kind = "note" if is_a_note else "Group" if inner["flow"] else node["data"]["type"].text
    return {"id": node["id"].text, "type": kind, "position": node["position"].value, "template": fields, **kept}


def _component(node: Data, is_customised: bool) -> Component:
    if not (node["id"].text and node["type"].text):
        raise Malformed("a node has no id or no type")
    x, y = (node["position"][axis].number(-FARTHEST, FARTHEST) for axis in "xy")
    place = None if x is None or y is None else (x * SCALE[0], y * SCALE[1])
    return Component(node["id"].text, node["type"].text, node["display_name"].text, node, place, is_customised)


def _handle(edge: Data, side: str) -> Data:
    """It is there twice, once as JSON with œ for its quotes."""
    return edge["data"][side] or Data(json_or_text(edge[side].text.replace("œ", '"')), side)
