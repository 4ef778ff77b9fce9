"""A run's events as server-sent events, which a client can resume with no gap and no repeat.

A number would not do for an event's id. A run that has ended drops its tokens from the journal, and one that is taken
over goes on from what was stored. So an id also says what came before, and a client that knows too much starts again.
"""

import asyncio
import json
import re
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from typing import Any, NamedTuple
from uuid import UUID
from zlib import crc32

from chat import runs
from chat.api.openai.endpoint import KEEP_ALIVE_SECONDS
from chat.journal import stored_transcript
from chat.journal.store import PASSING
from chat.models import Run
from chat.runs.following import WAKING_SECONDS, status_of
from chat.runs.result import result_of
from chat.traces.visibility import Visibility
from graphs.engine.events import Event
from graphs.infra.database import in_database

RECHECK_SECONDS = 5
RESTART = 'data: {"event": "restart"}\n\n'
_STEPS = ("node_started", "node_finished", "node_failed", "node_skipped")
_SHOWN_IN_A_CHAT = ("token", "part", "part_reset", "approval_asked", "approval_given", "run_waiting")


class Cursor(NamedTuple):
    """How many events have passed, and their checksum: of all of them, and of those that a finished run keeps."""

    count_of_all: int = 0
    sum_of_all: int = 0
    count_kept: int = 0
    sum_kept: int = 0
    is_final: bool = False

    @classmethod
    def read(cls, text: str) -> "Cursor | None":
        if found := re.fullmatch(r"([0-9]{1,10})-([0-9]{1,10})-([0-9]{1,10})-([0-9]{1,10})(-end)?", text):
            return cls(int(found[1]), int(found[2]), int(found[3]), int(found[4]), bool(found[5]))
        return None if text else cls()

    def __str__(self) -> str:
        return "-".join(map(str, self[:4])) + ("-end" if self.is_final else "")

    def past(self, event: Event) -> "Cursor":
        fields: Any = event
        mark = ascii([fields.get(key) for key in ("event", "at", "part", "text", "time")]).encode()
        moved = self._replace(count_of_all=self.count_of_all + 1, sum_of_all=crc32(mark, self.sum_of_all))
        if event["event"] in PASSING:
            return moved
        is_final = event["event"] == "run_finished"
        return moved._replace(count_kept=self.count_kept + 1, sum_kept=crc32(mark, self.sum_kept), is_final=is_final)


async def stream(
    run_id: UUID, cursor: Cursor, visible: Visibility | None, shows_workings: bool
) -> AsyncGenerator[str, None]:
    """With nothing `visible`, as for somebody who may only chat, it shows what a chat page does."""
    while True:
        async with aclosing(runs.follow(run_id, lambda: KEEP_ALIVE_SECONDS)) as batches:
            async for events, afresh in batches:
                lines = []
                if afresh:
                    found = _find(cursor, events)
                    lines += [] if found else [RESTART]
                    cursor = found or Cursor()
                    events = events[cursor.count_of_all :]
                for event in events:
                    cursor = cursor.past(event)
                    if event["event"] == "run_finished":
                        shown = await in_database(_stored_ending, run_id, visible is not None)
                    else:
                        shown = _as_shown(event, visible, shows_workings)
                    if shown:
                        lines.append(f"id: {cursor}\ndata: {json.dumps(shown)}\n\n")
                yield "".join(lines) or ":\n\n"
        if cursor.is_final or await status_of(run_id) != Run.RUNNING:
            return
        await asyncio.sleep(WAKING_SECONDS)


async def while_allowed(
    messages: AsyncGenerator[str, None], is_allowed: Callable[[], bool]
) -> AsyncGenerator[str, None]:
    """A run may last an hour, and a revoked token must not read on for that long."""
    checked_at = time.monotonic()
    async with aclosing(messages):
        async for message in messages:
            if time.monotonic() - checked_at >= RECHECK_SECONDS:
                if not await in_database(is_allowed):
                    return
                checked_at = time.monotonic()
            yield message


def _stored_ending(run_id: UUID, shows_errors: bool) -> Any:
    """The event `run_finished`, with the run's result as this reader is shown it. None if the run has been deleted."""
    if not (run := Run.objects.filter(pk=run_id).only("status", "reply").first()):
        return None
    transcript = stored_transcript.read(run.reply)
    transcript.status = run.status  # one that was stopped in order to be deleted has no reply
    result = vars(result_of(transcript, shows_errors))
    return {"event": "run_finished", **result, "reached_exit": transcript.reached_exit, "time": transcript.ms}


def _find(wanted: Cursor, events: list[Event]) -> Cursor | None:
    """The same place among these events, if they agree with all that the client has seen."""
    has_ended = bool(events) and events[-1]["event"] == "run_finished"
    cursor, by_those_kept = Cursor(), None
    for event in [*events, None]:
        if cursor[:2] == wanted[:2]:
            return cursor
        if has_ended and cursor[2:4] == wanted[2:4]:
            by_those_kept = cursor
        if event is None or cursor.count_of_all > wanted.count_of_all:
            break
        cursor = cursor.past(event)
    return by_those_kept


def _as_shown(event: Event, visible: Visibility | None, shows_workings: bool) -> Any:
    """Without `shows_workings`: no prompt, and no value that a chat page would not show."""
    fields: Any = event
    if event["event"] in _SHOWN_IN_A_CHAT:
        return event
    if not (visible and (shows_workings or event["event"] in _STEPS) and visible.shows(event)):
        return None
    return event if shows_workings else {key: fields[key] for key in ("event", "node", "at", "time")}
