"""A model with history or memory gets an Ask step's question and answer, as the chat shows them."""

import asyncio

import pytest

from chat.journal import store
from graphs.engine.unfinished import NO_ANSWER
from graphs.infra.database import in_database
from tests.support.graphs import node
from tests.support.sockets import Tab

pytestmark = pytest.mark.usefixtures("provider", "worker")

HISTORY = "model.llm>it.llm past.data>it.history it.output>out.input "
MEMORY = "model.llm>it.llm mind.memory>it.memory it.output>out.input "
ASKS_FIRST = "start.output>ask.input ask.output>it.input "
CITY = node("ask", question="Which city?")


@pytest.fixture
def tab(stored, cookie):
    async def open_tab(wires, **nodes):
        kind = "ai_agent" if "memory" in wires else "llm_response"
        graph = await in_database(stored, wires, it=node(kind), mind=node("buffer_memory"), **nodes)
        return Tab(graph.get_absolute_url(), cookie)

    return open_tab


async def question_waited_for(run, number):
    """Once the run has left memory, so that it goes on from its journal."""
    async with asyncio.timeout(15):
        while True:
            events = await in_database(store.read, run)
            asks = [event["ask"] for event in events if event["event"] == "approval_asked"]
            if len(asks) > number and events[-1]["event"] == "run_waiting":
                return asks[number]
            await asyncio.sleep(0.01)


async def converse(tab, message, *answers):
    run = await tab.say(message)
    for number, typed in enumerate(answers):
        ask = await question_waited_for(run, number)
        await tab.send_json_to({"type": "decide", "run": run, "ask": ask, "approved": True, "typed": typed})
    await tab.ended()


def contents(request):
    roles = [message["role"] for message in request["messages"]]
    assert roles == ["user", "assistant"] * (len(roles) // 2) + ["user"]
    return [message["content"] for message in request["messages"]]


@pytest.mark.parametrize("wires", [HISTORY, MEMORY], ids=["history", "memory"])
async def test_the_exchange_reaches_the_model_in_its_own_run_and_in_later_ones(tab, provider, wires):
    async with await tab(ASKS_FIRST + wires, ask=CITY) as one:
        await converse(one, "Weather?", {"text": "Oslo"})
        await converse(one, "Time?", {"text": "Riga"})
    first = ["Weather?", "Which city?", "Oslo"]
    assert list(map(contents, provider.requests)) == [first, [*first, "echo: Oslo", "Time?", "Which city?", "Riga"]]


async def test_fields_are_told_by_their_labels_and_a_refused_answer_is_not(tab, provider):
    form = node("ask", question="How many?", fields=[{"name": "n", "label": "Guests", "type": "number"}])
    async with await tab(ASKS_FIRST + HISTORY, ask=form) as one:
        await converse(one, "A table", {"n": "some"}, {"n": "4"})
    assert contents(provider.requests[0]) == ["A table", "How many?", 'Guests: 4\n\n{"n": 4}']


@pytest.mark.parametrize(("question", "answer"), [("{{ input }}", "Oslo"), ("Where?", "[You asked: Where?]\nOslo")])
async def test_memory_keeps_an_exchange_that_follows_the_agents_reply(tab, provider, question, answer):
    wires = f"{MEMORY} start.output>it.input it.output>ask.input"
    async with await tab(wires, ask=node("ask", question=question)) as one:
        await converse(one, "a", {"text": "Oslo"})
        await converse(one, "b", {"text": "Riga"})
    assert contents(provider.requests[-1]) == ["a", "echo: a", answer, NO_ANSWER, "b"]


async def test_an_agent_whose_reply_is_the_question_gets_neither_twice(tab, provider):
    wires = (
        "start.output>loop.input loop.body>it.event loop.value>it.input it.output>ask.input ask.output>loop.next "
        "model.llm>it.llm mind.memory>it.memory loop.output>out.input"
    )
    async with await tab(wires, ask=node("ask"), loop=node("while_loop", condition="index < 2")) as one:
        await converse(one, "a", {"text": "b"}, {"text": "c"})
    assert contents(provider.requests[-1]) == ["a", "echo: a", "b"]


async def test_a_turn_whose_answer_is_empty_stays_in_the_history(tab, provider):
    provider.script("")
    provider.script("")
    async with await tab(f"start.output>it.input {HISTORY}") as one:
        await converse(one, "a")
        await converse(one, "b")
    assert contents(provider.requests[-1]) == ["a", NO_ANSWER, "b"]
