"""Makes the tool calls of one reply, and puts their results into the prompt."""

import logging
from functools import partial
from itertools import takewhile

from graphs.agents.earlier_results import Calling, current_call
from graphs.agents.toolbox import Toolbox
from graphs.asking.prompt import Prompt
from graphs.engine.phrases import Failure, LimitReached, _
from graphs.engine.step import Action, Step
from graphs.engine.values import Value, as_text, parse_json
from graphs.nodes.support.tools import DECLINED, MadeFile, WithPictures, refuse_missing
from graphs.providers import tool_parameters
from graphs.providers.messages import Message

logger = logging.getLogger(__name__)

RESULT_CHARS = 1_000_000
INTERRUPTED = "The call was interrupted, and may not have run."


async def call_all(step: Step, toolbox: Toolbox, calls: list[dict[str, Value]], prompt: Prompt) -> None:
    """Makes the calls at once. Each has a result in the prompt from the start, in case the turn is broken off."""

    async def call_and_note(action: Action, call: dict[str, Value], result: Message) -> None:
        before = [each["function"]["name"] for each in takewhile(lambda other: other is not call, calls)]
        current_call.set(Calling(prompt, results, before, toolbox.gives_data))
        result |= await _call(step, action, toolbox, **call["function"])
        if action.id in step.owner.calls_with_errors:
            prompt.holding_errors.append(result)

    results = [{"role": "tool", "tool_call_id": call["id"], "content": INTERRUPTED} for call in calls]
    prompt.current += results
    await step.together(
        partial(call_and_note, step.next_action(), call, result) for call, result in zip(calls, results, strict=True)
    )


async def _call(step: Step, action: Action, toolbox: Toolbox, name: str, arguments: str) -> Message:
    """A tool's failure is its result, so that the model can try something else."""
    step.run.count_step()
    parsed = _parsed(toolbox, name, arguments)
    action.enter()
    step.report_call(action, name, parsed)
    given: Value
    try:
        given, failed = await _invoke(step, toolbox, name, parsed), False
    except LimitReached:
        raise
    except Failure as failure:
        given, failed = f"Error: {failure}", True
    except Exception:
        logger.exception("The tool %r failed unexpectedly", name)
        given, failed = "Error: the tool failed unexpectedly.", True
    made: list[dict[str, Value]] = []
    if isinstance(given, MadeFile):
        given, made = given.text, [given.file]
    result, files = (given.text, given.files) if isinstance(given, WithPictures) else (as_text(given), [])
    if len(result) > RESULT_CHARS:
        result = f"{result[:RESULT_CHARS]}\n[cut after {RESULT_CHARS} characters]"
        step.note(_("The result of “%(tool)s” was cut after %(limit)s characters.", tool=name, limit=RESULT_CHARS))
    # A clock, a search or a page that failed may give something else now than before the run was interrupted.
    result = step.run.replay.results.get(action.id, result)
    step.run.count_value(result, 0)
    step.emit({"event": "tool_returned", **step.stamp(), "call": action.id, "result": result, "failed": failed})
    if made or (files and given.are_new):
        step.offer(action, made or files)
    return {"content": result} | ({"files": files} if files else {})


def _parsed(toolbox: Toolbox, name: str, arguments: str) -> Value:
    try:
        parsed = parse_json(arguments)
    except ValueError:
        return arguments
    tool = toolbox.named(name)
    return tool_parameters.with_own_names(parsed, tool.parameters) if tool and isinstance(parsed, dict) else parsed


async def _invoke(step: Step, toolbox: Toolbox, name: str, arguments: Value) -> Value:
    if not (tool := toolbox.named(name)):
        raise Failure(f"There is no tool named {name}. The tools are: {', '.join(toolbox.offered)}.")
    if not isinstance(arguments, dict):
        raise Failure("The arguments must be a JSON object.")
    refuse_missing(key for key in tool.parameters.get("required", ()) if key not in arguments)
    if tool.needs_approval and not await step.approve(
        as_text(tool.fixed | tool.as_sent(arguments) | tool.fixed), tool=name
    ):
        raise Failure(DECLINED)
    return await tool.call(arguments)
