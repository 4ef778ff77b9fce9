"""Retrying only the failed passes of For each."""

import asyncio

import pytest
from aiohttp import web

from graphs.engine.carrying_over import carried_over
from graphs.engine.replay import Replay
from graphs.engine.run import Durability, Run, RunInput
from tests.support.graphs import node
from tests.support.provider import Refuse, tool_call
from tests.support.running import Talk, World, plan, text

pytestmark = pytest.mark.usefixtures("outbound_closed")

BODY = "each.item>reply.input model.llm>reply.llm reply.output>each.next"
LOOP = f"start.output>each.input {BODY} each.output>out.input"


def each(items="['a', 'b', 'c']", **settings):
    return node("for_each", items=items, **{"on_error": "skip"} | settings)


async def execute(talk, journal):
    events = list(journal)
    durability = Durability(Replay(journal), lambda: asyncio.sleep(0), True, True)
    return (
        await Run(talk.plan, RunInput("hi"), talk, talk.world, events.append, durability).execute()
    ).finished, events


@pytest.fixture
def retried(provider):
    """Runs a graph while the model refuses "b", and then again. Gives the second ending, and what that run asked."""

    async def twice(talk):
        provider.respond = lambda body: [Refuse(400)] if body["messages"][-1]["content"] == "b" else None
        _finished, journal = await execute(talk, [])
        provider.reset()
        finished, events = await execute(talk, carried_over(journal))
        assert not [event for event in events if event["event"] == "pass_failed"]
        return finished, [request["messages"][-1]["content"] for request in provider.requests]

    return twice


@pytest.mark.parametrize(("on_error", "asked_again"), [("skip", ["b"]), ("null", ["b"]), ("fail", ["b", "c"])])
async def test_only_what_is_missing_is_paid_for(retried, on_error, asked_again):
    finished, asked = await retried(Talk(LOOP, each=each(on_error=on_error)))
    assert (finished["value"], finished["remarks"], asked) == (["echo: a", "echo: b", "echo: c"], [], asked_again)


async def test_steps_before_the_loop_are_kept_and_those_after_it_run_again(retried):
    wires = f"start.output>first.input first.output>each.input {BODY} each.output>last.input last.output>out.input"
    nodes = {"first": node("llm_response"), "last": node("llm_response", prompt="{{ input | length }}")}
    finished, asked = await retried(Talk(f"{wires} model.llm>first.llm model.llm>last.llm", each=each(), **nodes))
    assert (finished["answer"], asked) == ("echo: 3", ["b", "3"])


async def test_an_outer_loop_keeps_its_other_passes(retried):
    wires = f"start.output>outer.input outer.item>each.input {BODY} each.output>outer.next outer.output>out.input"
    finished, asked = await retried(Talk(wires, outer=each("[['a', 'b'], ['c']]"), each=each("input")))
    assert (finished["value"], asked) == ([["echo: a", "echo: b"], ["echo: c"]], ["b"])


async def test_a_loop_in_a_called_graph(retried):
    world = World(graphs={"inner": plan(LOOP, each=each())})
    wires = "start.output>call.input call.output>count.input count.output>out.input"
    nodes = {"call": node("subgraph", graph="inner", result="value"), "count": text("{{ input | length }}")}
    finished, asked = await retried(Talk(wires, world, **nodes))
    assert (finished["answer"], asked) == ("3", ["b"])


async def test_a_failed_pass_does_not_change_the_state_twice(retried):
    wires = "start.output>each.input each.item>count.input count.output>reply.input model.llm>reply.llm "
    wires += "reply.output>each.next each.output>say.input say.output>out.input"
    nodes = {"start": node("entry", state={"n": 0}), "count": node("set_state", values={"n": "state.n + 1"})}
    finished, asked = await retried(Talk(wires, each=each(), say=text("{{ state.n }}{{ input | length }}"), **nodes))
    assert (finished["answer"], asked) == ("33", ["b"])


async def test_an_agent_that_failed_after_acting_does_not_act_again(provider, site):
    def respond(body, is_down=False):
        item, last = body["messages"][0]["content"], body["messages"][-1]
        if last["role"] != "tool":
            return [tool_call("http", {})]
        return [Refuse(400)] if is_down and item == "b" else ["done"]

    wires = "start.output>each.input each.item>agent.input model.llm>agent.llm post.extension>agent.extensions "
    post = node("tool_http", method="POST", url=site.url, body="{{ steps.each.item }}")
    talk = Talk(f"{wires} agent.output>each.next each.output>out.input", each=each(), post=post)
    provider.respond = lambda body: respond(body, is_down=True)
    _finished, journal = await execute(talk, [])
    provider.respond = respond
    finished, _events = await execute(talk, carried_over(journal))
    assert (finished["value"], [request.body for request in site.seen]) == (["done"] * 3, ["a", "b", "c"])


POSTS = "start.output>each.input each.item>post.input post.output>each.next each.output>out.input"


async def test_a_request_that_was_refused_is_made_again(site):
    talk = Talk(POSTS, each=each(), post=node("http_request", method="POST", url=site.url, body="{{ input }}"))
    site.reply = lambda: web.Response(status=500 if len(site.seen) == 2 else 200, text="fine")
    _finished, journal = await execute(talk, [])
    finished, _events = await execute(talk, carried_over(journal))
    assert (finished["value"], [request.body for request in site.seen]) == (["fine"] * 3, ["a", "b", "c", "b"])


async def test_one_that_was_under_way_is_reported_before_it_is_made_again(site):
    post = node("http_request", method="POST", url=site.url, body="{{ input }}")
    talk = Talk(POSTS, each=each("['a', 'b']", on_error="fail", concurrency=2), post=post)
    site.reply = lambda: web.Response(status=500) if len(site.seen) == 2 else None
    _finished, journal = await execute(talk, [])
    site.reply = lambda: web.Response(text="fine")
    finished, _events = await execute(talk, carried_over(journal))
    assert "may or may not have finished" in finished["error"]
    assert [request.body for request in site.seen].count(site.seen[0].body) == 1
