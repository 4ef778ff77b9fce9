"""Sends a run's events to its mirrors in other processes."""

import asyncio
import time
from uuid import UUID

from chat.journal import packing
from chat.journal.feed import Feed
from graphs.infra import pubsub
from graphs.infra.notices import RunEvents

JOINING_SECONDS = 0.08  # a notice costs both processes far more than a token does
SIGN_OF_LIFE_SECONDS = 0.5
NOTICE_CHARS = 1_000_000  # more would pause other people's streams, here and in Redis


class EventRelay:
    """It starts as it is made, and ends with the feed."""

    def __init__(self, run_id: UUID, attempt: int, feed: Feed) -> None:
        self._topic = pubsub.events_topic(run_id)
        self._attempt = attempt
        self._feed = feed
        self._position = len(feed.events)
        self._task = asyncio.create_task(self._relay())

    def repeat_from(self, first: int) -> None:
        if first < self._position:
            self._send(first)

    async def _relay(self) -> None:
        is_streaming = False
        while not (self._feed.at_end and self._position == len(self._feed.events)):
            events = await self._feed.after(self._position, SIGN_OF_LIFE_SECONDS)
            self._position += len(events)
            self._send(self._position - len(events))
            # The first token goes at once, and later ones are joined. Runs keep one beat, so they share a write.
            if is_streaming := is_streaming or any(event["event"] == "token" for event in events):
                await asyncio.sleep(-time.monotonic() % JOINING_SECONDS)

    def _send(self, first: int) -> None:
        events = self._feed.events[first : self._position]
        if packing.weighs_more(events, NOTICE_CHARS):
            first, events = self._position, []  # mirrors find the gap, and read the journal
        notice: RunEvents = {"type": "events", "attempt": self._attempt, "first": first, "events": events}
        if pubsub.relay:
            pubsub.relay.forward(self._topic, notice, perishable=True)
