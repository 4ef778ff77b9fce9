"""What a run had done before it was interrupted, read from its journal. Everything is found by name, never by time."""

from collections.abc import Iterable
from itertools import accumulate

from graphs.engine.effects import Acted
from graphs.engine.events import Event, NodeFailed, NodeFinished
from graphs.engine.offered_files import OfferedFiles
from graphs.engine.remarks import Remarks
from graphs.engine.sign_ins import SignIns
from graphs.engine.state import GraphState
from graphs.engine.unfinished import CallLog
from graphs.engine.values import Value

# Events that a run reports once, with the field that tells one from another.
_ONCE = {
    "gave": "at",
    "pass_failed": "at",
    "node_started": "at",
    "node_finished": "at",
    "node_failed": "at",
    "node_skipped": "at",
    "state": "at",
    "part": "part",
    "tool_called": "call",
    "tool_returned": "call",
    "tool_shown": "call",
    "files_made": "call",
    "approval_asked": "ask",
    "approval_given": "ask",
}


class Replay:
    """A journal, indexed so that the engine can ask what each step has done already."""

    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.ended: dict[str, NodeFinished | NodeFailed] = {}
        self.inputs: dict[str, dict[str, Value]] = {}
        self.sources: dict[str, dict[str, list[str]]] = {}
        self.names: dict[str, dict[str, Value]] = {}
        self.states: dict[str, GraphState] = {}
        self.holding_errors: set[str] = set()
        self.held_calls: dict[str, list[str]] = {}
        # Steps that must be gone through again, because a graph that they called left something to restore.
        self.to_revisit: set[str] = set()
        self.kept: dict[str, dict[str, Value]] = {}
        self.results: dict[str, str] = {}  # of tool calls
        self.effects: set[str] = set()
        self.sign_ins = SignIns()
        self.calls = CallLog()
        self.remarks = Remarks()
        self.offered = OfferedFiles()
        self.acted = Acted()
        self.at_rest = False  # the run had done all that it could without a person's answer
        self.time = 0.0
        self.reported: set[tuple[str, Value]] = set()
        self.unfinished_parts: dict[str, None] = {}
        for event in events:
            self._read(event)

    def repeats(self, event: Event) -> bool:
        """Whether the journal already holds this event, or the whole part that it belongs to."""
        fields: Value = event
        kind = "part" if "part" in fields else fields["event"]
        return kind in _ONCE and (kind, fields[_ONCE[kind]]) in self.reported

    def _read(self, event: Event) -> None:
        fields: Value = event
        self.time = fields.get("time", self.time)
        self.calls.take(event)
        self.remarks.take(event)
        self.offered.take(event)
        self.acted.take(event)
        self.sign_ins.take(event)
        self.at_rest = event["event"] == "run_waiting" or (self.at_rest and event["event"] == "run_resumed")
        if key := _ONCE.get(event["event"]):
            self.reported.add((event["event"], fields[key]))
        if fields.get("records") or fields.get("held") or "before" in fields:
            self.to_revisit.update(accumulate(fields["at"].split("/")[:-1], "{}/{}".format))
        if event["event"] == "node_started":
            self.inputs[event["at"]] = event["inputs"]
            if "names" in event:
                self.names[event["at"]] = event["names"]
            if "sources" in event:
                self.sources[event["at"]] = event["sources"]
        elif event["event"] == "node_finished" or event["event"] == "node_failed":
            self.ended[event["at"]] = event
            if event["event"] == "node_failed" or event.get("holds_error"):
                self.holding_errors.add(event["at"])
        elif event["event"] == "state":
            self.states.setdefault(event["owner"], GraphState(event["owner"])).take(event)
        elif event["event"] in ("tool_called", "files_made") and fields.get("held"):
            self.held_calls.setdefault(fields["at"], []).append(fields["call"])
        elif event["event"] == "tool_returned":
            self.results[event["call"]] = event["result"]
        elif event["event"] == "effect_begun":
            self.effects.add(event["key"])
        elif event["event"] == "kept":
            self.kept[event["key"]] = event["result"]
        elif event["event"] == "token":
            self.unfinished_parts[event["part"]] = None
        elif event["event"] == "part" or event["event"] == "part_reset":
            self.unfinished_parts.pop(event["part"], None)
