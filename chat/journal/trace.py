"""A run's journal, read as a timeline of steps."""

import re
from dataclasses import dataclass, field
from typing import Any

from graphs.engine.events import Event, ModelCall, in_top_graph, outputs_of
from graphs.engine.graph import End
from graphs.engine.values import Value


@dataclass
class TracedStep:
    at: str
    node: str
    started: float
    ended: float | None = None
    state: str = "running"  # or done, failed, skipped, stopped; "gave" for a value node and a loop's pass
    inputs: dict[str, Value] = field(default_factory=dict)
    outputs: dict[str, Value] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    model_calls: list[ModelCall] = field(default_factory=list)
    tool_calls: dict[str, dict[str, Any]] = field(default_factory=dict)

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
    for event in events:
        if "at" in event:
            known: Any = event
            _apply(steps.setdefault(known["at"], TracedStep(known["at"], known["node"], known["time"])), event)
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
        step.inputs, step.state = event["inputs"], "running"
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
        step.remarks.append(event["text"])
    elif event["event"] == "model_call":
        step.model_calls.append(event)
    elif event["event"] == "tool_called":
        step.tool_calls[event["call"]] = {**event}
    elif event["event"] == "tool_returned":
        call = step.tool_calls[event["call"]]
        call |= {"result": event["result"], "failed": event["failed"], "ms": event["time"] - call["time"]}
