import asyncio

from graphs.agents.loop import MAX_STEPS, work
from graphs.agents.memory import MEMORY_PORT, Memory
from graphs.agents.prompts import PROMPT_SETTINGS, advise_on_prompts, ports_in_prompt, prompt_of
from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.step import Step
from graphs.engine.wires import WireType
from graphs.nodes.support.model import (
    CATCH,
    LLM_PORT,
    PROMPT_PORTS,
    STREAM_PORTS,
    catch_ports,
)
from graphs.nodes.support.tools import slot_ports, slots_setting


async def run(step: Step) -> Outputs:
    prompt = await prompt_of(step)
    memory: Memory | None = await step.pull("memory")
    turn = memory.begin_turn(prompt) if memory else None
    try:
        outcome = await work(step, prompt, streams=True)
    except (Exception, asyncio.CancelledError):
        if turn:
            turn.break_off(step.shown_so_far("output"))
        raise
    if turn:
        turn.finish()
    return {"output": outcome.reply}


NODE = NodeType(
    key="ai_agent",
    title=_("Agent"),
    icon="bot",
    help=_("A model that uses tools, skills and sub-agents until it can answer, and streams its reply."),
    inputs=(*PROMPT_PORTS, LLM_PORT, MEMORY_PORT, Port("extensions", link=WireType.LINK_EXTENSION)),
    more_inputs=slot_ports,
    outputs=STREAM_PORTS,
    more_outputs=catch_ports,
    settings=(
        *PROMPT_SETTINGS,
        MAX_STEPS,
        slots_setting(
            "tool_",
            "skill_",
            "extension_",
            help=_("Each slot gets a port. What is wired to that port takes the slot's name."),
        ),
        CATCH,
    ),
    glance="instructions",
    run=run,
    advise=advise_on_prompts,
    draws_on=ports_in_prompt,
)
