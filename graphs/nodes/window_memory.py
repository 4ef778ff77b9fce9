from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import _
from graphs.engine.step import Step
from graphs.nodes.support.memory import MEMORY_PORT, TURNS, Memory, turns_in


async def resolve(step: Step) -> Memory:
    turns = turns_in(await step.recall())
    return Memory(step, turns[max(0, len(turns) - step.settings["turns"]) :])


NODE = NodeType(
    key="window_memory",
    title=_("Window memory"),
    icon="gallery-horizontal-end",
    role=Role.CONFIG,
    help=_("Remembers the last few turns of the conversation."),
    outputs=(MEMORY_PORT,),
    settings=(TURNS,),
    glance="turns",
    run=resolve,
)
