"""An agent with more tools than it is shown."""

import asyncio

import pytest

from graphs.agents import tool_search
from graphs.agents.tool_ranking import Index
from graphs.engine.declaration import NodeType, Role
from graphs.engine.planner import make_plan
from graphs.engine.replay import Replay
from graphs.engine.run import Durability, Run, RunInput, Suspended
from graphs.engine.settings import Json
from graphs.nodes.catalogue import CATALOGUE
from graphs.nodes.support.tools import EXTENSION_OUT, Tool, approvable
from tests.nodes.test_agents import AGENT, CALCULATOR, offered
from tests.nodes.test_lineage import replayed
from tests.support.graphs import graph, node
from tests.support.provider import tool_call
from tests.support.running import Talk

SEARCH = "find_more_tools"
SHOP = AGENT + "shop.extension>agent.extensions calc.extension>agent.extensions "
REMEMBERING = SHOP + "mem.memory>agent.memory"


def tool(name, description="", schema_chars=0):
    async def call(arguments):
        return f"{name} is done"

    return Tool(name, description, {"type": "object", "properties": {"x": {"description": "x" * schema_chars}}}, call)


async def resolve(step):
    given = step.settings["given"]
    return [tool(name, "Does it.", given["chars"]) for name in given["names"]]


SERVICE = approvable(
    NodeType(
        key="many",
        title="Shop",
        icon="",
        help="",
        role=Role.CONFIG,
        outputs=EXTENSION_OUT,
        settings=(Json("given", ""),),
        run=resolve,
    )
)


def service(count=300, *names, chars=0, **settings):
    return node("many", given={"names": [*(f"item_{n}" for n in range(count)), *names], "chars": chars}, **settings)


def talk_to(wires=SHOP, **nodes):
    nodes = {"shop": service(300, "refundOrder"), "calc": CALCULATOR, "mem": node("buffer_memory")} | nodes
    talk = Talk()
    content = graph(wires, **{name: each for name, each in nodes.items() if f"{name}." in wires})
    talk.plan = make_plan(content, {**CATALOGUE, "many": SERVICE})
    return talk


def search(query, index=0):
    return tool_call(SEARCH, {"query": query}, f"search_{index}", index)


async def test_a_large_source_is_searched_and_what_is_found_stays_on_offer(provider):
    talk = talk_to(REMEMBERING)
    provider.script(search("refunding orders"))
    provider.script(tool_call("refundOrder", {}))
    assert (await talk.say()).answer == "tool said: refundOrder is done"
    await talk.say()
    assert list(map(offered, provider.requests)) == [
        ["calculator", SEARCH],
        *[["calculator", SEARCH, "refundOrder"]] * 3,
    ]
    assert provider.requests[0]["tools"][1]["function"]["description"].endswith("(301): item, refund, order")


@pytest.mark.parametrize(
    ("count", "chars", "shown"), [(63, 0, 64), (64, 0, 2), (10, 20_000, 11), (11, 20_000, 2), (11, 5_000, 12)]
)
async def test_tools_are_held_back_only_past_a_count_or_a_size(provider, count, chars, shown):
    await talk_to(shop=service(count, chars=chars)).say()
    assert len(offered(provider.requests[0])) == shown


async def test_a_smaller_source_stays_and_a_held_tool_keeps_its_name_and_can_be_called_by_it(provider):
    provider.script(tool_call("item_0", {}, "a"), tool_call("nothing", {}, "b", 1))
    turn = await talk_to(calc=service(12, SEARCH)).say()
    shown = [*(f"item_{n}_2" for n in range(12)), SEARCH, f"{SEARCH}_2"]
    assert list(map(offered, provider.requests)) == [shown, [*shown, "item_0"]]
    assert {event["result"] for event in turn.of("tool_returned")} == {
        "item_0 is done",
        f"Error: There is no tool named nothing. The tools are: {', '.join(shown)}.",
    }


async def test_the_offer_never_passes_128_and_the_latest_finds_are_in_it(provider):
    provider.models = []  # or the request for them would use up a scripted reply
    small = {f"s{n}": service(0, *(f"own_{n}_{m}" for m in range(10))) for n in range(15)}
    for step in range(3):
        provider.script(*(search(" ".join(f"item_{80 * step + 8 * n + m}" for m in range(8)), n) for n in range(10)))
    await talk_to(SHOP + " ".join(f"{name}.extension>agent.extensions" for name in small), **small).say()
    offers = list(map(offered, provider.requests))
    assert list(map(len, offers)) == [102, 127, 127, 127]
    assert {*offers[0], "item_239"} <= set(offers[-1])


