"""Carries notices between processes, over Channels' Redis pub/sub layer.

Pub/sub loses what is sent while Redis is away. So each process keeps sending itself numbered pings, and when one goes
missing it reconnects and tells its listeners to catch up from the database.
"""

import asyncio
import json
import logging
from collections import deque
from contextlib import suppress
from itertools import count
from uuid import uuid4

from channels_redis.pubsub import RedisPubSubChannelLayer

from graphs.infra import pubsub
from graphs.infra.notices import Notice

logger = logging.getLogger(__name__)

PING_SECONDS = 0.25
SILENCE_SECONDS = 5
BACKLOG = 50_000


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
            self._loop.call_soon_threadsafe(self._queue, topic, json.dumps(notice))

    async def run(self) -> None:
        while True:
            layer = RedisPubSubChannelLayer(hosts=[self._url], prefix="provod")
            try:
                await self._serve(layer)
            except Exception as error:
                if self.connected or not self.first_connected.is_set():
                    logger.warning("Redis is away: %r", error)
            finally:
                self.connected = False
                with suppress(Exception):
                    await asyncio.wait_for(layer.flush(), 1)
            await asyncio.sleep(PING_SECONDS)

    def _queue(self, topic: str, what: bool | str) -> None:
        self._outgoing.append((topic, what))
        self._pending.set()

    async def _serve(self, layer: RedisPubSubChannelLayer) -> None:
        async with asyncio.timeout(SILENCE_SECONDS):
            channel = await layer.new_channel()
            for topic in pubsub.topics():
                await layer.group_add(topic, channel)
        self.connected = True
        if self.first_connected.is_set():
            logger.info("Redis is back")
            for topic in pubsub.topics():
                pubsub.deliver(topic, {"type": "resync"})
        self.first_connected.set()
        tasks = [asyncio.create_task(work(layer, channel)) for work in (self._send, self._receive, self._ping)]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()

    async def _send(self, layer: RedisPubSubChannelLayer, channel: str) -> None:
        while await self._pending.wait():
            self._pending.clear()
            while self._outgoing:
                topic, what = self._outgoing[0]
                if isinstance(what, str):
                    await layer.group_send(topic, {"origin": self._origin, "topic": topic, "notice": what})
                else:
                    await (layer.group_add if what else layer.group_discard)(topic, channel)
                self._outgoing.popleft()

    async def _ping(self, layer: RedisPubSubChannelLayer, channel: str) -> None:
        for number in count():
            await asyncio.sleep(PING_SECONDS)
            await layer.send(channel, {"ping": number})
            self._pending.set()  # for what was left over from the last connection

    async def _receive(self, layer: RedisPubSubChannelLayer, channel: str) -> None:
        pings = count()
        while True:
            async with asyncio.timeout(SILENCE_SECONDS):
                message = await layer.receive(channel)
            if "ping" in message:
                if message["ping"] != next(pings):
                    raise ConnectionError("a ping was lost")
            elif message["origin"] != self._origin:
                pubsub.deliver(message["topic"], json.loads(message["notice"]))
