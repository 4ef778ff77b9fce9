"""A run's journal, read as a timeline of steps."""

import re
from dataclasses import dataclass, field
from typing import Any

from chat.journal.transcript import call_asked_about
from graphs.engine.events import Event, ModelCall, StateSet, in_top_graph, outputs_of
from graphs.engine.graph import End
from graphs.engine.names import GROUPS, written
from graphs.engine.values import Value


@dataclass
class TracedCall:
    """A tool call, with what a sub-agent did within it."""

    name: str
    arguments: Value
    started: float
    result: str | None = None
    failed: bool = False
    rejected: bool = False  # a person did not allow it
    ms: float = 0
    work: list["ModelCall | TracedCall"] = field(default_factory=list)


@dataclass
class TracedStep:
    """One execution of a step, as the trace shows it."""

    at: str
    node: str
    started: float
    ended: float | None = None
    # Where in the journal it reached its state. Steps are ordered by this, since their times can be equal.
    position: int = 0
    state: str = "running"  # or done, failed, skipped, stopped; "gave" for a value node and a loop's pass
    inputs: dict[str, Value] = field(default_factory=dict)
    names: dict[str, Value] = field(default_factory=dict)  # those of the run's names that it read
    outputs: dict[str, Value] = field(default_factory=dict)
    state_set: StateSet | None = None
    remarks: list[str] = field(default_factory=list)
    model_calls: list[ModelCall] = field(default_factory=list)
    tool_calls: dict[str, TracedCall] = field(default_factory=dict)
    work: list[ModelCall | TracedCall] = field(default_factory=list)  # its own requests and tool calls, in order

    def work_within(self, call: str) -> list[ModelCall | TracedCall]:
        return self.tool_calls[call].work if call in self.tool_calls else self.work

    @property
    def named_values(self) -> dict[str, Value]:
        """Each as a template writes it."""
        alone = {root: value for root, value in self.names.items() if root not in GROUPS}
        return alone | {written(root, key): value for root in GROUPS for key, value in self.names.get(root, {}).items()}

    @property
    def state_changes(self) -> list[tuple[str, Value, Value]]:
        """Each name, with its value before and after."""
        event = self.state_set
        return [(name, old, event["values"][name]) for name, old in event.get("before", {}).items()] if event else []

    @property
    def ms(self) -> float:
        return (self.ended or self.started) - self.started

    @property
    def depth(self) -> int:
        return self.at.count("/")

    @property
    def in_top_graph(self) -> bool:
        return in_top_graph(self.at)

    @property
    def pass_number(self) -> int | None:
        return int(self.at.rpartition("[")[2][:-1]) + 1 if self.at.endswith("]") else None

    @property
    def tokens(self) -> int:
        return sum(call["input_tokens"] + call["output_tokens"] for call in self.model_calls)


def steps_of(events: list[Event]) -> list[TracedStep]:
    """In the order of their starts, each followed by the passes and calls inside it."""
    steps: dict[str, TracedStep] = {}
    for position, event in enumerate(events):
        if "at" in event:
            known: Any = event
            at = known["at"]
            step = steps.setdefault(at, TracedStep(at, known["node"], known["time"], position=position))
            state = step.state
            _apply(step, event)
            if step.state != state:
                step.position = position
    numbers = {at: number for number, at in enumerate(steps)}

    def place(step: TracedStep) -> list[int]:
        outer = [step.at[: boundary.start()] for boundary in re.finditer(r"[/\[]|$", step.at)]
        return [numbers[at] for at in outer if at in numbers]

    return sorted(steps.values(), key=place)


def values_at(steps: list[TracedStep], source: End) -> list[tuple[str, Value]]:
    """What left this port, in each pass."""
    return [
        (step.at, step.outputs[source.port])
        for step in steps
        if step.node == source.node and step.in_top_graph and source.port in step.outputs
    ]


def _apply(step: TracedStep, event: Event) -> None:
    if event["event"] == "node_started":
        step.inputs, step.names, step.state = event["inputs"], event.get("names", {}), "running"
    elif event["event"] == "state":
        step.state_set = event
    elif event["event"] == "gave":
        step.state, step.outputs = "gave", event["outputs"]
    elif event["event"] == "node_finished":
        step.state, step.ended, step.outputs = "done", event["time"], outputs_of(event)
    elif event["event"] == "node_failed":
        step.state, step.ended, step.outputs = "failed", event["time"], {"error": event["error"]}
    elif event["event"] == "node_stopped":
        step.state, step.ended = "stopped", event["time"]
    elif event["event"] == "node_skipped":
        step.state = "skipped"
        step.remarks.append(event["reason"])
    elif event["event"] == "note":
        if (remark := f"{event['text']} {event.get('cause', '')}".rstrip()) not in step.remarks:
            step.remarks.append(remark)
    elif event["event"] == "model_call":
        step.model_calls.append(event)
        step.work_within(event["within"]).append(event)
    elif event["event"] == "tool_called":
        step.tool_calls[event["call"]] = call = TracedCall(event["name"], event["arguments"], event["time"])
        step.work_within(event["call"].rpartition(".")[0]).append(call)
    elif event["event"] == "approval_given" and call_asked_about(event["ask"]) in step.tool_calls:
        step.tool_calls[call_asked_about(event["ask"])].rejected = not event["approved"]
    elif event["event"] == "tool_returned":
        call = step.tool_calls[event["call"]]
        call.result, call.failed, call.ms = event["result"], event["failed"], event["time"] - call.started
