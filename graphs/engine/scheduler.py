"""Runs one plan: decides which steps start and which are skipped, pass by pass."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING

from graphs.engine.declaration import ERROR, Outputs, Role
from graphs.engine.delivery import Delivery, Part
from graphs.engine.events import NodeFailed, NodeFinished, Order, PartEvent, outputs_of
from graphs.engine.frames import Frame
from graphs.engine.memory import FACTS, Record
from graphs.engine.phrases import Failure, LimitReached, Phrase, _
from graphs.engine.plan import Plan, PlannedNode, Wire
from graphs.engine.state import GraphState
from graphs.engine.step import Step
from graphs.engine.values import Value

if TYPE_CHECKING:
    from graphs.engine.run import Run

logger = logging.getLogger(__name__)


class StepFailure(Failure):
    """A failure whose sentence already names its step."""


class Scheduler:
    """Plays one graph within a run: the one that was asked, or one that a step calls."""

    def __init__(
        self, run: "Run", plan: Plan, message: Value, emit: Callable[[PartEvent], None], caller: Step | None = None
    ) -> None:
        self.run = run
        self.plan = plan
        self.message = message
        self.caller = caller
        self.path: tuple[str, ...] = (*caller.scheduler.path, caller.node.id) if caller else ()  # of calling nodes
        self.prefix = ""  # of the `at` of its steps
        # As they were given, and as the entry has made them fit its declarations.
        self.given_variables: dict[str, Value] = caller.scheduler.given_variables if caller else run.question.variables
        self.variables: dict[str, Value] = {}
        owner = "/".join(self.path)
        self.state = run.states.get(owner) or run.states.setdefault(owner, GraphState(owner))
        self.delivery = Delivery(emit, run.held_calls.show_ungated)
        # A queue rather than recursion, so that a skip may travel down a chain of any length.
        self._ready: deque[tuple[Frame, PlannedNode]] = deque()

    async def execute(self, prefix: str = "", order: Order | None = None) -> None:
        if errors := self.plan.errors:
            raise Failure(errors[0].message)
        self.run.schedulers.append(self)
        self.prefix = prefix
        frame, entry = Frame(prefix, order or []), self.plan.entry
        assert entry, "the checker demands an entry"
        sources = await self._read_values(frame)
        step = Step(self, frame, entry)
        self.run.lineage.begin(step.at, [prefix], unchanged=True)  # a caller names the message by this prefix
        step.report_start()
        try:
            frame.ended[entry] = await step.perform()
        except Failure as failure:
            self.run.emit({"event": "node_failed", **step.stamp(), "error": str(failure)})
            raise
        self._report_end(step, frame.ended[entry])
        for node in (entry, *sources):
            self._deliver(frame, node.wires_out, frame.ended[node], {})
        await self._play(frame)

    async def execute_alone(self, node: PlannedNode, inputs: dict[str, Value], names: dict[str, Value]) -> None:
        """Runs one step on the given inputs and names, and nothing after it."""
        self.run.schedulers.append(self)
        frame = Frame("", [])
        await self._read_values(frame)
        step = Step(self, frame, node)
        step.inputs = inputs
        self.run.replay.names[step.at] = names
        self.state.values = names.get("state", {}) | self.state.values
        await self._outcome(step)

    async def _read_values(self, frame: Frame) -> list[PlannedNode]:
        nodes = [node for node in self.plan.nodes.values() if node.role is Role.VALUE]
        for node in nodes:
            if not node.used:
                frame.ended[node] = {}  # a step that never runs may still wait for it, in order to be skipped
                continue
            step = Step(self, frame, node)
            frame.ended[node] = dict.fromkeys(node.outputs, await step.perform())
            self.run.emit({"event": "gave", **step.stamp(), "outputs": frame.ended[node]})
        return nodes

    async def run_pass(
        self, outer: Frame, loop: PlannedNode, index: int, given: Outputs, sources: list[str]
    ) -> list[tuple[str, Value]]:
        """Runs a loop's body once. Returns the values that came back, each after its name in the lineage."""
        self.run.count_step()
        frame = outer.begin_pass(loop, index, given)
        at = frame.prefix.removesuffix("/")
        self.run.lineage.derive(at, sources, unchanged=True)
        self.run.emit({"event": "gave", "node": loop.id, "at": at, "time": self.run.clock(), "outputs": given})
        try:
            self._deliver(frame, [wire for wire in loop.wires_out if wire.per_pass], given, {})
            await self._play(frame)
        finally:
            outer.end_pass(frame)
        returned = frame.values([wire for wire in loop.wires_in if wire.returns])
        return [(frame.source_of(wire), value) for wire, value in returned]

    async def _play(self, frame: Frame) -> None:
        steps = self.plan.steps.get(frame.scope, [])
        if not steps:
            return await asyncio.sleep(0)  # an empty loop must not keep the event loop to itself
        frame.unfinished = len(steps)
        for node in steps:
            frame.undecided[node] = len(node.triggers)
            if not node.triggers:
                self._ready.append((frame, node))
            for wire in node.triggers:
                if frame.outputs_for(wire) is not None:
                    self._decide(frame, wire)
        self._start_ready()
        try:
            with self.run.approvals.working(False):
                await frame.done
        finally:
            frame.undecided.clear()
            for task in frame.tasks:
                task.cancel()
            if frame.tasks:
                await asyncio.wait(frame.tasks)
        return None

    def _decide(self, frame: Frame, trigger: Wire) -> None:
        node = trigger.target
        if node not in frame.undecided:
            return
        frame.undecided[node] -= 1
        ready = not frame.undecided[node]
        if node.early and frame.has_fired(trigger):
            frame.first_fired.setdefault((node, trigger.target_port), trigger)
            ready = ready or all((node, wire.target_port) in frame.first_fired for wire in node.triggers)
        if ready:
            del frame.undecided[node]
            self._ready.append((frame, node))

    def _start_ready(self) -> None:
        while self._ready:
            frame, node = self._ready.popleft()
            if frame.done.done():
                continue
            step = Step(self, frame, node)
            if reason := _reason_to_skip(frame, node):
                self.run.emit({"event": "node_skipped", **step.stamp(), "reason": str(reason)})
                self._end(step, {})
            else:
                task = asyncio.create_task(self._run_step(step))
                frame.tasks.add(task)
                task.add_done_callback(frame.tasks.discard)

    async def _run_step(self, step: Step) -> None:
        try:
            with self.run.approvals.working():
                self._end(step, await self._outcome(step))
                self._start_ready()
        except asyncio.CancelledError:
            self._break_off(step)
            self.run.emit({"event": "node_stopped", **step.stamp()})
            raise
        except Exception as error:
            if not step.frame.done.done():
                step.frame.done.set_exception(error)

    async def _outcome(self, step: Step) -> Outputs:
        """The step's outputs, or its `error` output. Raises if it failed and nothing takes over."""
        node = step.node
        self.run.count_step()
        step.take_inputs()
        if (ended := self.run.replay.ended.get(step.at)) and (outcome := self._replayed(step, ended)) is not None:
            return outcome
        step.report_start()
        try:
            if step.run_names:
                self.run.count_value(step.run_names, 0)
            outputs: Outputs = await step.perform()
            for port, value in outputs.items():
                self.run.count_value(value, sum(wire.source_port == port for wire in node.wires_out))
        except Exception as error:
            failure = _name_the_step(node, error)
            self._break_off(step)
            event: NodeFailed = {"event": "node_failed", **step.stamp(), "error": str(failure)}
            if step.records:
                event["records"] = [[record.key, record.value] for record in step.records]
            self.run.emit(event)
            return self._error_output(step, failure)
        self._report_end(step, outputs)
        return outputs

    def _replayed(self, step: Step, ended: NodeFinished | NodeFailed) -> Outputs | None:
        if ended["event"] == "node_failed":
            self.run.memory.add(
                step.at, [Record(key, value, is_unfinished=True) for key, value in ended.get("records", ())]
            )
            return self._error_output(step, StepFailure(ended["error"]))
        if (step.node.type and step.node.type.holds_steps) or step.at in self.run.replay.to_revisit:
            return None
        for key, text in ended.get("held", {}).items():
            wire = self.plan.wires[key]
            step.parts[wire] = self.delivery.begin(wire, step.frame)
            step.parts[wire].add(text)
        digests = ended.get("digests", ())
        step.records = [
            Record(key, value, place in digests) for place, (key, value) in enumerate(ended.get("records", ()))
        ]
        step.quote(ended.get("quoted", []))
        self._settle(step)
        return outputs_of(ended)

    def _error_output(self, step: Step, failure: Failure) -> Outputs:
        self.run.lineage.fail(step.at)
        if isinstance(failure, LimitReached) or not step.node.has_error_wired:
            raise failure from None
        return {ERROR.name: str(failure)}

    def _break_off(self, step: Step) -> None:
        step.cut_streams()
        # A fact was kept or forgotten when its tool said so, however the step ends.
        lasting = (record for record in step.records if record.is_unfinished or record.key == FACTS)
        step.records = [record._replace(is_unfinished=True) for record in lasting]
        if step.records:
            self._settle(step)

    def _settle(self, step: Step) -> None:
        """No error's text enters memory, so one that read an error adds only the facts that it said it had kept."""
        self.run.lineage.settle(step.at)
        if self.run.lineage.holds_error(step.at):
            step.records = [record for record in step.records if record.key == FACTS]
        self.run.memory.add(step.at, step.records)

    def _report_end(self, step: Step, outputs: Outputs) -> None:
        self._settle(step)
        output = next(iter(outputs.values()), None)
        fired = [port for port, value in outputs.items() if value is output]
        event: NodeFinished = {"event": "node_finished", **step.stamp(), "output": output, "fired": fired}
        if others := {port: value for port, value in outputs.items() if value is not output}:
            event["others"] = others
        if step.records:
            event["records"] = [[record.key, record.value] for record in step.records]
        if digests := [place for place, record in enumerate(step.records) if record.is_digest]:
            event["digests"] = digests
        if step.quoted_ports:
            event["quoted"] = step.quoted_ports
        if self.run.lineage.holds_error(step.at):
            event["holds_error"] = True
        if held := {wire.id: "".join(part.tokens) for wire, part in step.parts.items() if not part.shown}:
            event["held"] = held
        self.run.emit(event)

    def _end(self, step: Step, outputs: Outputs) -> None:
        frame, node = step.frame, step.node
        frame.ended[node] = outputs
        wires = [wire for wire in node.wires_out if not wire.per_pass]
        self._deliver(frame, wires, outputs, step.parts)
        for wire in wires:
            if wire.is_trigger and not wire.target.role.is_sink:
                for waiting in frame.frames_of(wire.target.scope):
                    self._decide(waiting, wire)
        frame.unfinished -= 1
        if not frame.unfinished and not frame.done.done():
            frame.done.set_result(None)

    def _deliver(self, frame: Frame, wires: list[Wire], outputs: Outputs, streams: dict[Wire, Part]) -> None:
        self.delivery.deliver((wire for wire in wires if wire.target.role.is_sink), frame, outputs, streams)


def _reason_to_skip(frame: Frame, node: PlannedNode) -> Phrase | None:
    if not node.triggers:
        return _("No wire triggers it.")
    fired = {wire.target_port for wire in node.triggers if frame.has_fired(wire)}
    for wire in node.triggers:
        if wire.target_port not in fired:
            return _(
                "Nothing fired at its port “%(port)s”: “%(source)s” gave nothing at “%(output)s”.",
                port=wire.target_port,
                source=wire.source.name,
                output=wire.source_port,
            )
    return None


def _name_the_step(node: PlannedNode, error: Exception) -> Failure:
    if isinstance(error, LimitReached) or (isinstance(error, StepFailure) and node.is_loop):
        return error
    if isinstance(error, Failure):
        cause = error.sentence
    else:
        logger.error("The step %r failed unexpectedly", node.id, exc_info=error)
        cause = _("Something went wrong inside Provod. The server's log has the details.")
    return StepFailure(_("“%(node)s” failed: %(cause)s", node=node.name, cause=cause))
