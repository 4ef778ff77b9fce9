from graphs.agents.memory import MEMORY_PORT, TURNS, Memory, turns_in
from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import _
from graphs.engine.step import Step


async def resolve(step: Step) -> Memory:
    records = await step.recall()
    turns = turns_in(records)
    if left_out := max(0, len(turns) - step.settings["turns"]):
        step.note(_("Earlier turns that lie outside the memory's window: %(count)s.", count=left_out))
    return Memory(step, records, turns[left_out:])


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
