"""Everything a node may ask of the run while it works."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, NamedTuple

from graphs.engine import journaled, limits
from graphs.engine.approvals import Answer
from graphs.engine.declaration import Outputs
from graphs.engine.delivery import Part, joined
from graphs.engine.events import (
    Event,
    FilesMade,
    Form,
    NodeStarted,
    OfStep,
    Order,
    PartEvent,
    ToolCalled,
    Waiting,
)
from graphs.engine.exchanges import EXCHANGES, Exchange
from graphs.engine.frames import Frame
from graphs.engine.held_calls import is_behind_a_gate
from graphs.engine.lineage import Derivation
from graphs.engine.memory import FACTS, Added, Record
from graphs.engine.part_joiner import PartJoiner
from graphs.engine.phrases import Failure, InAQueue, LimitReached, Phrase, _
from graphs.engine.plan import Plan, PlannedNode, Wire
from graphs.engine.reading import Names, read_names
from graphs.engine.values import Value
from graphs.engine.wires import T, V

if TYPE_CHECKING:
    from graphs.engine.scheduler import Scheduler


NOT_DONE = "(Not done, because this is a test. Take it that it succeeded.)"

current_step = ContextVar("current_step", default="")  # the `at` of the one that the current task works for
_inside: ContextVar["Action | None"] = ContextVar("inside", default=None)


class LinkFailure(Failure):
    """Names the linked node that failed, so the nodes that it is linked through need not."""


class Action(NamedTuple):
    """One thing that a step does: a model call, a tool call, a question. Those within a tool call count from it."""

    step: "Step"
    numbers: tuple[int, ...]

    @property
    def path(self) -> str:
        return ".".join(map(str, self.numbers))

    @property
    def id(self) -> str:
        return f"{self.step.at}#{self.path}"

    @property
    def order(self) -> Order:
        """Its place in the message, before the step's own parts."""
        return [*self.step.frame.order, self.step.node.depth, self.step.node.index, 0, *self.numbers]

    def enter(self) -> None:
        """All that the current task does from now on lies within this action."""
        _inside.set(self)


