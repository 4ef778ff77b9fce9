from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import _
from graphs.engine.step import Step
from graphs.engine.values import as_text
from graphs.nodes.hand_over import call_the_team
from graphs.nodes.support.tools import DESCRIPTION, EXTENSION_OUT, Arguments, Tool, one_string

_DESCRIPTION = "Calls a person from the team to take over. Use it when the user asks for one, or when you cannot help."
_SAMPLES = ("I want to talk to a human.", "Put me through to an operator.")


async def resolve(step: Step) -> list[Tool]:
    async def call(arguments: Arguments) -> str:
        await call_the_team(step, as_text(arguments.get("reason")))
        return "The team has been called. Say so briefly, and promise no time."

    parameters = one_string("reason", "One sentence for the team: what the user needs.", required=False)
    description = step.settings["description"] or _DESCRIPTION
    return [Tool("call_a_person", description, parameters, call, samples=_SAMPLES, gives_data=False)]


NODE = NodeType(
    key="tool_hand_over",
    title=_("Call-a-person tool"),
    icon="headset",
    role=Role.CONFIG,
    help=_("Lets an agent ask the graph's editors to take the conversation over. It must be kept for review."),
    outputs=EXTENSION_OUT,
    settings=(DESCRIPTION,),
    run=resolve,
)
