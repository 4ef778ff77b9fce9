"""Carries notices between processes, over Redis's pub/sub.

Pub/sub loses what is sent while Redis is away. So each process keeps sending itself numbered pings, and when one goes
missing it reconnects and tells its listeners to catch up from the database.
"""

import asyncio
import json
import logging
from collections import deque
from collections.abc import Iterator
from itertools import count
from uuid import uuid4

from redis.asyncio import Redis
from redis.asyncio.client import PubSub

from graphs.infra import pubsub
from graphs.infra.notices import Notice

logger = logging.getLogger(__name__)

PING_SECONDS = 0.25
SILENCE_SECONDS = 5
BACKLOG = 50_000
BATCH_CHARS = 200_000
PREFIX = "provod:"


class RedisRelay:
    """The `pubsub.Relay` of a cluster."""

    def __init__(self, url: str) -> None:
        self.connected = False
        self.first_connected = asyncio.Event()
        self._url = url
        self._origin = uuid4().hex
        self._loop = asyncio.get_running_loop()
        self._outgoing: deque[tuple[str, bool | str]] = deque(maxlen=BACKLOG)  # to follow a topic or not, or a notice
        self._pending = asyncio.Event()

    def follow(self, topic: str, wanted: bool) -> None:
        self._queue(topic, wanted)

    def forward(self, topic: str, notice: Notice, perishable: bool = False) -> None:
        """From any thread. Unless it is perishable, a notice waits for Redis to come back."""
        if self.connected or not perishable:
            self._loop.call_soon_threadsafe(self._queue, topic, json.dumps([self._origin, topic, notice]))

    async def run(self) -> None:
        while True:
            try:
                # The pings notice a silence. The client's own timeout can swallow a cancellation on Python 3.11.
                redis = Redis.from_url(self._url, socket_timeout=None)
                async with redis, redis.pubsub(ignore_subscribe_messages=True) as ear:
                    await self._serve(redis, ear)
            except Exception as error:
                if self.connected or not self.first_connected.is_set():
                    logger.warning("Redis is away: %r", error)
            finally:
                self.connected = False
            await asyncio.sleep(PING_SECONDS)

    def _queue(self, topic: str, what: bool | str) -> None:
        self._outgoing.append((topic, what))
        self._pending.set()

    async def _serve(self, redis: Redis, ear: PubSub) -> None:
        pings = f"{PREFIX}ping.{uuid4().hex}"
        async with asyncio.timeout(SILENCE_SECONDS):
            await ear.subscribe(pings, *(PREFIX + topic for topic in pubsub.topics()))
        self.connected = True
        if self.first_connected.is_set():
            logger.info("Redis is back")
            for topic in pubsub.topics():
                pubsub.deliver(topic, {"type": "resync"})
        self.first_connected.set()
        works = (self._send(redis, ear), self._receive(ear, pings), self._ping(redis, pings))
        tasks = list(map(asyncio.create_task, works))
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()

    async def _send(self, redis: Redis, ear: PubSub) -> None:
        while await self._pending.wait():
            self._pending.clear()
            while self._outgoing:
                batch = list(self._next_batch())
                notices = redis.pipeline(transaction=False)
                for topic, what in batch:
                    if isinstance(what, str):
                        notices.publish(PREFIX + topic, what)
                    else:
                        await (ear.subscribe if what else ear.unsubscribe)(PREFIX + topic)
                await notices.execute()
                for _sent in batch:  # only now, so that the next connection sends them if this one fails
                    self._outgoing.popleft()

    def _next_batch(self) -> Iterator[tuple[str, bool | str]]:
        size = 0
        for topic, what in self._outgoing:
            yield topic, what
            if (size := size + len(topic) + len(str(what))) > BATCH_CHARS:
                return

    async def _ping(self, redis: Redis, channel: str) -> None:
        for number in count():
            await asyncio.sleep(PING_SECONDS)
            await redis.publish(channel, number)
            self._pending.set()  # for what was left over from the last connection

    async def _receive(self, ear: PubSub, channel: str) -> None:
        pings = count()
        async with asyncio.timeout(SILENCE_SECONDS) as silence:
            async for message in ear.listen():
                if message["channel"].decode() == channel:
                    if int(message["data"]) != next(pings):
                        raise ConnectionError("a ping was lost")
                    silence.reschedule(self._loop.time() + SILENCE_SECONDS)
                    continue
                origin, topic, notice = json.loads(message["data"])
                if origin != self._origin:
                    pubsub.deliver(topic, notice)