class Step:
    """One execution of a node. A configuration node gets one too, whose `owner` is the step that pulled it."""

    def __init__(self, scheduler: "Scheduler", frame: Frame, node: PlannedNode, puller: "Step | None" = None) -> None:
        self.scheduler = scheduler
        self.run = scheduler.run
        self.frame = frame
        self.node = node
        self.owner: Step = puller.owner if puller else self
        self.links_away: int = puller.links_away + 1 if puller else 0  # from its owner
        self.settings = node.settings
        self.inputs, self._sources = frame.read(node)
        self.run_names: Names = {}  # as the step started
        self._derivation: Derivation
        self.quoted_ports: list[str] = []
        self.calls_with_errors: set[str] = set()  # tool calls whose result holds the error of a called graph's step
        self.parts: dict[Wire, Part] = {}
        self.records: list[Record] = []  # for memory, kept if the step ends well
        self.results_after_asking: dict[tuple[str, str, str], dict[str, Value]] = {}  # see `journaled.result_of`
        self._token_wires: dict[str, list[Wire]] = {}
        self._closers: list[Callable[[], object]] = []
        self._actions: dict[tuple[int, ...], int] = {}

    @property
    def at(self) -> str:
        return self.frame.prefix + self.node.id

    @property
    def message(self) -> Value:
        """What this graph was asked: the user's message, or its caller's input."""
        return self.scheduler.message

    @property
    def input(self) -> Value:
        return self.inputs.get("input")

    @property
    def names(self) -> Names:
        """All that its templates can read. An empty port is undefined, and still wins over the run's name."""
        own = self.node.own_names
        of_the_run = {name: value for name, value in self.owner.run_names.items() if name not in own}
        return of_the_run | {name: self.inputs[name] for name in own if name in self.inputs}

    @property
    def names_or_null(self) -> Names:
        """The same, with null for an empty port."""
        return dict.fromkeys(self.node.own_names) | self.names

    def take_inputs(self) -> None:
        """Begins a scheduled step. One that had begun before the run was interrupted reads what it read then."""
        assert self.node.type, "unknown nodes are never scheduled"
        replay = self.run.replay
        self.inputs = replay.inputs.get(self.at, self.inputs)
        named: dict[str, list[str]] = {}
        if self.node.reads:
            names, named = read_names(self.scheduler, self.frame, self.node)
            self.run_names = replay.names.get(self.at, names)
        self._sources = replay.sources.get(self.at, named | self._sources)
        passes_on = self.node.type.passes_on
        # What only decides where a value goes is no part of that value.
        sources = self._sources_at((*self.node.draws_on, *(() if passes_on else named)))
        self._derivation = self.run.lineage.begin(self.at, sources, passes_on)
        ended = replay.ended.get(self.at)
        if ended and any(key != FACTS for key, _value in ended.get("records", ())):  # so it held no error then
            self.run.lineage.clear_of_errors(self.at)
        if calls := replay.held_calls.get(self.at):
            self.run.held_calls.hold(self, calls)
            self.run.held_calls.show_ungated()

    def quote(self, ports: list[str]) -> None:
        """Says that these inputs can be read in the step's output, whole and unchanged."""
        self.quoted_ports = ports
        self._derivation.quoted += self._sources_at(ports)

    def _sources_at(self, ports: Iterable[str]) -> list[str]:
        return [source for port in ports for source in self._sources.get(port, ())]

    async def perform(self) -> Any:
        assert self.node.type and self.node.type.run, "sinks, notes and unknown nodes are never performed"
        outer = current_step.get()
        current_step.set(self.owner.at)
        try:
            await self.run.commit_results()
            return await self.node.type.run(self)
        finally:
            current_step.set(outer)
            for close in self._closers:
                close()

    def on_end(self, close: Callable[[], object]) -> None:
        self.owner._closers.append(close)

    # Reporting

    def stamp(self) -> OfStep:
        return {"node": self.owner.node.id, "at": self.owner.at, "time": self.run.clock()}

    def emit(self, event: Event) -> None:
        self.run.emit(event)

    def report_start(self) -> None:
        event: NodeStarted = {"event": "node_started", **self.stamp(), "inputs": self.inputs}
        if self.node.timing_decides or "state" in self.run_names:
            event["sources"] = self._sources
        if self.run_names:
            event["names"] = self.run_names
        self.emit(event)
        if self.node.timing_decides:
            self._note_late_values()

    def _note_late_values(self) -> None:
        for wire in self.node.wires_in:
            is_read = V in wire.channels and not (wire.is_trigger or wire.returns or wire.target_port in self.inputs)
            if is_read and wire.source.used and self.frame.outputs_for(wire) is None:
                words = {"port": wire.target_port, "source": wire.source.name}
                self.note(_("“%(port)s” read as null, because “%(source)s” had not ended.", **words))

    def report_call(self, action: Action, name: str, arguments: Value) -> None:
        event: ToolCalled = {
            "event": "tool_called",
            **self.stamp(),
            "call": action.id,
            "name": name,
            "arguments": arguments,
            "order": action.order,
        }
        if self.run.held_calls.hold_if_gated(self.owner, action.id):
            event["held"] = True
        self.emit(event)

    def offer(self, action: Action, files: list[dict[str, Value]]) -> None:
        """Shows files in the message. Like a tool call, they stay out for as long as a gate keeps the answer out."""
        key = f"{action.id}:files"
        event: FilesMade = {
            "event": "files_made",
            **self.stamp(),
            "call": key,
            "files": files,
            "order": [*action.order, 0],
        }
        if self.run.held_calls.hold_if_gated(self.owner, key):
            event["held"] = True
        self.emit(event)

    def note(self, text: Phrase, in_chat: bool = False, cause: Phrase | str = "") -> None:
        """For the trace, and with `in_chat` for the run's remarks. Only those who are shown errors see `cause`."""
        self.emit({"event": "note", **self.stamp(), "text": str(text), "in_chat": in_chat, "cause": str(cause)})

    @property
    def enclosing_call(self) -> str:
        """The id of this step's tool call within which the current task works, if it does."""
        inside = _inside.get()
        return inside.id if inside and inside.step is self.owner else ""

    def waiting(self, text: Phrase | str, progress: float | None = None) -> None:
        event: Waiting = {"event": "waiting", **self.stamp(), "text": str(text), "progress": progress}
        if isinstance(text, InAQueue):
            event["queued"] = True
        self.emit(event)

    def next_action(self) -> "Action":
        """Numbers something that the step does, in the same way each time that it runs."""
        owner, inside = self.owner, _inside.get()
        outer = inside.numbers if inside and inside.step is owner else ()
        owner._actions[outer] = number = owner._actions.get(outer, 0) + 1
        return Action(owner, (*outer, number))

    # What a run that resumes must not do again

    async def once(self, work: Callable[[], Awaitable[Value]], effect: bool = False, name: str = "") -> Value:
        """The result of `work`, from the journal if it is there. With `effect`, it is never even begun twice.

        Within a tool call a failure is kept too, since the model has gone on from it. With a `name` the work takes no
        number, and so shifts none of those in the journal of a run that waits across an upgrade.
        """
        if effect and self.run.blocks_effects:
            self.note(
                _("“%(node)s” acts on another system, which this test does not allow.", node=self.node.name), True
            )
            return NOT_DONE
        return await (journaled.result_of(self, work, effect, name) if self.run.durability else work())

    async def approve(self, question: str, tool: str = "") -> bool:
        return (await self.ask_a_person(question, tool)).approved

    async def ask_a_person(self, question: str, tool: str = "", form: Form | None = None) -> Answer:
        if self.run.blocks_effects and not (form and form["kind"] == "ask"):
            self.note(_("It was taken as approved, because this test acts on no other system."))
            return Answer(True, {})
        durability = self.run.durability
        if not (durability and (durability.can_ask_about_tools if tool else durability.can_ask)):
            name = tool or self.node.name
            if form and form["kind"] == "ask":
                raise LimitReached(_("“%(node)s” asks a person, who can answer only in a chat.", node=name))
            raise LimitReached(_("“%(node)s” needs a person's approval, which can be given only in a chat.", node=name))
        return await journaled.answer_to(self, question, tool, form)

    async def together(self, works: Iterable[Callable[[], Awaitable[Value]]]) -> list[Value]:
        """Runs them at once. If one fails, the others are cancelled, and have ended when this raises."""

        async def at_work(work: Callable[[], Awaitable[Value]]) -> Value:
            with self.run.approvals.working():
                return await work()

        tasks = [asyncio.create_task(at_work(work)) for work in works]
        try:
            with self.run.approvals.working(False):
                return await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            if tasks:
                await asyncio.wait(tasks)

    # Tokens

    def stream(self, port: str, text: str) -> None:
        if (wires := self._token_wires.get(port)) is None:
            wires = [wire for wire in self.node.wires_out if wire.source_port == port and T in wire.channels]
            self._token_wires[port] = wires
            self.parts |= {wire: self.scheduler.delivery.begin(wire, self.frame) for wire in wires}
        for wire in wires:
            self.parts[wire].add(text)

    def take_back(self, port: str, last_chars: int | None = None) -> None:
        """All that the port has streamed, or only its end."""
        if last_chars == 0:
            return
        for wire in self._token_wires.get(port, ()):
            part = self.parts[wire]
            kept = "".join(part.tokens)[:-last_chars] if last_chars else ""
            part.take_back()
            if kept:
                part.add(kept)

    def shown_so_far(self, port: str) -> str:
        """What the chat has shown of this port's stream."""
        parts = [self.parts[wire] for wire in self._token_wires.get(port, ())]
        shown = ("".join(part.tokens) for part in parts if part.shown)
        return "" if is_behind_a_gate(self) else next(shown, "")

    def cut_streams(self) -> None:
        for part in self.parts.values():
            if part.text is None:
                part.finish("".join(part.tokens), cut=True)

    # Links

    async def pull_all(self, port: str) -> list[Any]:
        return [await self._resolve(wire) for wire in self._links(port)]

    async def pull(self, port: str) -> Any:
        links = self._links(port)
        return await self._resolve(links[0]) if links else None

    def _links(self, port: str) -> list[Wire]:
        return [wire for wire in self.node.wires_in if wire.is_link and wire.target_port == port]

    async def _resolve(self, link: Wire) -> Any:
        try:
            return await Step(self.scheduler, self.frame, link.source, self).perform()
        except (LimitReached, LinkFailure):
            raise
        except Failure as failure:
            raise LinkFailure(_("“%(node)s”: %(cause)s", node=link.source.name, cause=failure.sentence)) from None

    # Memory, which belongs to this node on this path of calls

    async def recall(self) -> list[Value]:
        """The records so far, less a turn that the step takes over."""
        own = [record.value for record in self.owner.records if record.key == self.memory_key]
        return [*await self.run.memory.read(self.memory_key, without=self.turn_taken_over()), *own]

    def turn_taken_over(self) -> Added | None:
        """The memory's last turn, if a step failed in it, and this one runs after that step and in the same pass."""
        turns = self.run.memory.turns(self.memory_key)
        if not (turns and turns[-1].record.is_unfinished):
            return None
        node_id = turns[-1].at.rpartition("/")[2]
        failed = self.scheduler.plan.nodes.get(node_id)
        in_same_pass = self.frame.prefix.startswith(turns[-1].at.removesuffix(node_id))
        return turns[-1] if failed and in_same_pass and self.owner.node.can_read(failed) else None

    def remember(self, record: Value, is_digest: bool = False, is_unfinished: bool = False) -> None:
        """A digest is made from recalled records, and is forgotten if any of them is. An unfinished record is kept even
        though the step fails or is stopped.
        """
        self.owner.records.append(Record(self.memory_key, record, is_digest, is_unfinished))

    def remember_exchange(self, exchange: Exchange) -> None:
        """For the history, and for each memory that the run uses."""
        self.records.append(Record(EXCHANGES, exchange))

    @property
    def memory_key(self) -> str:
        return "/".join((*self.scheduler.path, self.node.id))

    # State

    async def open_state(self, declared: list[dict[str, Value]]) -> None:
        """For a graph's entry. A graph that the same step calls again goes on with the state that it has."""
        state = self.scheduler.state
        async with state.lock:
            if not state.is_open:
                await state.load(declared, self.run.past.memory)
                state.is_open = True
                if not state.set_by:
                    self.emit({"event": "state", **self.stamp(), "owner": state.owner, "values": dict(state.values)})

    # Loops and calls

    async def run_pass(self, index: int, given: Outputs, carries: bool = False) -> list[Value]:
        """The values that came back. With `carries`, the first replaces the loop's value, and does not add to it."""
        derivation = self._derivation
        sources = derivation.sources if carries else self._sources_at(self._sources)
        returned = await self.scheduler.run_pass(self.frame, self.node, index, given, sources)
        if returned:
            if carries:
                derivation.sources, derivation.quoted = [], []
            self._pass_on([returned[0][0]])
        return [value for _source, value in returned]

    def _pass_on(self, sources: list[str]) -> None:
        self._derivation.sources += sources
        self._derivation.quoted += sources

    async def call(
        self,
        plan: Plan,
        message: Value,
        stream_to: str | None = None,
        variables: dict[str, Value] | None = None,
        as_value: bool = False,
    ) -> Value:
        """Runs another graph and returns its answer: text, or with `as_value` a single delivery's value.

        Its sections join this message.
        """
        if len(self.scheduler.path) >= limits.CALL_DEPTH:
            raise Failure(_("Graphs call one another more than %(limit)s levels deep.", limit=limits.CALL_DEPTH))
        port, answer_so_far, sections = stream_to or "", PartJoiner(), set[str]()

        def route(event: PartEvent) -> None:
            if event["event"] != "part_reset" and event["kind"] == "section":
                sections.add(event["part"])
            if event["part"] in sections:
                return self.emit(event)
            answer_so_far.take(event)
            if event["event"] == "part" and event["cut"]:
                return None  # if the call ends here, what was written must stay
            if answer_so_far.is_stale:
                self.take_back(port)
                answer_so_far.rewind()
            if text := answer_so_far.release(only_to_stream=True):
                self.stream(port, text)
            return None

        action = self.next_action()
        owner = self.owner
        prefix = f"{self.at}/" if stream_to else f"{owner.at}/{self.node.id}[{action.path}]/"
        # A tool's message is the model's own.
        self.run.lineage.derive(prefix, owner._sources_at(owner._sources), unchanged=bool(stream_to))
        called = type(self.scheduler)(self.run, plan, message, route, self)
        called.given_variables = called.given_variables | (variables or {})
        failed = True
        try:
            await called.execute(prefix, action.order)
            failed = False
        finally:
            answer = called.delivery.answer_parts()
            sources = [part.source for part in answer]
            if stream_to:
                self._pass_on(sources)
            else:
                owner._consult(sources, failed)
        if as_value and len(answer) == 1:
            return answer[0].value
        # Text has only the names of files, so they are offered where that text is a tool's result or the answer.
        if self._gives_the_answer() and (files := [file for part in answer for file in part.files]):
            self.offer(action, files)
        return joined(answer)

    def _gives_the_answer(self) -> bool:
        """Whether it is a tool, or is wired to a sink in each graph from its own to the one that was asked."""
        if self.links_away:
            return True
        caller = self.scheduler.caller
        reaches_a_sink = any(wire.target.role.is_sink for wire in self.node.wires_out if wire.from_value_port)
        return reaches_a_sink and (caller is None or caller._gives_the_answer())

    def _consult(self, sources: list[str], failed: bool) -> None:
        self._derivation.consulted += sources
        if failed or any(map(self.run.lineage.holds_error, sources)):
            self.calls_with_errors.add(self.enclosing_call)
