"""Turns a run's events into the updates that one browser needs. The browser keeps no state of its own."""

import time
from bisect import bisect
from typing import Any

from chat.journal.transcript import Item
from chat.models import Run
from chat.rendering import turns
from chat.rendering.stream import MarkdownStream
from chat.runs import EventBatch
from chat.traces.visibility import Visibility
from graphs.engine.events import Event

RENDER_SECONDS = 0.06
CHEAP_CHARS = 2_000  # of Markdown, which take a few milliseconds
CHEAP_EVENTS = 1_000
ITEM_CHARS = 100  # an item's template costs as much

Update = dict[str, Any]


class Presenter:
    """Shows one run to one page: the whole turn so far, and from then on only what changes."""

    def __init__(self, run: Run, visible: Visibility | None = None) -> None:
        self._run = run
        self._visible = visible
        self._transcript = turns.transcript_of(run, visible)
        self._streams: dict[str, MarkdownStream] = {}
        self._placed: list[Item] = []
        self._waiting = self._standing()  # what the page shows of the run's waits and progress
        self._rendered_at = 0.0

    def max_wait(self) -> float | None:
        """How long it can do without news, before Markdown that has arrived must be rendered."""
        return RENDER_SECONDS if any(stream.due for stream in self._streams.values()) else None

    def is_costly(self, batch: EventBatch) -> bool:
        """Whether taking it might pause other people's streams."""
        events: list[Any] = batch.events
        if len(events) > CHEAP_EVENTS:
            return True
        chars = sum(len(event.get("text") or event.get("question") or "") for event in events)
        if batch.is_snapshot or (events and events[-1]["event"] in ("run_finished", "run_waiting")):
            chars += sum(len(item.text) + ITEM_CHARS for item in self._transcript.items.values())
        else:
            chars += sum(stream.chars_to_render for stream in self._streams.values() if stream.due)
        return chars > CHEAP_CHARS

    def take(self, batch: EventBatch) -> list[Update]:
        """A page that comes back starts afresh, so it can neither miss nor repeat a token."""
        events = list(filter(self._visible.shows, batch.events)) if self._visible else batch.events
        if not batch.is_snapshot:
            return self._changes(events)
        self._transcript = turns.transcript_of(self._run, self._visible)
        for event in events:
            self._transcript.apply(event)
        return self.whole()

    def whole(self) -> list[Update]:
        self._placed = self._transcript.in_order()
        self._waiting, self._streams = self._standing(), {}
        updates = [{"type": "turn", "html": turns.render_turn(self._run, self._transcript)}]
        for item in self._placed:
            updates += self._text_so_far(item)
        return updates + self._rendered() + self._node_states()

    def _changes(self, events: list[Event]) -> list[Update]:
        tokens: dict[str, list[str]] = {}  # joined, if the socket has fallen behind
        redrawn: dict[str, Item] = {}
        for event in events:
            if item := self._transcript.apply(event):
                if event["event"] == "token" and item.id in self._streams:
                    tokens.setdefault(item.id, []).append(event["text"])
                else:
                    redrawn[item.id] = item
        replaces_a_question = any(item.form and "fault" in item.form for item in redrawn.values())
        if self._transcript.status != Run.RUNNING or replaces_a_question:
            return self.whole()
        updates = [update for item in redrawn.values() for update in self._redraw(item)]
        updates += [self._token(part, "".join(texts)) for part, texts in tokens.items() if part not in redrawn]
        if self._waiting != (standing := self._standing()):
            self._waiting = standing
            updates.append({"type": "waiting", "html": turns.render_waiting(self._transcript)})
        only_tokens = len(events) == sum(map(len, tokens.values()))
        return updates + self._rendered() + ([] if only_tokens else self._node_states())

    def _standing(self) -> object:
        transcript = self._transcript
        return dict(transcript.waiting), transcript.discreet and transcript.calls_made

    def _redraw(self, item: Item) -> list[Update]:
        place = bisect(self._placed, item.order, key=lambda other: other.order)
        before = self._placed[place].id if place < len(self._placed) else None
        if not (place and self._placed[place - 1].id == item.id):
            self._placed.insert(place, item)
        return [
            {"type": "item", "item": item.id, "before": before, "html": turns.render_item(item)},
            *self._text_so_far(item),
        ]

    def _text_so_far(self, item: Item) -> list[Update]:
        self._streams.pop(item.id, None)
        if item.done or not item.is_part:
            return []
        self._streams[item.id] = MarkdownStream()
        return [self._token(item.id, item.text)] if item.text else []

    def _token(self, part: str, text: str) -> Update:
        self._streams[part].add(text)
        return {"type": "token", "item": part, "text": text}

    def _rendered(self) -> list[Update]:
        due = [(part, stream) for part, stream in self._streams.items() if stream.due]
        if not due or time.monotonic() - self._rendered_at < RENDER_SECONDS:
            return []
        self._rendered_at = time.monotonic()
        return [{"type": "blocks", "item": part, **stream.render()._asdict()} for part, stream in due]

    def _node_states(self) -> list[Update]:
        changed, self._transcript.nodes = self._transcript.nodes, {}
        return [{"type": "nodes", "states": changed}] if changed else []
