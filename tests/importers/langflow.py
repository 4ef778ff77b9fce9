"""Small Langflow exports, written in a few lines."""

import hashlib
import json

CODE = "raise SystemExit('this is never run')"


def file(edges, **components):
    """An edge is `a.output>b.field`."""
    components = {"chat": component("ChatInput"), "out": component("ChatOutput")} | components
    ends = [[end.split(".") for end in edge.split(">")] for edge in edges.split()]
    wired = {key for pair in ends for key, _name in pair}
    nodes = [
        {"id": key, "type": "genericNode", "position": {"x": 400 * place, "y": 0}, "data": {**data, "id": key}}
        for place, (key, data) in enumerate(components.items())
        if key in wired
    ]
    listed = [
        {"source": a, "target": b, "data": {"sourceHandle": {"name": output}, "targetHandle": {"fieldName": field}}}
        for (a, output), (b, field) in ends
    ]
    return json.dumps({"name": "Flow", "is_component": False, "data": {"nodes": nodes, "edges": listed}}).encode()


def component(kind, code=CODE, **fields):
    template = {name: {"value": value, "password": name == "token_of_mine"} for name, value in fields.items()}
    node = {
        "display_name": kind,
        "template": template | {"code": {"value": code}},
        "metadata": {"code_hash": hashlib.sha256(CODE.encode()).hexdigest()[:12]},
    }
    return {"type": kind, "node": node}
