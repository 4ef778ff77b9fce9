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
    or another system, it goes on from there instead.
    """
    events: list[Any] = journal
    steps = _Steps(events)
    kept = [event | {"time": 0.0} for event in events if event["event"] in _KEPT and steps.is_kept(event["at"])]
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
        for event in events:
            if _has_acted(event) and event["at"] in self._finished and event["at"] not in self._failed:
                for outer in self._failed_passes.intersection(_enclosing(event["at"])):
                    self._cutoffs[outer] = max(self._cutoffs[outer], self._started[event["at"]])
        self._cut_after_holders(events, ended)

    def _cut_after_holders(self, events: list[Any], ended: dict[str, int]) -> None:
        """A While's later passes depend on the earlier ones too, as those of a For each do not."""
        of_for_each = {event["at"] for event in events if event["event"] == "gave" and "item" in event["outputs"]}
        for holder in self._holders:
            scope, end = holder.rpartition("/")[0], ended.get(holder, math.inf)
            in_sequence = scope.endswith("]") and scope not in of_for_each
            for place in (scope, *[scope.rpartition("[")[0]] * in_sequence):
                self._cutoffs[place] = min(self._cutoffs.get(place, math.inf), end)

    def is_kept(self, at: str) -> bool:
        if at not in self._finished or at in self._holders or at not in self._started:
            return False
        scopes = ["", *_enclosing(at)]
        if at in self._failed and not self._failed_passes.isdisjoint(scopes):
            return False
        return all(self._started[at] <= self._cutoffs.get(scope, math.inf) for scope in scopes)


def _enclosing(at: str) -> Iterator[str]:
    """The steps and passes around it: `a` and `a[2]` for `a[2]/b`."""
    return (at[: found.start()] for found in _BOUNDARY.finditer(at))


def _has_acted(event: Any) -> bool:
    return bool(event["event"] == "effect_begun" or (event["event"] == "state" and "before" in event))
