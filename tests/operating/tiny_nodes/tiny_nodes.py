"""A package that adds a node type to Provod, and gets two more wrong."""

from dataclasses import replace

from graphs.engine.declaration import NodeType
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.values import as_text
from graphs.engine.wires import RV


async def run(step):
    return {"output": as_text(step.input)[::-1]}


REVERSE = NodeType(
    key="reverse",
    title=_("Backwards"),
    help=_("Turns a text round."),
    icon="no-such-icon",
    inputs=(Port("input", RV),),
    outputs=(Port("output", RV),),
    run=run,
)
IMPOSTOR = replace(REVERSE, key="template")
