"""The graph that a converter draws, with its remarks on what changed and what is missing."""

import re
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from graphs.engine import graphfile
from graphs.engine.checker import NEEDS_A_SECRET
from graphs.engine.graph import Edge, End, Graph, Node
from graphs.engine.graphfile import BadGraphFile
from graphs.engine.phrases import Phrase, _
from graphs.engine.plan import Plan
from graphs.engine.planner import make_plan, with_wire_types
from graphs.engine.values import Value, as_text
from graphs.importers.arranging import Place, arranged
from graphs.importers.writing import as_name, free_name
from graphs.nodes.catalogue import CATALOGUE
from graphs.nodes.support.tools import ASKS_BEFORE_CHANGES

NODES = 1_000  # in a foreign file
NAME_CHARS = 80  # of a connection
ENTRY = "start"
MESSAGE = End(ENTRY, "output")
SEARCH_SERVICE = "search"  # a name to match to one of the team's
DATABASE = "database"  # likewise
MAIL_SERVER = "mail"  # likewise


class NoCounterpart(Exception):
    """A converter gives its node up, which is then drawn as a marked one."""

    def __init__(self, reason: Phrase) -> None:
        self.reason = reason


class Remark(NamedTuple):
    node: str
    level: Literal["changed", "missing"]
    message: Phrase | str
    asks_for_a_choice: bool = False  # it no longer holds once its node's settings have changed


class ImportedModel(NamedTuple):
    name: str
    temperature: float | None = None
    max_tokens: int | None = None


@dataclass
class _Card:
    type: str
    title: str
    place: Place | None
    settings: dict[str, Value]


def check_size(nodes: list[Value], edges: list[Value]) -> None:
    if len(nodes) > NODES or len(edges) > 3 * NODES:
        sentence = _("A flow to import has at most %(nodes)s nodes and %(wires)s wires.", nodes=NODES, wires=3 * NODES)
        raise BadGraphFile(sentence)


