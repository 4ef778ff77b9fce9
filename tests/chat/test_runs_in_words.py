"""A run is shown in the words that people saw and chose, and not in a program's."""

from chat.journal import store
from chat.models import Conversation
from chat.traces.steps import steps_of
from graphs.infra.database import in_database
from tests.chat.test_questions_shown import CALLS, FIELDS, answered, triggered
from tests.support.graphs import node
from tests.support.provider import tool_call
from tests.support.sockets import Tab


async def test_a_forms_run_shows_labels_and_words(program, cookie):
    route = await program.deploy("start.output>out.input", start=node("entry", form=True, variables=FIELDS))
    async with Tab(f"{route}/chat/", cookie) as tab:
        await tab.say("", variables={"ok": "false", "age": "30"})
        assert '<p class="question">Your age: 30\nAgreed: No</p>' in await tab.ended()
    assert (await in_database(Conversation.objects.get)).title == "30"


async def test_the_trace_tells_a_rejected_call_from_a_failed_one(program, provider):
    provider.script(tool_call("calculator", {"expression": "1"}), tool_call("calculator", {}, "call_2", index=1))
    nodes = {"agent": node("ai_agent"), "model": node("llm"), "tool": node("tool_calculator", needs_approval=True)}
    run = await answered(program, await triggered(program, "Go", CALLS, **nodes), approved=False)
    steps = steps_of(await in_database(store.read, run["id"]))
    assert [call.rejected for step in steps for call in step.tool_calls.values()] == [True, False]
