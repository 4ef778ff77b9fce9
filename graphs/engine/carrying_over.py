"""What a run that retries only the failed passes of For each takes over from the run before it.

The new run begins with these events as its journal, and goes on from them as one that resumes does.
"""

import math
import re
from collections.abc import Iterator
from typing import Any

from graphs.engine.events import Event

# Parts are delivered again from the steps' outputs. Model calls have been paid for, and questions answered.
_KEPT = {"node_started", "node_finished", "node_failed", "state", "note", "kept", "effect_begun"}
_KEPT |= {"tool_called", "tool_returned", "files_made"}
_ENDINGS = ("node_finished", "node_failed", "node_stopped")
_BOUNDARY = re.compile(r"/|\[")


def carried_over(journal: list[Event]) -> list[Event]:
    """Each finished step, unless it is in a failed pass, holds one, or began after the step that holds one had ended.

    A failed pass runs again from its start, since an earlier step of it may be to blame. If it has changed the state
    or another system, it goes on from there instead, even from within an agent's turn.
    """
    events: list[Any] = journal
    steps = _Steps(events)
    kept = [event | {"time": 0.0} for event in events if event["event"] in _KEPT and steps.keeps(event)]
    calls = {event["call"] for event in kept if "call" in event}
    return [*kept, *(event for event in events if event["event"] == "tool_shown" and event["call"] in calls)]


class _Steps:
    """When each step began and ended, as the numbers of those events."""

    def __init__(self, events: list[Any]) -> None:
        self._started = {event["at"]: place for place, event in enumerate(events) if event["event"] == "node_started"}
        ended = {event["at"]: place for place, event in enumerate(events) if event["event"] in _ENDINGS}
        stopped = {event["at"] for event in events if event["event"] == "node_stopped"}
        self._finished = ended.keys() - stopped
        self._failed = {event["at"] for event in events if event["event"] == "node_failed"}
        self._failed_passes = {event["at"] for event in events if event["event"] == "pass_failed"}
        self._holders = {outer for at in self._failed_passes for outer in _enclosing(at) if outer in self._started}
        # By the pass or call that they are in: no step that began later is kept there.
        self._cutoffs: dict[str, float] = dict.fromkeys(self._failed_passes, -1)
        self._effects = _standing_effects(events, stopped)
        self._acted = {event["at"] for event in events if event.get("key") in self._effects or _sets_state(event)}
        self._acted |= {outer for at in self._acted for outer in _enclosing(at) if outer in self._started}
        self._to_repeat = {each["key"] for each in events if each["event"] == "effect_begun"} - self._effects
        for at in self._acted:
            for outer in self._failed_passes.intersection(_enclosing(at)):
                self._cutoffs[outer] = max(self._cutoffs[outer], self._started[at])
        self._cut_after_holders(events, ended)

    def _cut_after_holders(self, events: list[Any], ended: dict[str, int]) -> None:
        """A While's later passes depend on the earlier ones too, as those of a For each do not."""
        of_for_each = {event["at"] for event in events if event["event"] == "gave" and "item" in event["outputs"]}
        for holder in self._holders:
            scope, end = holder.rpartition("/")[0], ended.get(holder, math.inf)
            in_sequence = scope.endswith("]") and scope not in of_for_each
            for place in (scope, *[scope.rpartition("[")[0]] * in_sequence):
                self._cutoffs[place] = min(self._cutoffs.get(place, math.inf), end)

    def keeps(self, event: Any) -> bool:
        at = event["at"]
        if at in self._holders or at not in self._started:
            return False
        scopes = ["", *_enclosing(at)]
        if any(self._started[at] > self._cutoffs.get(scope, math.inf) for scope in scopes):
            return False
        if at in self._finished and (at not in self._failed or self._failed_passes.isdisjoint(scopes)):
            return True
        # It did not end well, and resumes after what it has done.
        return at in self._acted and event["event"] != "node_failed" and event.get("key") not in self._to_repeat


def _standing_effects(events: list[Any], stopped: set[str]) -> set[str]:
    """The keys of those that are not to be made again. One that has failed its step is, since that was reported."""
    results = {event["key"]: event["result"] for event in events if event["event"] == "kept"}
    with_tools = {event["at"] for event in events if event["event"] == "tool_called"}
    return {
        event["key"]
        for event in events
        if event["event"] == "effect_begun"
        if event["at"] in stopped
        or ((result := results.get(event["key"])) and ("value" in result or event["at"] in with_tools))
    }


def _enclosing(at: str) -> Iterator[str]:
    """The steps and passes around it: `a` and `a[2]` for `a[2]/b`."""
    return (at[: found.start()] for found in _BOUNDARY.finditer(at))


def _sets_state(event: Any) -> bool:
    return bool(event["event"] == "state" and "before" in event)