class Drawing:
    def __init__(self, name: str) -> None:
        self.name = name
        self.variables: list[dict[str, Value]] = []
        self.state: list[dict[str, Value]] = []
        self.cards = {ENTRY: _Card("entry", "", None, {"variables": self.variables, "state": self.state})}
        self.triggers: list[dict[str, str]] = []  # for the report to offer: a `kind`, and the fields of its form
        self._taken = {ENTRY}
        self._wires: dict[tuple[End, End], None] = {}
        self._remarks: dict[Remark, None] = {}
        self._shared: dict[str, str] = {}

    def new_id(self, *wishes: str) -> str:
        """After the first wish that is written in Latin letters."""
        names = (as_name(wish).lower() for wish in wishes)
        wanted = next((name for name in names if re.fullmatch(r"[a-z]\w+", name, re.ASCII)), "node")
        self._taken.add(key := free_name(wanted, self._taken))
        return key

    def put(self, key: str, kind: str, title: Phrase | str, place: Place | None, /, **settings: Value) -> str:
        self.cards[key] = _Card(kind, str(title), place, settings)
        return key

    def add(self, kind: str, title: Phrase | str = "", place: Place | None = None, /, **settings: Value) -> str:
        return self.put(self.new_id(str(title), kind), kind, title, place, **settings)

    def shared(self, kind: str, title: str = "", place: Place | None = None, /, **settings: Value) -> str:
        """One node for all that ask for the same."""
        if (known := as_text([kind, title, settings])) not in self._shared or self._shared[known] not in self.cards:
            self._shared[known] = self.add(kind, title, place, **settings)
        return self._shared[known]

    def wire(self, source: End, target: str, port: str = "input") -> None:
        self._wires[source, End(target, port)] = None

    def wire_all(self, sources: list[End], target: str, port: str = "input") -> None:
        for source in sources:
            self.wire(source, target, port)

    def feed(self, source: End, step: str) -> None:
        """Makes this the step's input. Its other triggers then only say when it runs."""
        others = [each for each, target in self._wires if target == End(step, "input") and each != source]
        for each in others:
            del self._wires[each, End(step, "input")]
        self.wire(source, step)
        self.wire_all(others, step, "event")

    def model(self, model: ImportedModel, place: Place | None = None) -> End:
        """It is the default connection's until somebody matches it, so its own name is only the title."""
        key = self.shared("llm", model.name, place, temperature=model.temperature, max_tokens=model.max_tokens)
        if model.name:
            self.to_choose(key, _("The default connection's model answers in its place, until you choose one."))
        return End(key, "llm")

    def give_history(self, step: str, messages: int | None) -> None:
        self.wire(End(self.shared("chat_history", limit=messages), "data"), step, "history")

    def give_memory(self, agent: str, turns: int | None) -> None:
        memory = self.add("buffer_memory") if turns is None else self.add("window_memory", turns=turns)
        self.wire(End(memory, "memory"), agent, "memory")

    def declare_state(self, wanted: str, default: Value, scope: str) -> str:
        name = free_name(as_name(wanted) or "value", {row["name"] for row in self.state})
        self.state.append({"name": name, "default": default, "scope": scope})
        return name

    def start_by_webhook(self) -> None:
        self.triggers.append({"kind": "webhook"})
        self.changed(ENTRY, _("A webhook started it. Make one under Triggers, and give its address to the sender."))

    def start_by_schedule(self, cron: str, zone: str) -> None:
        self.triggers.append(when := {"kind": "schedule", "cron": cron[:200], "timezone": zone[:100] or "UTC"})
        self.changed(ENTRY, _("A schedule started it: %(cron)s, in %(timezone)s. Make one under Triggers.", **when))

    def mail_tool(self, key: str, title: str, place: Place | None) -> str:
        self.missing(key, _("It could write to anybody. Say which addresses or domains it may write to."))
        return self.put(key, "tool_send_mail", title, place, connection=MAIL_SERVER, needs_approval=True)

    def asking_tool(self, kind: str, title: str, /, **settings: Value) -> str:
        self.note_asking(key := self.shared(kind, title, **settings, **ASKS_BEFORE_CHANGES))
        return key

    def note_asking(self, key: str) -> None:
        self.changed(key, _("It asks before a call that may change something. You can turn that off in its settings."))

    def note_feed(self, key: str) -> None:
        self.changed(key, _("Provod reads the feed itself. Each story has an id, title, url, published and text."))

    def note_mail(self, key: str, lost: list[str]) -> None:
        self.changed(key, _("It sends through your own mail server, and its text is read as Markdown."))
        self.note_lost(key, lost)

    def note_lost(self, key: str, lost: list[str]) -> None:
        """`lost` are the settings of the original that are filled in, and have no counterpart."""
        if lost:
            title, names = self.cards[key].title, ", ".join(lost)
            self.missing(key, _("“%(node)s” has settings with no counterpart: %(names)s.", node=title, names=names))

    def move_before(self, key: str, other: str) -> None:
        """Of two parts that are equally far from the Entry, the older node's comes first."""
        order = [each for each in self.cards if each != key]
        order.insert(order.index(other), key)
        self.cards = {each: self.cards[each] for each in order}

    def changed(self, node: str, message: Phrase) -> None:
        self._remarks[Remark(node, "changed", message)] = None

    def to_choose(self, node: str, message: Phrase) -> None:
        self._remarks[Remark(node, "changed", message, asks_for_a_choice=True)] = None

    def missing(self, node: str, message: Phrase | str) -> None:
        self._remarks[Remark(node, "missing", message)] = None

    def mark(self, key: str, kind: str, title: str, place: Place | None, reason: Phrase, **settings: Value) -> str:
        """Stands for what has no counterpart. Whatever was begun for it is taken back."""
        self._wires = {ends: None for ends in self._wires if key not in (ends[0].node, ends[1].node)}
        self._remarks = {remark: None for remark in self._remarks if remark.node != key}
        self.missing(key, reason)
        return self.put(key, kind, title, place, reason=str(reason), **settings)

    def finished(self) -> tuple[Graph, list[Remark]]:
        """Raises BadGraphFile."""
        nodes = tuple(
            Node(key, card.type, _without_defaults(card), label=_one_line(card.title))
            for key, card in self.cards.items()
        )
        drawn = Graph(_one_line(self.name), nodes, tuple(Edge(*ends) for ends in self._wires))
        plan = make_plan(graphfile.read(graphfile.write(drawn).encode(errors="replace")), CATALOGUE)
        self._remark_on_problems(plan)
        places = arranged(plan, {key: card.place for key, card in self.cards.items() if card.place})
        graph = with_wire_types(plan)
        remarks = [each if each.node in self.cards else each._replace(node=ENTRY) for each in self._remarks]
        return (
            replace(graph, nodes=tuple(replace(node, position=places[node.id]) for node in graph.nodes)),
            sorted(remarks, key=lambda remark: remark.level != "missing"),
        )

    def _remark_on_problems(self, plan: Plan) -> None:
        """So that a graph which cannot run is never called complete."""
        explained = {remark.node for remark in self._remarks if remark.level == "missing"}
        for problem in plan.problems:
            node = problem.node or (plan.wires[problem.wire].target.id if problem.wire else ENTRY)
            if problem.code == "secret_removed":
                self.missing(node, NEEDS_A_SECRET)
            elif (problem.level == "error" or problem.code == "bad_setting") and node not in explained:
                self.missing(node, problem.message)


def _without_defaults(card: _Card) -> dict[str, Value]:
    defaults = {setting.name: setting.default for setting in CATALOGUE[card.type].settings}
    return {name: value for name, value in card.settings.items() if value is not None and value != defaults[name]}


def _one_line(text: str) -> str:
    return " ".join(re.sub("[\x00-\x1f]", " ", text).split())[: graphfile.NAME_CHARS]
