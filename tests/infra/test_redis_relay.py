"""The relay between processes, on a real Redis."""

import asyncio
import json

import pytest
from redis.asyncio import Redis

from graphs.infra import redis_relay

pytestmark = pytest.mark.slow


async def test_dropped_connections_lose_no_notice_and_leave_no_task_behind(services, monkeypatch):
    monkeypatch.setattr(redis_relay, "PING_SECONDS", 0.01)
    monkeypatch.setattr(redis_relay, "BATCH_CHARS", 500)
    url, sent, heard = services.cluster()["REDIS_URL"], 0, []
    async with Redis.from_url(url, client_name="test") as redis, redis.pubsub(ignore_subscribe_messages=True) as ear:
        await ear.subscribe(f"{redis_relay.PREFIX}topic")
        relay, tasks_before = redis_relay.RedisRelay(url), asyncio.all_tasks()
        running = asyncio.create_task(relay.run())
        for _drop in range(60):
            for _notice in range(40):
                relay.forward("topic", {"type": "edited", "revision": (sent := sent + 1)})
                await asyncio.sleep(0.0005)
            for client in await redis.client_list("pubsub"):
                if client["name"] != "test":
                    await redis.client_kill_filter(_id=client["id"])
        async with asyncio.timeout(30):
            async for message in ear.listen():
                heard.append(json.loads(message["data"])[2]["revision"])
                if heard[-1] == sent:
                    break
        running.cancel()
        await asyncio.sleep(0.1)
        assert asyncio.all_tasks() == tasks_before
    assert list(dict.fromkeys(heard)) == list(range(1, sent + 1))
