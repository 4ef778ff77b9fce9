from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import Failure, _
from graphs.engine.ports import Port
from graphs.engine.step import Step
from graphs.engine.values import Value, as_text
from graphs.engine.wires import V
from graphs.nodes.support.files import is_file
from graphs.nodes.support.model import (
    CATCH,
    LLM_PORT,
    PROMPT_PORTS,
    STREAM_PORTS,
    ask,
    catch_ports,
)
from graphs.nodes.support.prompts import PROMPT_SETTINGS, advise_on_prompts, prompt_of
from graphs.providers.messages import Message


def read_history(history: Value) -> tuple[list[list[Message]], list[str]]:
    """Its turns, and apart from them its system messages."""
    turns: list[list[Message]] = []
    instructions = []
    for message in history if isinstance(history, list) else [history] if history else []:
        if not (isinstance(message, dict) and message.get("role") in ("user", "assistant", "system")):
            raise Failure(_("The port “history” takes a list of messages, each with a role and content."))
        content = as_text(message.get("content"))
        if message["role"] == "system":
            instructions.append(content)
            continue
        if message["role"] == "user" or not turns:
            turns.append([])
        turns[-1].append({"role": message["role"], "content": content})
        if isinstance(files := message.get("files"), list) and message["role"] == "user":
            turns[-1][-1]["files"] = list(filter(is_file, files))
    return turns, instructions


async def run(step: Step) -> Outputs:
    prompt = await prompt_of(step)
    prompt.earlier, prompt.additions = read_history(step.inputs.get("history"))
    said = await ask(step, await step.pull("llm"), prompt, streams=True)
    return {"output": said.text}


NODE = NodeType(
    key="llm_response",
    title=_("LLM response"),
    icon="message-square-text",
    help=_("Asks a model once, and streams its reply."),
    inputs=(*PROMPT_PORTS, Port("history", V), LLM_PORT),
    outputs=STREAM_PORTS,
    more_outputs=catch_ports,
    settings=(*PROMPT_SETTINGS, CATCH),
    glance="instructions",
    run=run,
    advise=advise_on_prompts,
)
