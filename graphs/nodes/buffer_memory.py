from graphs.agents.memory import MEMORY_PORT, Memory, turns_in
from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import _
from graphs.engine.step import Step


async def resolve(step: Step) -> Memory:
    records = await step.recall()
    return Memory(step, records, turns_in(records))


NODE = NodeType(
    key="buffer_memory",
    title=_("Buffer memory"),
    icon="database",
    role=Role.CONFIG,
    help=_("Remembers every turn of the conversation, tool calls included."),
    outputs=(MEMORY_PORT,),
    run=resolve,
)
