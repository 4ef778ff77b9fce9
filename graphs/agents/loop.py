"""The loop of an agent: ask the model, run the tools that it calls, and ask again."""

import logging
from functools import partial

from graphs.engine.phrases import Failure, LimitReached, _
from graphs.engine.settings import Number
from graphs.engine.step import Action, Step
from graphs.engine.unfinished import NO_ANSWER
from graphs.engine.values import Value, as_text, parse_json
from graphs.nodes.support.model import Model, Prompt, ask
from graphs.nodes.support.tools import Tool, gather_tools, offer, refuse_missing
from graphs.providers import tool_parameters
from graphs.providers.messages import Message, ToolSpec
from graphs.replies.tags import OUTPUT

logger = logging.getLogger(__name__)

RESULT_CHARS = 100_000
INTERRUPTED = "The call was interrupted, and may not have run."
MAX_STEPS = Number(
    "max_steps", _("Max steps"), 10, minimum=1, maximum=200, whole=True, help=_("How often it may ask the model.")
)


async def work(step: Step, prompt: Prompt, streams: bool) -> str:
    """Returns the final reply. `prompt.current` grows into the whole turn."""
    model: Model = await step.pull("llm")
    offered: dict[str, Tool] = {}
    offer(offered, await gather_tools(step))
    for earlier in prompt.messages():
        _unlock(offered, earlier)  # a skill that was opened in an earlier turn stays open
    for steps_left in reversed(range(step.settings["max_steps"])):
        prompt.additions += [tool.guidance for tool in offered.values() if tool.guidance not in prompt.additions]
        specs = tuple(_spec(name, tool) for name, tool in offered.items())
        said = await ask(step, model, prompt, streams=streams, tools=specs)
        message: Message = {"role": "assistant", "content": said.text}
        if said.reply.opaque:
            message["opaque"] = said.reply.opaque
        if not said.reply.tool_calls:
            prompt.current.append(message if said.text.strip() else message | {"content": NO_ANSWER})
            return said.text
        if streams:
            step.take_back(OUTPUT)
        if not steps_left:
            break
        message["tool_calls"] = said.reply.tool_calls
        prompt.current.append(message)
        await _call_all(step, offered, said.reply.tool_calls, prompt)
        _unlock(offered, message)
    limit = step.settings["max_steps"]
    if limit < MAX_STEPS.maximum:
        sentence = _(
            "The agent was still calling tools at its limit of %(limit)s steps. Raise “Max steps”.", limit=limit
        )
    else:
        sentence = _(
            "The agent was still calling tools after %(limit)s steps, the most that it can take. "
            "Give it a smaller task, or hand parts of the task to sub-agents.",
            limit=limit,
        )
    raise Failure(sentence)


def _spec(name: str, tool: Tool) -> ToolSpec:
    # Providers take only Latin names, so any other reaches the model in the description.
    description = tool.description if tool.name.isascii() else f"{tool.name}\n{tool.description}".strip()
    return ToolSpec(name, description, tool_parameters.as_offered(tool.parameters), tool.samples)


def _tool_named(offered: dict[str, Tool], name: str) -> Tool | None:
    """`2fa` is offered as `tool_2fa`, but a prompt, a memory or a waiting run's reply may call it by its own name."""
    return offered.get(name) or (None if name[:1].isalpha() else offered.get(f"tool_{name}"[:64]))


def _unlock(offered: dict[str, Tool], message: Message) -> None:
    for call in message.get("tool_calls", ()):
        if tool := _tool_named(offered, call["function"]["name"]):
            offer(offered, tool.unlocks)


async def _call_all(step: Step, offered: dict[str, Tool], calls: list[dict[str, Value]], prompt: Prompt) -> None:
    """Makes the calls at once. Each has a result in the prompt from the start, in case the turn is broken off."""

    async def call_and_note(action: Action, call: dict[str, Value], result: Message) -> None:
        result["content"] = await _call(step, action, offered, **call["function"])
        if action.id in step.owner.calls_with_errors:
            prompt.holding_errors.append(result)

    results = [{"role": "tool", "tool_call_id": call["id"], "content": INTERRUPTED} for call in calls]
    prompt.current += results
    await step.together(
        partial(call_and_note, step.next_action(), call, result) for call, result in zip(calls, results, strict=True)
    )


async def _call(step: Step, action: Action, offered: dict[str, Tool], name: str, arguments: str) -> str:
    """A tool's failure is its result, so that the model can try something else."""
    step.run.count_step()
    try:
        parsed = parse_json(arguments)
    except ValueError:
        parsed = arguments
    if (tool := _tool_named(offered, name)) and isinstance(parsed, dict):
        parsed = tool_parameters.with_own_names(parsed, tool.parameters)
    action.enter()
    step.report_call(action, name, parsed)
    try:
        result, failed = as_text(await _invoke(step, offered, name, parsed)), False
    except LimitReached:
        raise
    except Failure as failure:
        result, failed = f"Error: {failure}", True
    except Exception:
        logger.exception("The tool %r failed unexpectedly", name)
        result, failed = "Error: the tool failed unexpectedly.", True
    if len(result) > RESULT_CHARS:
        result = f"{result[:RESULT_CHARS]}\n[cut after {RESULT_CHARS} characters]"
        step.note(_("The result of “%(tool)s” was cut after %(limit)s characters.", tool=name, limit=RESULT_CHARS))
    step.emit({"event": "tool_returned", **step.stamp(), "call": action.id, "result": result, "failed": failed})
    return result


async def _invoke(step: Step, offered: dict[str, Tool], name: str, arguments: Value) -> Value:
    if not (tool := _tool_named(offered, name)):
        raise Failure(f"There is no tool named {name}. The tools are: {', '.join(offered)}.")
    if not isinstance(arguments, dict):
        raise Failure("The arguments must be a JSON object.")
    refuse_missing(key for key in tool.parameters.get("required", ()) if key not in arguments)
    if tool.needs_approval and not await step.approve(as_text(arguments), tool=name):
        raise Failure("The user declined this call. Do not try it again.")
    return await tool.call(arguments)
