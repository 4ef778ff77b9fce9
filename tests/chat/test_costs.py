"""Every call is written down, added up, and held against budgets."""

import asyncio
from datetime import date

import pytest
from django.core import mail

from graphs.costs.totals import total_of
from graphs.infra.database import in_database
from graphs.models import Call, Publication, Spending, Team, own_team
from graphs.providers import prices
from tests.support.graphs import CHAT, node
from tests.support.provider import Pause, Refuse
from tests.support.sockets import Tab, eventually

TWICE = "start.output>a.input a.output>reply.input model.llm>a.llm model.llm>reply.llm reply.output>out.input"


@pytest.fixture(autouse=True)
def _prices(monkeypatch):
    monkeypatch.setenv("PROVOD_PRICES", "* 1000 2000 100")  # so the usual reply costs 2.5 cents


@pytest.fixture
def team(ada):
    return own_team(ada)


async def calls(*columns):
    return await in_database(lambda: list(Call.objects.order_by("pk").values_list(*columns)))


async def test_each_call_has_a_row_and_they_add_up(program, ada, signed_in, team):
    route = await program.deploy(TWICE, a=node("llm_response"))
    run = await program.do(f"{route}/runs", message="hi", wait=True)
    assert [run["usage"][name] for name in ("input_tokens", "output_tokens", "cost")] == [22, 14, 0.05]
    assert await calls("step", "model", "user", "cost") == [
        (at, "scripted", ada.pk, 25_000_000) for at in ("a", "reply")
    ]
    assert await in_database(total_of, Spending.objects.all()) == await in_database(total_of, Call.objects.all())
    page = (await in_database(signed_in.get, f"/teams/{team.pk}/costs/")).context
    assert [[(name, str(total)) for name, total in rows] for rows in page["tables"].values()] == [
        [(name, "$0.05")] for name in ("Test", "default", "ada")
    ]


@pytest.mark.parametrize(
    ("more", "written", "reasoning"),
    [({"completion_tokens_details": {"reasoning_tokens": 30}}, 50, 30), ({"total_tokens": 170}, 70, 20)],
)
async def test_cached_and_reasoning_tokens(program, provider, more, written, reasoning):
    provider.usage = {"prompt_tokens": 100, "completion_tokens": 50, "prompt_tokens_details": {"cached_tokens": 40}}
    provider.usage |= more
    run = await program.do(f"{await program.deploy()}/runs", message="hi", wait=True)
    assert run["usage"] == {
        "input_tokens": 100,
        "cached_tokens": 40,
        "output_tokens": written,
        "reasoning_tokens": reasoning,
        "cost": (60 * 1000 + 40 * 100 + written * 2000) / 10**6,
    }


async def test_refused_and_stopped_calls_have_rows_in_their_order_though_the_first_write_is_slow(
    program, provider, monkeypatch
):
    delays, load = [0.3], prices.load_list_for

    async def slowly(requests):
        await asyncio.sleep(delays.pop() if delays else 0)
        await load(requests)

    monkeypatch.setattr(prices, "load_list_for", slowly)
    provider.script(Refuse(429, headers={"Retry-After": "0"}))
    provider.script("half", Pause())
    run = await program.do(f"{await program.deploy()}/runs", message="hi")
    await eventually(lambda: len(provider.requests) == 2)
    assert (await program.do(f"/runs/{run['id']}/stop"))["usage"]["cost"] is None
    assert await calls("ending", "unpriced") == [("refused", 0), ("stopped", 1)]


async def test_reading_a_file_and_searching_it_are_paid_for(program, team):
    await team.knowledge_bases.acreate(name="Manual", connection="default", model="scripted-embedding")
    await program.put("/knowledge/Manual/files/a.txt", content=b"The office opens at nine.")
    while (await program.get("/knowledge/Manual")).json()["files"][0]["state"] != "ready":
        await asyncio.sleep(0.05)
    await program.do("/knowledge/Manual/search", query="office")
    while len(made := await calls("kind", "team", "unpriced")) < 2:
        await asyncio.sleep(0.05)
    assert made == [("embedding", team.pk, 1)] * 2  # this server tells no tokens


async def test_a_teams_budget_warns_refuses_and_can_be_raised(program, signed_in, team, ada, settings, cookie):
    settings.MAIL_CONFIGURED, ada.email = True, "ada@example.com"
    await ada.asave()
    route = await program.deploy()

    async def set_budget(dollars):
        url = f"/teams/{team.pk}/costs/budget/"
        return (await in_database(signed_in.post, url, {"budget": dollars}, follow=True)).text

    await set_budget("0.03")
    await program.do(f"{route}/runs", message="one", wait=True)
    assert "83% of its budget" in (await in_database(signed_in.get, f"{route}/")).text
    await program.do(f"{route}/runs", message="two", wait=True)
    await eventually(lambda: len(mail.outbox) == 2)
    assert "83%" in mail.outbox[0].subject and "100%" in mail.outbox[1].subject

    refused = await program.post(f"{route}/runs", json={"message": "three"})
    assert (refused.status_code, refused.json()["error"]["code"]) == (429, "insufficient_quota")
    async with Tab(f"{route}/", cookie) as editor:
        await editor.say("three")
        assert "budget for this month is used up" in (await editor.hear("refused"))["error"]
    assert "above zero" in await set_budget("-1")
    await set_budget("")
    assert (await program.do(f"{route}/runs", message="three", wait=True))["status"] == "ok"


async def test_a_new_month_has_a_new_budget(program, team):
    route = await program.deploy()
    await Spending.objects.acreate(team=team, day=date(2020, 1, 1), cost=10**12, connection="default")
    await Team.objects.aupdate(budget=1, budget_month=202001, budget_percent=100)
    await program.do(f"{route}/runs", message="hi", wait=True)
    assert (await Team.objects.aget(pk=team.pk)).percent_used == 2


async def test_a_links_budget_closes_only_the_link(program):
    route = await program.deploy(CHAT)
    await Publication.objects.aupdate(link="open", budget="0.02")
    async with Tab("/chat/open/") as visitor:
        await visitor.say("one")
        await visitor.ended()
        await visitor.say("two")
        assert (await visitor.hear("refused"))["error"] == "This chat has reached its limit for this month."
    assert (await program.do(f"{route}/runs", message="hi", wait=True))["status"] == "ok"


async def test_deleting_a_conversation_gives_no_money_back(program, team):
    await program.do(f"{await program.deploy()}/runs", message="hi", wait=True)
    await team.graphs.all().adelete()
    assert str(await in_database(total_of, Spending.objects.filter(team=team))) == "$0.025"


async def test_pressing_stop_is_no_way_around_a_budget(program, provider):
    await program.deploy()
    await Publication.objects.aupdate(link="open", budget="0.10")
    provider.script(*["word "] * 60, "last", Pause())
    async with Tab("/chat/open/") as visitor:
        run = await visitor.say("one")
        await visitor.hear("run", "last")
        await visitor.send_json_to({"type": "stop", "run": run})
        await visitor.ended("stopped")
        await visitor.say("two")
        assert "limit for this month" in (await visitor.hear("refused"))["error"]
    assert await calls("cost", "unpriced") == [(0, 1)]
