"""A Langflow flow while it is being drawn: what its converters ask of it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from graphs.engine.graph import End
from graphs.engine.phrases import Phrase, _
from graphs.engine.values import Value
from graphs.importers.arranging import Place
from graphs.importers.data import Data
from graphs.importers.drawing import MESSAGE, Drawing
from graphs.importers.writing import free_name, member, printed, verbatim

AS_TOOL = "component_as_tool"


@dataclass(frozen=True)
class Given:
    """What an output of a component gives."""

    text: str = ""  # a template
    value: str = ""  # an expression, if there is one
    after: tuple[End, ...] = ()  # it is there once these have fired
    wire: End | None = None  # an output that gives just this, or a link
    is_list: bool = False
    keys: dict[str, str] | None = None  # our key for each of Langflow's. An empty one stands for the whole
    has_other_keys: bool = True
    is_conditional: bool = False

    @classmethod
    def of(cls, value: str, **more: Value) -> "Given":
        return cls(printed(value), value, **more)


@dataclass(eq=False)
class Component:
    id: str
    kind: str
    title: str
    node: Data
    place: Place | None
    is_customised: bool
    sources: dict[str, list[tuple["Component", str]]] = field(default_factory=dict)  # by field, with the output of each
    targets: list[tuple[str, "Component", str]] = field(default_factory=list)  # an output, and the field that it feeds
    # Filled in as it is drawn
    key: str = ""
    outputs: dict[str, Given] | None = None
    taken: set[str] = field(default_factory=set)  # the fields whose wires are accounted for

    def __getitem__(self, name: str) -> Data:
        """What was typed into a field."""
        return Data(self.node["template"][name]["value"].value, name)

    @property
    def used(self) -> list[str]:
        """Its outputs that are wired."""
        return list(dict.fromkeys(output for output, _target, _field in self.targets))

    def gives(self, given: Given) -> None:
        """At whichever output."""
        self.outputs = dict.fromkeys(self.used, given)


class Flow:
    def __init__(self, drawing: Drawing, is_a_chat: bool) -> None:
        self.drawing = drawing
        self.is_a_chat = is_a_chat
        self._before: dict[str, set[End]] = {}  # of each step, the outputs that have fired when it runs

    def wired(self, component: Component, *fields: str) -> list[Given]:
        component.taken.update(fields)
        sources = (pair for name in fields for pair in component.sources.get(name, ()))
        return [source.outputs[output] for source, output in sources if source.outputs and output in source.outputs]

    def given(self, component: Component, *fields: str) -> Given:
        """What reaches the first of these fields, by a wire or as it was typed."""
        if not (wired := self.wired(component, *fields)):
            return Given(verbatim(next((component[name].text for name in fields if component[name]), "")))
        return wired[0] if len(wired) == 1 else joined("\n".join(each.text for each in wired), *wired)

    def step(self, component: Component, kind: str, reads: list[Given], /, **settings: Value) -> Given:
        """The node that stands for the component. It runs once all that it reads is there."""
        self.drawing.put(component.key, kind, component.title, component.place, **settings)
        return self.start(component.key, reads)

    def extra(self, component: Component, kind: str, title: Phrase, reads: list[Given], /, **settings: Value) -> Given:
        key = self.drawing.put(self.drawing.new_id(f"{component.key} {kind}"), kind, title, None, **settings)
        return self.start(key, reads)

    def fed_step(self, component: Component, kind: str, fed: Given, /, **settings: Value) -> Given:
        """A step that works on its input."""
        fed = self.on_a_wire(component, fed)
        made = self.step(component, kind, [fed], **settings)
        assert fed.wire
        self.drawing.feed(fed.wire, component.key)
        return made

    def on_a_wire(self, component: Component, given: Given) -> Given:
        if given.wire:
            return given
        kind, settings = (
            ("expression", {"expression": given.value}) if given.value else ("template", {"template": given.text})
        )
        return self.extra(component, kind, _("Its input"), [given], **settings)

    def start(self, key: str, reads: list[Given]) -> Given:
        """Triggers on one port are alternatives, so those that a branch may skip get a port of their own."""
        ends = {end: each.is_conditional for each in reads for end in each.after} or {MESSAGE: False}
        self._before[key] = set(ends).union(*(self._before.get(end.node, ()) for end in ends))
        implied = set().union(*(self._before.get(end.node, ()) for end in ends))
        needed = {end: is_conditional for end, is_conditional in ends.items() if end not in implied}
        for end, is_conditional in needed.items():
            self.drawing.wire(end, key, "event" if is_conditional and not all(needed.values()) else "input")
        output = End(key, "output")
        return Given.of(member("steps", key), after=(output,), wire=output, is_conditional=any(ends.values()))

    def variable(self, wanted: str, **field: Value) -> Given:
        name = free_name(wanted, {each["name"] for each in self.drawing.variables})
        self.drawing.variables.append({"name": name, **{key: value for key, value in field.items() if value}})
        return Given.of(member("vars", name))


Converter = Callable[[Flow, Component], None]


def joined(text: str, *reads: Given) -> Given:
    """A template over these."""
    after = tuple(dict.fromkeys(end for each in reads for end in each.after))
    return Given(text, after=after, is_conditional=any(each.is_conditional for each in reads))


def link(key: str, port: str) -> Given:
    return Given(wire=End(key, port))


def as_rows(given: Given, **keys: str) -> Given:
    return replace(given, is_list=True, keys=keys)
