"""What an import leaves in the place of something that has no counterpart. The palette does not offer these."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NoReturn

from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import Failure, Phrase, _
from graphs.engine.plan import PlannedNode
from graphs.engine.ports import Port
from graphs.engine.problems import Problem
from graphs.engine.settings import Json, Names, Text
from graphs.engine.step import Step
from graphs.engine.wires import RV
from graphs.nodes.support.tools import EXTENSION_OUT

SETTINGS = (Text("reason", _("Why")), Json("original", _("Its original settings")))


def _sentence(node: PlannedNode) -> Phrase:
    return _("“%(node)s” was not carried over, so replace it or delete it.", node=node.name)


async def run(step: Step) -> NoReturn:
    raise Failure(_sentence(step.node))


def advise(node: PlannedNode) -> Iterator[Problem]:
    yield Problem("error", "not_imported", _sentence(node), node=node.id)


STEP = NodeType(
    key="missing_step",
    title=_("Not carried over"),
    icon="circle-question-mark",
    help=_("It has no counterpart here. Add a node for it, wire that as this one is wired, and delete this one."),
    inputs=(Port("input", RV),),
    outputs=(Port("output", RV),),
    more_outputs=lambda settings: (Port(f"case_{name}", RV) for name in settings["cases"]),
    settings=(*SETTINGS, Names("cases", _("Its branches"))),
    glance="reason",
    run=run,
    advise=advise,
)
TOOL = replace(
    STEP,
    key="missing_tool",
    role=Role.CONFIG,
    inputs=(),
    outputs=EXTENSION_OUT,
    more_outputs=lambda settings: (),
    settings=SETTINGS,
)
