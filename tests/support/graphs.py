"""Graphs written in a line."""

from graphs.engine import graphfile

CHAT = "start.output>reply.input model.llm>reply.llm reply.output>out.input"
_USUAL = {
    "start": "entry",
    "out": "exit",
    "model": "llm",
    "reply": "llm_response",
    "agent": "ai_agent",
    "past": "chat_history",
}


def node(kind, /, **settings):
    return {"type": kind, "settings": settings}


def document(wires=CHAT, name="Test", **nodes):
    """A wire is `a.port>b.port`, then perhaps `=stored_type` or `=off`. The usual nodes need no declaring."""
    edges = []
    for wire in wires.split():
        ends, _, mark = wire.partition("=")
        source, target = ends.split(">")
        edges.append(
            {"from": source, "to": target} | ({"stream": False} if mark == "off" else {"edgeType": mark or None})
        )
    mentioned = {edge[end].split(".")[0] for edge in edges for end in ("from", "to")}
    nodes = {key: node(kind) for key, kind in _USUAL.items() if key in mentioned} | nodes
    return {
        "format": "provod/1",
        "name": name,
        "nodes": [{"id": key, **body} for key, body in nodes.items()],
        "edges": edges,
    }


def graph(wires=CHAT, name="Test", **nodes):
    return graphfile.from_document(document(wires, name, **nodes))
