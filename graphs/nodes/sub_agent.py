from dataclasses import replace

from graphs.agents.loop import MAX_STEPS, work
from graphs.agents.prompts import INSTRUCTIONS, SYSTEM, advise_on_prompts, system_prompt
from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import _
from graphs.engine.step import Step
from graphs.engine.values import as_text
from graphs.nodes.support.model import LLM_PORT, Prompt
from graphs.nodes.support.tools import (
    DESCRIPTION,
    EXTENSION_OUT,
    TOOLS_IN,
    Arguments,
    Tool,
    name_setting,
    one_string,
    slot_ports,
    slots_setting,
)

MAY_BE_INCOMPLETE = "[It ran out of steps, so this may be incomplete.]"


async def resolve(step: Step) -> list[Tool]:
    settings = step.settings

    async def call(arguments: Arguments) -> str:
        prompt = Prompt(await system_prompt(step), [{"role": "user", "content": as_text(arguments["task"])}])
        outcome = await work(step, prompt, streams=False)
        return f"{outcome.reply}\n\n{MAY_BE_INCOMPLETE}" if outcome.ran_out_of_steps else outcome.reply

    task = one_string("task", "The whole task. The sub-agent sees nothing else of the conversation.")
    return [Tool(settings["name"], settings["description"], task, call)]


NODE = NodeType(
    key="sub_agent",
    title=_("Sub-agent"),
    icon="users",
    role=Role.CONFIG,
    help=_("An agent to which another can hand a task. Its reply is the result."),
    inputs=(LLM_PORT, TOOLS_IN),
    more_inputs=slot_ports,
    outputs=EXTENSION_OUT,
    settings=(
        name_setting("assistant"),
        DESCRIPTION,
        replace(SYSTEM, help=_("Sent as written, before the instructions.")),
        INSTRUCTIONS,
        MAX_STEPS,
        slots_setting(
            "skill_",
            "tool_",
            "extension_",
            help=_("Each slot gets a port. What is wired to that port takes the slot's name."),
        ),
    ),
    glance="name",
    run=resolve,
    advise=advise_on_prompts,
)
