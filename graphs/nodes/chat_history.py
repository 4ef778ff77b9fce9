from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.settings import Number
from graphs.engine.step import Step
from graphs.engine.values import Value
from graphs.engine.wires import V


async def read(step: Step) -> Value:
    history, limit = await step.run.past.history(), step.settings["limit"]
    if limit is None:
        return history
    start = max(0, len(history) - limit)
    instructions = [message for message in history[:start] if message["role"] == "system"]  # an API caller's
    return instructions + history[start:]


NODE = NodeType(
    key="chat_history",
    title=_("Chat history"),
    icon="history",
    role=Role.VALUE,
    help=_("The earlier messages of this conversation, each with its role and content."),
    outputs=(Port("data", V),),
    settings=(
        Number(
            "limit",
            _("Messages"),
            whole=True,
            maximum=100_000,
            help=_("How many of the latest messages to give. Empty: all."),
        ),
    ),
    glance="limit",
    run=read,
)
