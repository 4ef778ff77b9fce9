"""Calls take turns at a provider that serves only a few at once."""

import asyncio

import pytest

from graphs.engine.fairness import current_client
from graphs.providers import queues, retries
from graphs.providers.connection import Connection
from tests.support.graphs import node
from tests.support.provider import Beat, Pause, Refuse
from tests.support.running import World, run
from tests.support.sockets import eventually

BUSY = "Waiting for a turn at the connection “it”, which is busy."


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(retries, "PAUSES", (0.01, 0.01, 0.01))


def connected(provider, **more):
    return World(connections={"default": Connection("it", "compatible", provider.url, model="m", **more)})


def questions(provider):
    return [body["messages"][-1]["content"] for body in provider.requests]


async def queued(person, message, world):
    current_client.set(person)
    await (turn := run(message=message, world=world)).until("waiting", text=BUSY)
    return turn


async def test_a_hundred_runs_all_get_through_a_provider_that_takes_ten(provider):
    provider.slots, provider.respond = 10, lambda body: (Beat(0.1), "Done")
    turns = [run(world=connected(provider)) for _ in range(100)]
    assert [(await turn).answer for turn in turns] == ["Done"] * 100
    assert (provider.most_open, any(turn.of("waiting", text=BUSY) for turn in turns)) == (10, True)
    assert len(provider.requests) < 300  # each is refused about once, and not at every turn of another


async def test_a_stated_limit_is_never_passed(provider):
    provider.respond = lambda body: (Beat(0.05), "Done")
    turns = [run(world=connected(provider, calls_at_once=3)) for _ in range(12)]
    assert [(await turn).answer for turn in turns] == ["Done"] * 12
    assert (provider.most_open <= 3, len(provider.requests)) == (True, 12)


async def test_people_take_turns_and_a_stopped_run_gives_up_its_place(provider):
    provider.script(pause := Pause(), "Done")
    world = connected(provider, calls_at_once=1)
    turns = [run(message="first", world=world)]
    await eventually(lambda: provider.requests)
    for message in ("ada 1", "ada 2", "ada 3", "ada 4", "bob 1"):
        turns.append(await queued(message[:3], message, world))
    turns[2].run.stop()
    pause.set()
    assert [(await turn).status for turn in turns] == ["ok", "ok", "stopped", "ok", "ok", "ok"]
    assert questions(provider) == ["first", "ada 1", "bob 1", "ada 3", "ada 4"]
    assert [event["text"] for event in turns[-1].of("waiting")] == [BUSY, ""]


async def test_one_refusal_does_not_hold_the_provider_to_one_call_for_long(provider, monkeypatch):
    monkeypatch.setattr(queues, "SHORTEST_CALM", 0.01)
    provider.script(Refuse(429))
    await run(world=connected(provider))
    pause = Pause()
    provider.respond = lambda body: (pause, "Done")
    turns = [run(world=connected(provider)) for _ in range(20)]
    await eventually(lambda: provider.open == 20)
    pause.set()
    assert [(await turn).answer for turn in turns] == ["Done"] * 20
    assert turns[-1].of("waiting", text=BUSY)


async def test_a_provider_that_serves_nobody_fails_the_whole_queue_after_one_round_of_pauses(provider):
    provider.slots = 0
    turns = [run(world=connected(provider)) for _ in range(30)]
    assert ["over its rate limit" in (await turn).error for turn in turns] == [True] * 30
    assert len(provider.requests) < 30 * 4
    provider.reset()
    provider.script(Refuse(429))
    assert (await run(world=connected(provider))).answer == "echo: hi"


async def test_pauses_differ_and_are_never_shorter_than_was_asked(provider, monkeypatch):
    pauses, sleep = [], asyncio.sleep

    class Asyncio:
        @staticmethod
        async def sleep(seconds):
            pauses.append(seconds)
            await sleep(0)

    monkeypatch.setattr(retries, "asyncio", Asyncio)
    provider.respond = lambda body: (Refuse(503, headers={"Retry-After": "2"}),)
    await run()
    assert (len(set(pauses)), min(pauses) >= 2) == (3, True)


async def test_a_model_that_is_refused_keeps_no_other_from_the_connections_slots(provider):
    provider.respond = lambda body: (Refuse(429, headers={"Retry-After": "50"}),) if body["model"] == "m" else None
    world = connected(provider, calls_at_once=1)
    refused = [run(world=world) for _ in range(3)]
    await eventually(lambda: provider.requests)
    assert (await run(world=world, model=node("llm", model="other"))).answer == "echo: hi"
    for turn in refused:
        turn.run.stop()
    assert [(await turn).status for turn in refused] == ["stopped"] * 3


async def test_a_call_waits_for_as_long_as_the_provider_serves_another(provider, monkeypatch):
    monkeypatch.setattr(queues, "SHORTEST_CALM", 0.001)
    monkeypatch.setattr(queues, "LONGEST_CALM", 0.001)
    provider.slots = 1
    provider.script(pause := Pause(), "Done")
    turns = [run(world=connected(provider)) for _ in range(2)]
    await eventually(lambda: len(provider.requests) > 30)
    pause.set()
    assert [(await turn).status for turn in turns] == ["ok", "ok"]
