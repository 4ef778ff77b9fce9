"""Node types that other installed packages add, through the entry point group `provod.nodes`."""

import logging
from collections.abc import Container
from importlib.metadata import entry_points

from graphs.engine.declaration import NodeType
from graphs.engine.graphfile import IDENTIFIER

logger = logging.getLogger(__name__)

GROUP = "provod.nodes"


def installed_types(taken: Container[str]) -> list[NodeType]:
    """A faulty one is logged and left out. The server still starts, and graphs that use it keep their nodes."""
    found: dict[str, NodeType] = {}
    for entry in sorted(entry_points(group=GROUP), key=lambda entry: (entry.name, entry.value)):
        try:
            node = entry.load()
        except Exception:
            logger.exception("The node type %s could not be loaded", entry.value)
            continue
        if not (isinstance(node, NodeType) and IDENTIFIER.fullmatch(node.key)):
            logger.error("%s is left out: it is not a NodeType with a valid key", entry.value)
        elif node.key in taken or node.key in found:
            logger.error("%s is left out: the key %r is taken", entry.value, node.key)
        else:
            found[node.key] = node
    return list(found.values())
