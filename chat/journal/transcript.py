"""Folds a run's events into the state of its message. The live chat and the stored message both come from this."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from graphs.engine.events import Event, Form, Order, PartEnded, Token, ToolCalled, ToolReturned, in_top_graph
from graphs.engine.remarks import Remarks
from graphs.engine.values import Value, as_text

RESULT_CHARS = 100_000  # of a tool's result. The trace has it all

_STATES = {
    "node_started": "running",
    "node_finished": "done",
    "node_failed": "failed",
    "node_skipped": "skipped",
    "node_stopped": "stopped",
}


@dataclass
class Item:
    """A part of the message, a tool call, its files, or a question for approval."""

    id: str
    kind: str  # "answer", "section", "tool", "files" or "approval"
    title: str
    order: Order
    pieces: list[str] = field(default_factory=list)
    done: bool = False
    cut: bool = False  # for a tool call: it failed, or never returned; for an approval: it was never given or refused
    wire: str = ""  # where it is in the graph on the canvas
    arguments: str = ""  # or an approval's question
    approved: bool = False
    started: float = 0
    ms: float = 0
    is_json: bool = False  # a part whose text is that of an object or a list
    form: Form | None = None  # what a question lets a person type
    typed: dict[str, str] = field(default_factory=dict)
    rejected: bool = False  # a tool call that a person did not allow
    files: list[dict[str, Value]] = field(default_factory=list)
    html: str = field(default="", compare=False)  # of a part that has ended, once it has been rendered
    is_table: bool = field(default=False, compare=False)  # known once it has been rendered

    @property
    def is_ask(self) -> bool:
        """Whether it is a question that wants an answer, and no yes or no."""
        return self.form is not None and self.form["kind"] == "ask"

    @property
    def sign_in_link(self) -> str:
        """Empty unless it is a question that asks its person to sign in to a service."""
        return self.form.get("link", "") if self.form else ""

    @property
    def is_part(self) -> bool:
        return self.kind in ("answer", "section")

    @property
    def only_names_files(self) -> bool:
        """Whether its text says nothing but the names of its files."""
        return bool(self.files) and not self.is_json

    @property
    def is_nested(self) -> bool:
        """Whether it is a sub-agent's tool call."""
        return self.kind == "tool" and "." in self.id.rpartition("#")[2]

    @property
    def text(self) -> str:
        self.pieces = ["".join(self.pieces)]
        return self.pieces[0]


