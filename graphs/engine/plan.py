"""A graph with everything worked out that does not depend on a message. `planner.make_plan` builds it."""

from dataclasses import dataclass, field

from graphs.engine.declaration import ERROR, EVENT, NodeType, Role
from graphs.engine.graph import Edge, Graph, Node
from graphs.engine.names import Use
from graphs.engine.phrases import Phrase
from graphs.engine.ports import Inference, Port
from graphs.engine.problems import Problem
from graphs.engine.settings import Setting
from graphs.engine.values import Value
from graphs.engine.wires import NOTHING, RVT, Channel, V, WireType

# The ids of the loops around something, outermost first.
Scope = tuple[str, ...]


@dataclass(eq=False, slots=True)
class PlannedNode:
    """A stored node, with its settings cleaned and its ports, wires and place in the order worked out."""

    stored: Node
    index: int
    type: NodeType | None  # None: this version does not know the type
    role: Role
    has_namesake: bool = False
    settings: dict[str, Value] = field(default_factory=dict)
    faults: dict[str, Phrase] = field(default_factory=dict)  # by setting
    inputs: dict[str, Port] = field(default_factory=dict)
    outputs: dict[str, Port] = field(default_factory=dict)
    # Only wires that carry something, in the graph's order.
    wires_in: list["Wire"] = field(default_factory=list, repr=False)
    wires_out: list["Wire"] = field(default_factory=list, repr=False)
    triggers: list["Wire"] = field(default_factory=list, repr=False)
    unchecked: bool = False  # one of its faults is only that a setting could not be checked just then
    draws_on: tuple[str, ...] = ()  # the inputs that its output is made of
    early: bool = False
    timing_decides: bool = False  # what it reads depends on which steps happen to have ended
    scope: Scope = ()
    depth: int = 0  # its longest chain of triggers
    used: bool = False  # a step that can run, or a node that such a step reads
    ended_before: int = 0  # a bit for each step that is certain to be over when this one starts
    own_names: tuple[str, ...] = ()  # its ports and parameters, which win over the run's names
    uses: list[tuple[Setting, Use]] = field(default_factory=list)  # of all other names, in its settings
    reads: set[tuple[str, str | None]] = field(default_factory=set)  # the run's names that it or its tools read

    @property
    def id(self) -> str:
        return self.stored.id

    @property
    def title(self) -> Phrase | str:
        """As its card shows it."""
        return self.stored.label or (self.type.title if self.type else self.stored.type)

    @property
    def name(self) -> Phrase | str:
        """For a sentence: its title, and its id too if another card has that title."""
        return Phrase("%(title)s (%(id)s)", title=self.title, id=self.id) if self.has_namesake else self.title

    @property
    def has_error_wired(self) -> bool:
        return any(wire.source_port == ERROR.name for wire in self.wires_out)

    @property
    def is_loop(self) -> bool:
        return any(port.per_pass for port in self.outputs.values())

    @property
    def streams(self) -> bool:
        """Whether its answer can reach the chat word by word."""
        return "output" in self.outputs and self.outputs["output"].channels == RVT

    def can_read(self, step: "PlannedNode") -> bool:
        """As `steps.ID`: the step is certain to be over when this one starts, or is a loop around it."""
        if step.role is not Role.STEP:
            return step.role is Role.ENTRY
        return step.id in self.scope or bool(self.ended_before >> step.index & 1)

    @property
    def gates(self) -> list["Wire"]:
        return [wire for wire in self.triggers if wire.target_port == EVENT.name]


@dataclass(eq=False, slots=True)
class Wire:
    """A stored edge, with what it carries and whether it starts its target worked out."""

    stored: Edge
    index: int
    source: PlannedNode
    target: PlannedNode
    type: WireType | None
    inference: Inference | None = None  # what it would be today; None if a port is missing
    channels: Channel = NOTHING  # what it really carries, given its ports and its switch
    is_link: bool = False
    is_trigger: bool = False
    promoted: bool = False
    per_pass: bool = False  # from a loop into its body
    returns: bool = False  # from a body back into its loop

    @property
    def id(self) -> str:
        return self.stored.id

    @property
    def source_port(self) -> str:
        return self.stored.source.port

    @property
    def target_port(self) -> str:
        return self.stored.target.port

    @property
    def from_value_port(self) -> bool:
        """Whether its source port gives a value, and not only a side stream or a signal."""
        return V in self.source.outputs[self.source_port].channels

    @property
    def scope(self) -> Scope:
        """The loops in each pass of which the wire ends anew."""
        return (*self.source.scope, self.source.id) if self.per_pass else self.source.scope


@dataclass(eq=False, slots=True)
class Plan:
    """A graph ready to be checked, drawn and run: its nodes with their ports, its wires, and its problems."""

    graph: Graph
    nodes: dict[str, PlannedNode]
    wires: dict[str, Wire]
    problems: list[Problem] = field(default_factory=list)
    steps: dict[Scope, list[PlannedNode]] = field(default_factory=dict)  # sinks and the entry aside
    is_ordered: bool = False  # no circle and no escape from a loop, so it is known what comes before what

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.level == "error"]

    @property
    def is_provisional(self) -> bool:
        """Whether making it again might give another result."""
        return any(node.unchecked for node in self.nodes.values())

    @property
    def reads_all_files(self) -> bool:
        return any(("all_files", None) in node.reads for node in self.nodes.values())

    @property
    def entry(self) -> PlannedNode | None:
        return next((node for node in self.nodes.values() if node.role is Role.ENTRY), None)

    @property
    def variables(self) -> list[dict[str, Value]]:
        """The fields that its entry declares."""
        return entry.settings["variables"] if (entry := self.entry) else []
