"""What the Test button finds, and what is said while a provider is silent."""

import pytest

from graphs.providers import silence
from graphs.providers.connection import Connection
from graphs.providers.trial import try_out
from tests.support.provider import KEY, Pause, Refuse
from tests.support.running import World, run


def connection(provider, address=None, **more):
    return Connection("default", "compatible", address or provider.url, KEY, **more)


@pytest.mark.parametrize("model", ["", "scripted"])
async def test_a_wrong_key_fails_even_where_models_are_listed_to_anybody(provider, model):
    provider.respond = lambda body: (Refuse(401),) if body else None
    assert "key" in str((await try_out(connection(provider, model=model))).failure)


async def test_an_embedding_model_is_tried_as_one(provider):
    assert (await try_out(connection(provider, model="scripted-embedding"))).failure is None
    assert provider.seen[-1].path == "/v1/embeddings"


async def test_an_address_without_its_version_gets_the_right_one_offered(provider):
    provider.script(Refuse(404))
    assert (await try_out(connection(provider, provider.origin))).better_address == provider.url


async def test_a_silent_provider_is_reported_and_is_waited_for_once(provider, monkeypatch):
    monkeypatch.setattr(silence, "SILENCE_SECONDS", 0.01)
    provider.respond = lambda body: (Pause(),)
    turn = await run(world=World(connections={"default": connection(provider, model="scripted", idle_seconds=3)}))
    assert "has written nothing yet" in turn.of("waiting")[0]["text"]
    assert ("in time" in turn.error, len(provider.requests)) == (True, 1)
