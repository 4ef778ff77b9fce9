"""Costs and budgets when something is amiss: a crash, a missing price, a busy server, a wrong clock."""

import asyncio
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from unittest.mock import Mock
from uuid import UUID

import pytest
from django.db import IntegrityError
from django.utils import timezone

from chat.journal import writer
from chat.runs import claiming, executor
from graphs.costs import ledger
from graphs.costs.ledger import Ledger, Payer
from graphs.costs.repricing import REPRICE
from graphs.costs.totals import total_of
from graphs.infra.database import in_database, in_transaction
from graphs.models import Call, Connection, Publication, Spending, Team, own_team
from graphs.providers import client, retries
from graphs.providers.connection import server_connection
from graphs.providers.messages import UNWATCHED
from tests.support.graphs import CHAT, node
from tests.support.provider import Pause, Refuse
from tests.support.sockets import Tab, eventually

TWO_CALLS = CHAT.replace("reply.output>", "model.llm>second.llm reply.output>second.input second.output>")


class AYearAhead(datetime):
    @classmethod
    def now(cls, tz=None):
        return datetime.now(tz) + timedelta(days=366)


@pytest.fixture
def team(ada):
    return own_team(ada)


@pytest.fixture
def priced(monkeypatch):
    monkeypatch.setenv("PROVOD_PRICES", "* 1000 2000")  # so the usual reply costs 2.5 cents


async def sums():
    """Of the single calls, which those of the days must equal."""
    calls, days = [await in_database(total_of, model.objects.all()) for model in (Call, Spending)]
    assert calls == days
    return calls


async def percent_of(team):
    return await in_database(lambda: Team.objects.get(pk=team.pk).percent_used)


async def test_a_call_is_stored_as_unknown_while_it_is_under_way(program, provider, priced, monkeypatch):
    monkeypatch.setattr(writer, "LAZY_FLUSH_SECONDS", 0)
    provider.script(pause := Pause(), "done")
    run = await program.do(f"{await program.deploy()}/runs", message="hi")
    async with asyncio.timeout(20):
        while not await Call.objects.aexists():
            await asyncio.sleep(0.02)
    assert (str(await sums()), await Call.objects.filter(run=run["id"]).acount()) == ("unknown", 1)
    assert (await sums()).estimate == 10**6  # one token at $1,000 a million, which budgets count
    pause.set()
    while (await program.get(f"/runs/{run['id']}")).json()["status"] != "ok":
        await asyncio.sleep(0.02)
    assert (str(total := await sums()), total.calls, total.estimate) == ("$0.025", 1, 0)


async def test_a_call_whose_first_write_is_rejected_is_stored_when_it_ends(program, priced, monkeypatch):
    monkeypatch.setattr(Call, "save", Mock(side_effect=IntegrityError))
    route = await program.deploy(TWO_CALLS, second=node("llm_response"))
    run = await program.do(f"{route}/runs", message="hi", wait=True)
    assert (run["status"], run["answer"], str(await sums())) == ("ok", "echo: echo: hi", "$0.05")


async def test_a_crash_before_a_runs_first_write_does_not_hide_its_call(program, provider, priced, monkeypatch):
    monkeypatch.setattr(writer, "FLUSH_SECONDS", 600)
    provider.script(Pause())
    run = await program.do(f"{await program.deploy()}/runs", message="hi")
    await eventually(lambda: provider.requests)
    with monkeypatch.context() as dead:  # a process that has died stores nothing more
        dead.setattr(ledger, "_store_calls", lambda changes, write: None)
        executor.current.abandon(UUID(run["id"]))
        await eventually(lambda: not executor.current.attempts)
    assert not await Call.objects.aexists()
    await in_transaction(claiming.release_all)
    assert (await program.get(f"/runs/{run['id']}?wait=1")).json()["status"] == "ok"
    assert (str(total := await sums()), total.calls) == ("$0.025 + unknown", 2)


async def test_a_provider_that_was_never_reached_costs_nothing(program, priced, monkeypatch):
    monkeypatch.setattr(retries, "PAUSES", (0,))
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{not_listening.getsockname()[1]}/v1")
        run = await program.do(f"{await program.deploy()}/runs", message="hi", wait=True)
    assert (run["status"], run["usage"]["cost"], str(await sums())) == ("failed", 0, "$0.00")


