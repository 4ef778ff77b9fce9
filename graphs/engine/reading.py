"""What the names that a step reads are worth, as it starts."""

from typing import TYPE_CHECKING

from graphs.engine.declaration import ERROR
from graphs.engine.frames import Frame
from graphs.engine.plan import PlannedNode
from graphs.engine.values import Value
from graphs.engine.wires import V

if TYPE_CHECKING:
    from graphs.engine.scheduler import Scheduler

Names = dict[str, Value]


def read_names(scheduler: "Scheduler", frame: Frame, node: PlannedNode) -> tuple[Names, dict[str, list[str]]]:
    """Only what it reads, so that the journal holds no more. Then, by name, the steps that these values came from."""
    question, state = scheduler.run.question, scheduler.state
    whole = {"message": scheduler.message, "user": question.user, "now": question.now, "headers": question.headers}
    whole |= {"files": scheduler.run.files, "all_files": scheduler.run.all_files}
    names: Names = {root: whole[root] for root, _key in node.reads if root in whole}
    sources = {"message": [scheduler.prefix]} if "message" in names else {}
    if (keys := _keys_read(node, "vars")) is not None:
        names["vars"] = _chosen(scheduler.variables, keys)
    if (keys := _keys_read(node, "state")) is not None:
        names["state"] = _chosen(state.values, keys)
        sources["state"] = [state.set_by[name] for name in names["state"] if name in state.set_by]
    if (keys := _keys_read(node, "steps")) is not None:
        nodes = scheduler.plan.nodes
        named = nodes.values() if None in keys else (nodes[key] for key in sorted(filter(None, keys)) if key in nodes)
        read = {each.id: _given_by(each, frame) for each in named if node.can_read(each)}
        names["steps"] = {key: value for key, (value, _source) in read.items()}
        sources |= {f"steps.{key}": [source] for key, (_value, source) in read.items() if source}
    return names, sources


def _keys_read(node: PlannedNode, group: str) -> set[str | None] | None:
    return {key for root, key in node.reads if root == group} or None


def _chosen(values: dict[str, Value], keys: set[str | None]) -> Names:
    return {name: value for name, value in values.items() if None in keys or name in keys}


def _given_by(step: PlannedNode, frame: Frame) -> tuple[Value, str]:
    """With its name in the run's lineage. A step that was skipped or failed gives null, which comes from nowhere."""
    if step.id in frame.scope:
        this_pass = (*frame.outer, frame)[frame.scope.index(step.id) + 1]
        given = {port: value for port, value in this_pass.given.items() if V in step.outputs[port].channels}
        return given, this_pass.prefix.removesuffix("/")
    home = frame.home_in(step.scope)
    outputs = home.ended.get(step, {}) if home else {}
    if not home or not outputs or ERROR.name in outputs:
        return None, ""
    return next(iter(outputs.values())), home.prefix + step.id
