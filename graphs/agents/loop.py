"""The loop of an agent: ask the model, run the tools that it calls, and ask again."""

from typing import NamedTuple

from graphs.agents.result_reader import reader_of
from graphs.agents.tool_calls import call_all
from graphs.agents.toolbox import Toolbox
from graphs.asking.answer import ask
from graphs.asking.model import Model
from graphs.asking.prompt import Prompt
from graphs.engine.phrases import Failure, Phrase, _
from graphs.engine.settings import Number
from graphs.engine.step import Step
from graphs.engine.unfinished import NO_ANSWER
from graphs.nodes.support.tools import gather_tools
from graphs.providers.messages import Message
from graphs.replies.tags import OUTPUT

MAX_STEPS = Number(
    "max_steps",
    _("Max steps"),
    10,
    minimum=1,
    maximum=200,
    whole=True,
    help=_("How often it may ask the model. The last time, it must answer with what it has."),
)


class Outcome(NamedTuple):
    reply: str
    ran_out_of_steps: bool


async def work(step: Step, prompt: Prompt, streams: bool) -> Outcome:
    """`prompt.current` grows into the whole turn."""
    model: Model = await step.pull("llm")
    toolbox, reader, limit = Toolbox(), reader_of(prompt), step.settings["max_steps"]
    toolbox.add(await gather_tools(step))
    toolbox.take_in(prompt.messages())  # what an earlier turn has opened or found stays on offer
    # A graph that has wired `error` wants to deal with an agent that does not finish, and so gets no forced answer.
    fails_at_its_limit = step.node.has_error_wired
    for steps_left in reversed(range(limit)):
        prompt.additions += [text for text in toolbox.guidance if text not in prompt.additions]
        prompt.instructing_tools = {name for name, tool in toolbox.tools.items() if tool.gives_instructions}
        must_answer = not (steps_left or fails_at_its_limit)
        tools, spare = toolbox.specs(), toolbox.spec_if_added(reader)
        said = await ask(step, model, prompt, streams=streams, tools=tools, may_call=not must_answer, reader=spare)
        if said.offered_the_reader:
            toolbox.add_reader(reader)
        message: Message = {"role": "assistant", "content": said.text}
        if said.reply.opaque:
            message["opaque"] = said.reply.opaque
        if not said.reply.tool_calls:
            prompt.current.append(message if said.text.strip() else message | {"content": NO_ANSWER})
            if ran_out := must_answer and bool(toolbox.tools):
                step.note(_answered_at(limit, step), in_chat=True)
            return Outcome(said.text, ran_out)
        if streams:
            step.take_back(OUTPUT)
        if not steps_left:
            break
        message["tool_calls"] = said.reply.tool_calls
        start = len(prompt.current)
        prompt.current.append(message)
        await call_all(step, toolbox, said.reply.tool_calls, prompt)
        toolbox.take_in(prompt.current[start:])
    raise Failure(_still_calling_at(limit))


def _answered_at(limit: int, step: Step) -> Phrase:
    if step.links_away:
        return _("A sub-agent reached its limit of steps (%(limit)s), so its part may be incomplete.", limit=limit)
    return _("The agent reached its limit of steps (%(limit)s), so it answered with what it had found.", limit=limit)


def _still_calling_at(limit: int) -> Phrase:
    if limit < MAX_STEPS.maximum:
        return _("The agent was still calling tools at its limit of %(limit)s steps. Raise “Max steps”.", limit=limit)
    return _(
        "The agent was still calling tools after %(limit)s steps, the most that it can take. "
        "Give it a smaller task, or hand parts of the task to sub-agents.",
        limit=limit,
    )
