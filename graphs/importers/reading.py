"""Tells whose file it is, by what it holds, and reads it."""

import re
from dataclasses import dataclass, field

from graphs.documents.decoding import decoded
from graphs.engine import graphfile, limits
from graphs.engine.graph import Graph
from graphs.engine.graphfile import BadGraphFile
from graphs.engine.phrases import _
from graphs.engine.shapes import Malformed
from graphs.engine.values import Value, parse_json
from graphs.importers.data import Data
from graphs.importers.drawing import Drawing, Remark


@dataclass(frozen=True)
class Imported:
    graph: Graph
    builder: str = ""  # empty for a file of our own
    remarks: list[Remark] = field(default_factory=list)
    triggers: list[dict[str, str]] = field(default_factory=list)

    @property
    def is_complete(self) -> bool:
        return all(remark.level != "missing" for remark in self.remarks)

    def notes(self) -> list[dict[str, str]]:
        return [{"node": each.node, "level": each.level, "message": str(each.message)} for each in self.remarks]


def read(content: bytes) -> Imported:
    """A graph file, or an export of Dify or Langflow. Raises Failure."""
    try:
        return Imported(graphfile.read(content))
    except BadGraphFile:
        document = _document_in(content)
        if not (builder := _builder_of(document)):
            raise
    try:
        drawing = _draw(builder, document)
    except Malformed as error:
        sentence = _("This export of %(builder)s is damaged or cut off: %(cause)s.", builder=builder, cause=error)
        raise BadGraphFile(sentence) from None
    graph, remarks = drawing.finished()
    return Imported(graph, builder, remarks, drawing.triggers)


def _document_in(content: bytes) -> Value:
    """None leaves it to the reader of graph files to say what is wrong."""
    if content.startswith(b"PK\x03\x04"):
        raise BadGraphFile(_("This is a zip. Unpack it, and import its flows one at a time."))
    if len(content) > limits.FILE_BYTES or not (plain := decoded(content)):
        return None
    if plain.text.lstrip().startswith(("{", "[")):
        try:
            return parse_json(plain.text)
        except ValueError:
            return None
    if not re.search(r"^(app|kind|workflow|model_config):", plain.text, re.MULTILINE):
        if re.match(r"(#.*\n|---|\s)*+[\w-]+:\s", plain.text):
            raise BadGraphFile(_("This YAML file is not a Dify export: it has no “app”."))
        return None
    if plain.is_damaged:
        raise BadGraphFile(_("The file is not UTF-8 or UTF-16 text. Save it as UTF-8."))
    from graphs.importers.bounded_yaml import parse_yaml

    return parse_yaml(plain.text)


def _builder_of(document: Value) -> str:
    several = document.get("flows") if isinstance(document, dict) else document
    first = several[0] if isinstance(several, list) and several else document
    if not isinstance(first, dict) or "format" in first:
        return ""
    if builder := _unreadable_builder(first):
        raise BadGraphFile(_("This is an export of %(builder)s, which Provod cannot read.", builder=builder))
    if "app" in first or "workflow" in first or first.get("kind") in ("app", "graph", "rag_pipeline"):
        return "Dify"
    if not ("is_component" in first or (isinstance(first.get("data"), dict) and "nodes" in first["data"])):
        return ""
    if first is not document:
        raise BadGraphFile(_("This file holds a list of Langflow's flows. Export them one at a time."))
    return "Langflow"


def _unreadable_builder(document: dict[str, Value]) -> str:
    if {"nodes", "connections"} <= document.keys():
        return "n8n"
    nodes = document.get("nodes")
    details = (node.get("data") for node in nodes if isinstance(node, dict)) if isinstance(nodes, list) else ()
    has_anchors = any(isinstance(each, dict) and "inputAnchors" in each for each in details)
    return "Flowise" if has_anchors or document.keys() & {"flowData", "ChatFlow"} else ""


def _draw(builder: str, document: Value) -> Drawing:
    from graphs.importers.dify import converters as dify
    from graphs.importers.langflow import converters as langflow

    return (dify if builder == "Dify" else langflow).draw(Data(document))
