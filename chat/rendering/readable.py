"""What a step can read, by title, with the values that a past run had."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from chat.traces.steps import TracedStep
from graphs.engine.declaration import ERROR
from graphs.engine.name_checks import steps_that_pull
from graphs.engine.names import written
from graphs.engine.phrases import Phrase, _
from graphs.engine.plan import Plan, PlannedNode
from graphs.engine.values import Value, as_text

SAMPLE_CHARS = 80
FIELDS_LISTED = 20
STEPS_LISTED = 200


class Readable(NamedTuple):
    root: str
    key: str | None
    title: Phrase | str
    value: Value = None
    field: str | None = None  # of that value

    @property
    def name(self) -> str:
        return written(written(self.root, self.key), self.field)

    @property
    def sample(self) -> str:
        return " ".join(as_text(self.value)[:SAMPLE_CHARS].split())


@dataclass(frozen=True)
class LastRun:
    """The values of a run, by the ids that the graph has now. With no steps, there has been no run."""

    steps: list[TracedStep]
    now: str = ""

    def of(self, node: PlannedNode, in_a_pass: bool = False) -> TracedStep:
        """Its last execution, or for a loop its last pass."""
        own = (step for step in reversed(self.steps) if step.node == node.id and step.in_top_graph)
        fitting = (step for step in own if (step.pass_number is not None) == in_a_pass)
        return next(fitting, TracedStep("", node.id, 0))

    def gave(self, node: PlannedNode) -> Value:
        outputs = self.of(node).outputs
        return None if ERROR.name in outputs else next(iter(outputs.values()), None)

    def state(self) -> dict[str, Value]:
        events = (step.state_set for step in self.steps if step.state_set and step.in_top_graph)
        return {name: value for event in events for name, value in event["values"].items()}


def readable_by(node: PlannedNode, plan: Plan, last: LastRun) -> list[Readable]:
    inputs = last.of(node).inputs
    own = [Readable(name, None, _title_of_port(node, name), inputs.get(name)) for name in node.own_names]
    wanted = [each for each in own if each.title or each.root not in node.inputs or each.root == "input"]
    return wanted + [each for each in _of_the_run(node, plan, last) if each.root not in node.own_names]


def with_fields(readable: list[Readable]) -> Iterator[Readable]:
    for each in readable:
        yield each
        for field, value in list(each.value.items())[:FIELDS_LISTED] if isinstance(each.value, dict) else ():
            if "'" not in field and "\\" not in field:
                yield each._replace(title="", value=value, field=field)


def _title_of_port(node: PlannedNode, port: str) -> Phrase | str:
    wire = next((wire for wire in node.wires_in if wire.target_port == port), None)
    return _("from “%(node)s”", node=wire.source.title) if wire else ""


def _of_the_run(node: PlannedNode, plan: Plan, last: LastRun) -> Iterator[Readable]:
    entry = plan.entry
    data = last.of(entry).outputs.get("data", {}) if entry else {}
    yield Readable("message", None, _("The user's message"), data.get("message"))
    for field in plan.variables:
        value = data.get("variables", {}).get(field["name"], field["default"])
        yield Readable("vars", field["name"], field["label"] or _("Variable"), value)
    state = last.state()
    for row in entry.settings["state"] if entry else ():
        yield Readable("state", row["name"], _("State"), state.get(row["name"], row["default"]))
    readers = steps_that_pull(node)
    earlier = [each for each in plan.nodes.values() if readers and all(reader.can_read(each) for reader in readers)]
    for step in sorted(earlier, key=lambda each: -each.depth)[:STEPS_LISTED]:
        if step.id in readers[0].scope:
            given = last.of(step, in_a_pass=True).outputs
            ports = (name for name, port in step.outputs.items() if port.per_pass and name != "body")
            yield Readable("steps", step.id, step.title, {port: given.get(port) for port in ports})
        elif step is not entry:
            yield Readable("steps", step.id, step.title, last.gave(step))
    yield Readable("user", None, _("The user's name"), data.get("user"))
    yield Readable("now", None, _("When the run began"), last.now)
