from graphs.agents.prompts import HISTORY_PORT, PROMPT_SETTINGS, advise_on_prompts, ports_in_prompt, prompt_of
from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import _
from graphs.engine.step import Step
from graphs.nodes.support.model import (
    CATCH,
    LLM_PORT,
    PROMPT_PORTS,
    STREAM_PORTS,
    ask,
    catch_ports,
)


async def run(step: Step) -> Outputs:
    said = await ask(step, await step.pull("llm"), await prompt_of(step), streams=True)
    return {"output": said.text}


NODE = NodeType(
    key="llm_response",
    title=_("LLM response"),
    icon="message-square-text",
    help=_("Asks a model once, and streams its reply."),
    inputs=(*PROMPT_PORTS, HISTORY_PORT, LLM_PORT),
    outputs=STREAM_PORTS,
    more_outputs=catch_ports,
    settings=(*PROMPT_SETTINGS, CATCH),
    glance="instructions",
    run=run,
    advise=advise_on_prompts,
    draws_on=ports_in_prompt,
)
