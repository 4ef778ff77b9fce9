"""Turns that are stopped, fail, or are retried, and pages that are behind."""

import asyncio
from uuid import UUID, uuid4

import pytest

from chat.models import Conversation, Run
from chat.runs import following
from graphs.editing import library
from graphs.engine.unfinished import UNFINISHED
from graphs.infra.database import in_database
from graphs.models import Graph
from tests.support.graphs import CHAT, node
from tests.support.provider import Pause, Refuse, sse, tool_call
from tests.support.sockets import Tab

pytestmark = pytest.mark.usefixtures("provider", "worker")

AGENT = "start.output>agent.input model.llm>agent.llm agent.output>out.input sum.extension>agent.extensions"


@pytest.fixture
def chat(stored):
    return stored(f"{CHAT} past.data>reply.history").get_absolute_url()


@pytest.fixture
def agent(stored):
    graph = stored(f"{AGENT} mem.memory>agent.memory", sum=node("tool_calculator"), mem=node("buffer_memory"))
    return graph.get_absolute_url()


def told(provider):
    return [message["content"] for message in provider.requests[-1]["messages"]]


async def test_after_a_stop_the_model_is_told_the_question_and_what_was_shown(chat, cookie, provider):
    provider.script("Once upon", Pause())
    async with Tab(chat, cookie) as tab:
        run = await tab.say("a story")
        await tab.hear("run", "Once upon")
        await tab.send_json_to({"type": "stop", "run": run})
        await tab.ended("stopped")
        await tab.say("continue")
        await tab.ended()
    assert told(provider) == ["a story", f"Once upon\n\n{UNFINISHED}", "continue"]


async def test_after_a_failure_an_agent_is_told_the_calls_that_ran_and_not_the_error(agent, cookie, provider):
    provider.script(tool_call("calculator", {"expression": "6*7"}))
    provider.script(Refuse(400, "a private cause"))
    async with Tab(agent, cookie) as tab:
        await tab.say("a sum")
        await tab.ended("failed")
        await tab.say("go on")
        await tab.ended()
    request = str(provider.requests[-1]["messages"])
    assert all(words in request for words in ("a sum", "6*7", "42", UNFINISHED))
    assert "a private cause" not in request


async def test_a_good_answer_is_brought_back_after_two_failed_retries(chat, cookie, provider):
    async with Tab(chat, cookie) as tab:
        last = good = await tab.say("one")
        await tab.ended()
        for _ in range(2):
            provider.script(Refuse(400))
            last = await tab.say("one", retries=last)
            assert "data-bring-back" in await tab.ended("failed")
        for _ in range(2):
            await tab.send_json_to({"type": "bring_back", "run": last})
        back = await tab.hear("run", "echo: one")
        assert (back["run"], back["replaces"]) == (good, last)
        await tab.send_json_to({"type": "open", "conversation": tab.conversation, "last_finished": last})
        assert (await tab.hear("run"))["run"] == good
        await tab.say("two")
        await tab.hear("run", "echo: two")
    async with Tab(chat, cookie) as stale:
        await stale.send_json_to({"type": "open", "conversation": tab.conversation, "last_finished": last})
        await stale.hear("run", "echo: two")
    assert told(provider) == ["one", "echo: one", "two"]


async def test_a_retry_takes_the_variables_that_it_is_sent_with_even_none(chat, cookie):
    async with Tab(chat, cookie) as tab:
        first = await tab.say("one", variables={"tone": "dry"})
        await tab.ended()
        second = await tab.say("one", retries=first, cleared=True)
        await tab.ended()
    assert (await in_database(Run.objects.get, pk=second)).variables == {}


async def test_a_message_for_a_deleted_conversation_is_not_run_without_its_history(chat, cookie, provider):
    async with Tab(chat, cookie) as tab:
        run = await tab.say("one")
        await tab.ended()
        await in_database(Conversation.objects.all().delete)
        await tab.say("two", continues=True)
        assert (await tab.hear("deleted"))["conversation"] == tab.conversation
        receipt = str(uuid4())
        await tab.send_json_to({"type": "decide", "run": run, "ask": "a", "approved": True, "receipt": receipt})
        await tab.hear("receipt", receipt)
    assert len(provider.requests) == 1


async def test_deleting_a_graph_stops_its_answer_under_way(chat, cookie, provider):
    provider.script("Half", Pause())
    async with Tab(chat, cookie) as tab:
        run = await tab.say("one")
        await tab.hear("run", "Half")
        await in_database(library.delete, await in_database(Graph.objects.get))
        await asyncio.wait_for(following.settled(UUID(run)), 20)
    assert await following.status_of(run) == "stopped"


async def test_the_chat_says_that_a_reply_ended_at_its_limit(chat, cookie, provider):
    provider.script("Half", sse({"choices": [{"delta": {}, "finish_reason": "length"}]}) + b"data: [DONE]\n\n")
    async with Tab(chat, cookie) as tab:
        await tab.say("one")
        assert "its reply is incomplete" in await tab.ended()
