"""What the two loops share."""

from collections.abc import Iterator

from graphs.engine.phrases import Phrase, _
from graphs.engine.plan import PlannedNode
from graphs.engine.problems import Problem
from graphs.engine.wires import V


def output_is_read(loop: PlannedNode) -> bool:
    return any(wire.source_port == "output" and V in wire.channels for wire in loop.wires_out)


def unless_next_is_wired(loop: PlannedNode, consequence: Phrase) -> Iterator[Problem]:
    if not any(wire.returns for wire in loop.wires_in):
        sentence = _(
            "Nothing returns to “next” of “%(node)s”. %(consequence)s", node=loop.name, consequence=consequence
        )
        yield Problem("warning", "no_next", sentence, node=loop.id, field="next")