async def test_a_request_that_was_refused_as_too_long_costs_nothing(program, provider, priced):
    provider.script(Refuse(400, "maximum context length exceeded"))
    run = await program.do(f"{await program.deploy()}/runs", message="hi", wait=True)
    assert (run["status"], run["usage"]["cost"]) == ("failed", 0)


async def test_a_model_with_no_price_counts_at_a_high_rate_until_it_is_given_one(program, provider, team, signed_in):
    provider.usage = {"prompt_tokens": 10_000, "completion_tokens": 10_000}
    own = await Connection.objects.acreate(
        team=team, name="Own", provider="compatible", base_url=provider.url, model="llama", trusted=True
    )
    await Team.objects.aupdate(budget=1)
    route = await program.deploy(CHAT, model=node("llm", connection="Own"))

    async def costs_page():
        return (await in_database(signed_in.get, f"/teams/{team.pk}/costs/")).text

    await program.do(f"{route}/runs", message="one", wait=True)
    assert (await percent_of(team), str(await sums())) == (90, "unknown")
    asking = await costs_page()
    assert all(text in asking for text in ("llama", "$15", "$75", f"/connections/{own.pk}/"))
    assert "has no price" in (await in_database(signed_in.get, f"{route}/publication/")).text
    await program.do(f"{route}/runs", message="two", wait=True)
    assert (await program.post(f"{route}/runs", json={"message": "three"})).status_code == 429

    own.prices = "llama 1 2"
    await own.asave()
    async with asyncio.timeout(20):
        while await percent_of(team) != 6:
            await asyncio.sleep(0.02)
    assert (str(total := await sums()), total.estimate, total.calls) == ("$0.06", 0, 2)
    assert "llama" not in await costs_page()
    assert (await program.do(f"{route}/runs", message="three", wait=True))["status"] == "ok"


async def test_a_price_in_the_settings_opens_a_link_again_at_the_next_start(program, provider, monkeypatch):
    provider.usage = {"prompt_tokens": 10_000, "completion_tokens": 10_000}
    await program.deploy()
    await Publication.objects.aupdate(link="open", budget="0.50")
    async with Tab("/chat/open/") as visitor:
        await visitor.say("one")
        await visitor.ended()
    assert (await Publication.objects.aget()).percent_used == 100
    monkeypatch.setenv("PROVOD_PRICES", "* 0 0")
    await in_database(REPRICE.recover)
    async with asyncio.timeout(20):
        while (await Publication.objects.aget()).percent_used:
            await asyncio.sleep(0.02)
    assert str(await sums()) == "$0.00"


async def test_calls_are_stored_while_every_thread_of_the_default_executor_is_taken(worker, provider, team):
    loop, release = asyncio.get_running_loop(), threading.Event()
    loop.set_default_executor(ThreadPoolExecutor(1))
    taken = loop.run_in_executor(None, release.wait)
    try:
        async with asyncio.timeout(10), Ledger(Payer(team.pk)):
            await client.embed(server_connection("default"), "scripted-embedding", ["text"], UNWATCHED.progress)
    finally:
        release.set()
        await taken
    assert await Call.objects.filter(ending="ok").acount() == 1


@pytest.mark.parametrize(("spent_before", "status", "percent"), [(0, 200, 50), (2, 429, 100)])
async def test_a_budget_recovers_when_the_clock_has_been_a_year_ahead(
    program, team, priced, monkeypatch, spent_before, status, percent
):
    route = await program.deploy()
    await Team.objects.aupdate(budget="0.05")
    for _time in range(spent_before):
        await program.do(f"{route}/runs", message="before", wait=True)
    with monkeypatch.context() as clock:
        clock.setattr(timezone, "datetime", AYearAhead)
        for _time in range(1 if spent_before else 2):
            await program.do(f"{route}/runs", message="ahead", wait=True)
    answer = await program.post(f"{route}/runs", json={"message": "after", "wait": True})
    assert (answer.status_code, await percent_of(team)) == (status, percent)


async def test_calls_are_stored_once_even_if_the_write_that_they_went_with_fails(worker, provider, team):
    async with Ledger(Payer(team.pk)) as ledger:
        await client.embed(server_connection("default"), "scripted-embedding", ["text"], UNWATCHED.progress)
        with pytest.raises(ZeroDivisionError):
            await ledger.store_with(lambda: 1 / 0)
    assert ((await Call.objects.aget()).ending, (await sums()).calls) == ("ok", 1)
