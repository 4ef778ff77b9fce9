"""A run's events as server-sent events, which a client can resume with no gap and no repeat.

An event's id is how often the run had been resumed by then, and the event's number. A run that is resumed goes on from
what was stored, so a client may have seen events that it no longer has. Its id is then not found, and it starts again.
"""

import asyncio
import json
import re
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from itertools import count
from typing import Any
from uuid import UUID

from chat import runs
from chat.api.openai.endpoint import KEEP_ALIVE_SECONDS
from chat.journal import stored_transcript
from chat.journal.store import TRANSIENT
from chat.models import Run
from chat.runs.following import WAKING_SECONDS, status_of
from chat.runs.result import result_of
from chat.traces.visibility import Visibility
from graphs.engine.events import Event
from graphs.infra.database import in_database

RECHECK_SECONDS = 5
FINAL = "-end"  # ends the id of a run's last event
RESTART = 'data: {"event": "restart"}\n\n'
_STEPS = ("node_started", "node_finished", "node_failed", "node_skipped")
_SHOWN_IN_A_CHAT = ("token", "part", "part_reset", "approval_asked", "approval_given", "run_waiting")


def is_an_id(text: str) -> bool:
    return bool(re.fullmatch(rf"[0-9]+(-[0-9]+)+({FINAL})?", text))


async def stream(
    run_id: UUID, last_id: str, visible: Visibility | None, shows_workings: bool, site: str
) -> AsyncGenerator[str, None]:
    """With nothing `visible`, as for somebody who may only chat, it shows what a chat page does."""
    while True:
        async with aclosing(runs.follow(run_id, lambda: KEEP_ALIVE_SECONDS)) as batches:
            async for events, is_snapshot in batches:
                lines = []
                if is_snapshot:
                    next_id = _numbering()
                ids = list(map(next_id, events))
                new = list(zip(ids, events, strict=True))
                if is_snapshot and last_id in ids:
                    new = new[ids.index(last_id) + 1 :]
                elif is_snapshot and last_id:
                    lines, last_id = [RESTART], ""
                has_ended = is_snapshot and bool(ids) and ids[-1].endswith(FINAL)
                for last_id, event in new:
                    if event["event"] == "run_finished":
                        shown = await in_database(_stored_ending, run_id, visible is not None, site)
                    else:
                        shown = _as_shown(event, visible, shows_workings)
                    if shown and not (has_ended and event["event"] in TRANSIENT):
                        lines.append(f"id: {last_id}\ndata: {json.dumps(shown)}\n\n")
                yield "".join(lines) or ":\n\n"
        if last_id.endswith(FINAL) or await status_of(run_id) != Run.RUNNING:
            return
        await asyncio.sleep(WAKING_SECONDS)


def _numbering() -> Callable[[Event], str]:
    """Returns a function that gives each of a run's events its id, from the first on."""
    resumptions, numbers = 0, count()

    def next_id(event: Event) -> str:
        nonlocal resumptions
        resumptions += event["event"] == "run_resumed"
        return f"{resumptions}-{next(numbers)}{FINAL if event['event'] == 'run_finished' else ''}"

    return next_id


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


def _stored_ending(run_id: UUID, shows_errors: bool, site: str) -> Any:
    """The event `run_finished`, with the run's result as this reader is shown it. None if the run has been deleted."""
    if not (run := Run.objects.filter(pk=run_id).only("status", "reply").first()):
        return None
    transcript = stored_transcript.read(run.reply)
    transcript.status = run.status  # one that was stopped in order to be deleted has no reply
    result = result_of(transcript, shows_errors)
    fields = vars(result) | {"files": result.files_for_a_program(site)}
    return {"event": "run_finished", **fields, "reached_exit": transcript.reached_exit, "time": transcript.ms}


def _as_shown(event: Event, visible: Visibility | None, shows_workings: bool) -> Any:
    """Without `shows_workings`: no prompt, and no value that a chat page would not show."""
    fields: Any = event
    if event["event"] in _SHOWN_IN_A_CHAT:
        return event
    if not (visible and (shows_workings or event["event"] in _STEPS) and visible.shows(event)):
        return None
    return event if shows_workings else {key: fields[key] for key in ("event", "node", "at", "time")}