@dataclass
class Transcript:
    """One assistant message: its items, and how its run stands or ended. `stored_transcript` has its stored form."""

    items: dict[str, Item] = field(default_factory=dict)
    held: dict[str, Item] = field(default_factory=dict)  # tool calls that a gate keeps out of the message
    nodes: dict[str, str] = field(default_factory=dict)
    waiting: dict[str, tuple[str, float | None]] = field(default_factory=dict)
    queued: set[str] = field(default_factory=set)  # the steps whose latest wait was for their turn at a connection
    counts: dict[str, list[int]] = field(default_factory=dict)  # of the steps that wait: items done, and in all
    calls_made: int = 0
    failed_loops: set[str] = field(default_factory=set)  # each For each that has had a failed pass
    acted_after_them: bool = False  # on another system, as a retry of those passes would again
    remarks: Remarks = field(default_factory=Remarks)
    input_tokens: int = 0
    output_tokens: int = 0
    starter: bool = False
    status: str = "running"
    error: str = ""
    value: Value = None  # of an answer that is a single delivery
    reached_exit: bool = False
    ms: float = 0
    discreet: bool = False  # for a published graph's reader, who sees its parts and nothing of how they came about

    @classmethod
    def of(cls, events: Iterable[Event]) -> "Transcript":
        transcript = cls()
        for event in events:
            transcript.apply(event)
        return transcript

    def make_discreet(self) -> None:
        self.discreet, self.starter = True, False
        self.items = {key: item for key, item in self.items.items() if item.kind != "tool"}

    def in_order(self) -> list[Item]:
        shown = (item for item in self.items.values() if not item.done or not item.is_part or item.text.strip())
        return _without_refused_answers(sorted(shown, key=lambda item: item.order))

    @property
    def reasons_to_wait(self) -> list[tuple[str, float | None]]:
        """Each once, since all the passes of a loop may wait for the same thing."""
        return list(dict.fromkeys(self.waiting.values()))

    @property
    def is_in_a_queue(self) -> bool:
        return not self.queued.isdisjoint(self.waiting)

    @property
    def progress(self) -> list[list[int]]:
        return [count for at, count in self.counts.items() if at in self.waiting]

    @property
    def files(self) -> list[dict[str, Value]]:
        """Those that the message offers, each once."""
        return list({file["id"]: file for item in self.in_order() for file in item.files}.values())

    @property
    def finished(self) -> bool:
        return self.status not in ("running", "waiting")

    @property
    def answer(self) -> str:
        return "\n\n".join(item.text for item in self.in_order() if item.kind == "answer")

    @property
    def whole_answer(self) -> str:
        """Without the parts that were cut short."""
        return "\n\n".join(item.text for item in self.in_order() if item.kind == "answer" and not item.cut)

    def apply(self, event: Event) -> Item | None:
        """Returns the item that the event changed, if it is one that is shown."""
        if event["event"] == "token" or event["event"] == "part":
            return self._apply_to_part(event)
        if event["event"] == "part_reset":
            item = self.items[event["part"]]
            item.pieces, item.done, item.cut = [], False, False
            return item
        if event["event"] == "approval_asked":
            item = Item(event["ask"], "approval", event["tool"], event["order"], arguments=event["question"])
            item.form = event.get("form")
            self.items[item.id] = item
            return item
        if event["event"] == "approval_given":
            item = self.items[event["ask"]]
            item.done, item.approved = True, event["approved"]
            item.typed = event.get("typed", {})
            if call := self.items.get(call_asked_about(item.id)) or self.held.get(call_asked_about(item.id)):
                call.rejected = not item.approved
            return item
        if event["event"] == "files_made":
            item = Item(event["call"], "files", "", event["order"], done=True, files=event["files"])
            (self.held if event.get("held") else self.items)[item.id] = item
            return self.items.get(item.id)
        if event["event"] == "tool_shown":
            if event["call"] in self.held:
                self.items[event["call"]] = self.held.pop(event["call"])
            return self.items.get(event["call"])
        self.remarks.take(event)
        if event["event"] == "pass_failed":
            self.failed_loops.add(event["at"].rpartition("[")[0])
        elif event["event"] == "effect_begun" and self.failed_loops:
            self.acted_after_them |= not any(event["at"].startswith(f"{loop}[") for loop in self.failed_loops)
        self.calls_made += event["event"] == "tool_returned"
        if self.discreet and not event["event"].startswith(("run_", "waiting")):
            return None
        if event["event"] == "tool_called" or event["event"] == "tool_returned":
            self._apply_to_call(event)
            return self.items.get(event["call"])
        self._apply_to_run(event)
        return None

    def _apply_to_part(self, event: Token | PartEnded) -> Item:
        item = self.items.get(event["part"])
        if not item:
            wire = event["wire"] if in_top_graph(event["part"]) else ""
            item = Item(event["part"], event["kind"], event["title"], event["order"], wire=wire)
            self.items[item.id] = item
        if event["event"] == "token":
            item.pieces.append(event["text"])
        else:
            item.pieces, item.done, item.cut = [event["text"]], True, event["cut"]
            item.is_json, item.files, item.html = event.get("is_json", False), event.get("files", []), ""
        return item

    def _apply_to_call(self, event: ToolCalled | ToolReturned) -> None:
        call = event["call"]
        if event["event"] == "tool_called":
            arguments = as_text(event["arguments"])
            item = Item(call, "tool", event["name"], event["order"], arguments=arguments, started=event["time"])
            (self.held if event.get("held") else self.items)[call] = item
        else:
            item = self.items.get(call) or self.held[call]
            item.pieces, item.done, item.cut = [event["result"][:RESULT_CHARS]], True, event["failed"]
            item.ms = event["time"] - item.started

    def _apply_to_run(self, event: Event) -> None:
        if event["event"] == "model_call":
            self.input_tokens += event["input_tokens"]
            self.output_tokens += event["output_tokens"]
            self.starter |= event["starter"]
        elif event["event"] == "waiting":
            self.waiting[event["at"]] = (event["text"], event["progress"])
            (self.queued.add if event.get("queued") else self.queued.discard)(event["at"])
            self.counts |= {event["at"]: event["count"]} if "count" in event else {}
            if not event["text"]:
                del self.waiting[event["at"]]
        elif event["event"] in ("run_waiting", "run_resumed"):
            self.status, self.waiting = "waiting" if event["event"] == "run_waiting" else "running", {}
        elif event["event"] == "run_finished":
            self.status, self.error, self.ms = event["status"], event["error"] or "", event["time"]
            self.reached_exit, self.waiting, self.value = event["reached_exit"], {}, event.get("value")
            for item in self.items.values():
                item.cut, item.done = item.cut or not item.done, True
        elif state := _STATES.get(event["event"]):
            step: Any = event
            self.waiting.pop(step["at"], None)
            if in_top_graph(step["at"]):
                self.nodes[step["node"]] = state


def call_asked_about(ask: str) -> str:
    """The id of the tool call within which a question was asked, if any: `agent#2` for `agent#2.1`."""
    step, _, numbers = ask.rpartition("#")
    return f"{step}#{numbers.rpartition('.')[0]}"


def _without_refused_answers(items: list[Item]) -> list[Item]:
    """A step asks again when an answer does not fit, and its new question takes the place of the one before."""
    last_asked: dict[str, str] = {}  # by step
    refused = set()
    for item in items:
        if item.form:
            step = item.id.rpartition("#")[0]
            if "fault" in item.form:
                refused.add(last_asked.get(step))
            last_asked[step] = item.id
    return [item for item in items if item.id not in refused]