async def test_large_schemas_that_were_found_give_way_to_later_ones(provider):
    provider.script(search("item"))
    provider.script(search("refund"))
    await talk_to(shop=service(20, "refund", chars=30_000)).say()
    assert [len(offered(request)) for request in provider.requests] == [2, 10, 5]
    assert offered(provider.requests[-1])[-1] == "refund"


async def test_a_skills_many_tools_are_searched_once_it_is_open(provider):
    wires = AGENT + "skill.extension>agent.extensions shop.extension>skill.tools calc.extension>skill.tools"
    for call in (tool_call("refundOrder", {}), tool_call("skill", {}), search("refund")):
        provider.script(call)
    turn = await talk_to(wires, skill=node("skill")).say()
    assert turn.of("tool_returned")[0]["failed"]
    opened = ["skill", "calculator", SEARCH]
    assert list(map(offered, provider.requests)) == [["skill"], ["skill"], opened, [*opened, "refundOrder"]]


async def test_a_sub_agent_searches_its_own_tools(provider):
    wires = AGENT + "sub.extension>agent.extensions model.llm>sub.llm shop.extension>sub.tools"
    provider.script(tool_call("assistant", {"task": "Refund it"}))
    provider.script(search("refund"))
    await talk_to(wires, sub=node("sub_agent")).say()
    assert list(map(offered, provider.requests)) == [["assistant"], [SEARCH], [SEARCH, "refundOrder"], ["assistant"]]


async def test_a_run_that_resumes_offers_what_its_journal_says_was_found(provider, monkeypatch):
    provider.script(search("refund"))
    talk = talk_to()
    _outcome, events = await replayed(talk, [])
    monkeypatch.setattr(Index, "ranked", lambda index, query: ["item_7"])  # as another release might
    returned = next(place for place, event in enumerate(events) if event["event"] == "tool_returned")
    await replayed(talk, events[: returned + 1])
    assert (len(provider.requests), provider.requests[2]) == (3, provider.requests[1])


@pytest.mark.parametrize("was_held", [True, False], ids=["as it is", "begun by a release that offered every tool"])
@pytest.mark.parametrize(("approved", "said"), [(True, "item_5 is done"), (False, "Error: The user declined")])
async def test_a_held_tool_waits_for_its_approval(provider, monkeypatch, was_held, approved, said):
    talk, events = talk_to(shop=service(needs_approval=True)), []

    def run():
        durability = Durability(Replay(list(events)), lambda: asyncio.sleep(0), True, True)
        return Run(talk.plan, RunInput("hi"), talk, talk.world, events.append, durability)

    provider.script(tool_call("item_5", {}))
    with monkeypatch.context() as patch:
        if not was_held:
            patch.setattr(tool_search, "to_hold_back", lambda new, offered: set())
        with pytest.raises(Suspended):
            await run().execute()
    [ask] = [event["ask"] for event in events if event["event"] == "approval_asked"]
    resumed = run()
    resumed.decide(ask, approved)
    assert (await resumed.execute()).finished["answer"].startswith(f"tool said: {said}")
    assert [len(offered(request)) for request in provider.requests] == [2 if was_held else 301, 3]


TOOLS = {
    "listHTTPHooks": "",
    "repos_delete": "Deletes it for good.",
    "repos_get": "Shows it. It deletes nothing.",
    "search": "",
    "отменитьЗаказ": "Возвращает деньги покупателю",
    "создать_заказ": "",
}


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("http hook", ["listHTTPHooks"]),
        ("Remove the repository", ["repos_delete"]),
        ("search for repos_get", ["repos_get"]),
        ("отмена заказов", ["отменитьЗаказ"]),
        ("новый заказ", ["создать_заказ"]),
        ("покупатели", ["отменитьЗаказ"]),
        ("the weather", []),
        ("", []),
    ],
)
def test_words_match_across_cases_stems_and_common_verbs(query, best):
    assert Index({name: tool(name, text) for name, text in TOOLS.items()}).ranked(query)[:1] == best
