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
        """Sends on a beat that all runs keep, so that they share a write. The first token and the end go at once."""
        has_token = False
        while not (self._feed.at_end and self._position == len(self._feed.events)):
            await self._feed.after(self._position, SIGN_OF_LIFE_SECONDS)
            beat = time.monotonic() // JOINING_SECONDS * JOINING_SECONDS + JOINING_SECONDS
            if has_token and not self._feed.at_end:
                await asyncio.sleep(beat - time.monotonic())
            seen = self._position
            while not (has_token or self._feed.at_end) and (left := beat - time.monotonic()) > 0:
                new = await self._feed.after(seen, left)
                seen, has_token = seen + len(new), any(event["event"] == "token" for event in new)
            first, self._position = self._position, len(self._feed.events)
            self._send(first)

    def _send(self, first: int) -> None:
        events = self._feed.events[first : self._position]
        if packing.weighs_more(events, NOTICE_CHARS):
            first, events = self._position, []  # mirrors find the gap, and read the journal
        notice: RunEvents = {"type": "events", "attempt": self._attempt, "first": first, "events": events}
        if pubsub.relay:
            pubsub.relay.forward(self._topic, notice, perishable=True)
