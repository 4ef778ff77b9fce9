"""Finds an agent that could carry private data out at a stranger's word.

That takes three things: private data to read, a stranger's text that may hold orders, and an address of the model's
own choice to which it can send with nobody asked. The conversation itself does not count as private data, nor its
person as a stranger, or every agent that reads a page would be warned of.
"""

import re
from collections.abc import Callable, Iterator
from enum import Flag, auto

from graphs.engine.declaration import Role
from graphs.engine.phrases import _
from graphs.engine.plan import Plan, PlannedNode
from graphs.engine.problems import Problem
from graphs.engine.wires import V, WireType
from graphs.mail.recipients import names_a_domain
from graphs.nodes.support.services import service_named_by
from graphs.nodes.support.tools import NEEDS_APPROVAL, READS_FREELY, asks_first
from graphs.web.request import only_reads

PlanNamed = Callable[[str], Plan | None]


class Power(Flag):
    NONE = 0
    READS_PRIVATE = auto()
    READS_STRANGERS = auto()
    SENDS = auto()


_AGENTS = ("ai_agent", "sub_agent")
_FIXED_HOST = re.compile(r"\s*https?://[^/?#{]+([/?#]|\s*\Z)", re.IGNORECASE)
_ALWAYS = {
    **dict.fromkeys(("tool_knowledge", "knowledge_search", "tool_sql", "sql"), Power.READS_PRIVATE),
    **dict.fromkeys(("tool_web_search", "web_search", "read_feed"), Power.READS_STRANGERS),
    "tool_read_page": Power.READS_STRANGERS | Power.SENDS,
}


def check(plan: Plan, plan_named: PlanNamed) -> Iterator[Problem]:
    agents = [node for node in plan.nodes.values() if node.used and node.stored.type in _AGENTS]
    powers = _Powers(plan_named)
    warned: set[PlannedNode] = set()
    for agent in agents:
        senders = [tool for tool in _tools_of(agent, past_approvals=False) if Power.SENDS in powers.of(tool)]
        if not (sender := next((each for each in senders if each not in warned), None)):
            continue
        sources = [*_tools_of(agent), *_steps_read_by(agent)]
        private, strangers = (
            [each for each in sources if power in powers.of(each)]
            for power in (Power.READS_PRIVATE, Power.READS_STRANGERS)
        )
        if private and strangers:
            warned.add(sender)
            sentence = _(
                "“%(agent)s” can read private data by “%(private)s” and a stranger's text by “%(strangers)s”, and can "
                "send to an address of its own choice by “%(sender)s”. That text could tell it to carry the data out.",
                agent=agent.name,
                private=private[0].name,
                strangers=next((each for each in strangers if each is not sender), sender).name,
                sender=sender.name,
            )
            yield Problem(
                "warning", "can_leak", sentence, agent.id, mended_settings=_asking(sender), mended_node=sender.id
            )


def _asking(tool: PlannedNode) -> dict[str, object]:
    """A call that only reads, such as a GET, carries data out as well as any other."""
    return {NEEDS_APPROVAL.name: True} | ({READS_FREELY.name: None} if READS_FREELY.name in tool.settings else {})


def _tools_of(agent: PlannedNode, past_approvals: bool = True) -> list[PlannedNode]:
    """Those of its skills and sub-agents too. Permitting a skill to be opened permits none of its calls."""

    def linked_to(node: PlannedNode) -> list[PlannedNode]:
        is_open = node is agent or past_approvals or node.stored.type == "skill" or not asks_first(node.settings, False)
        return [wire.source for wire in node.wires_in if is_open and wire.type is WireType.LINK_EXTENSION]

    return _reached_from(agent, linked_to)


def _steps_read_by(agent: PlannedNode) -> list[PlannedNode]:
    """Whatever its inputs and templates may be made of, with the tools of any earlier agent."""

    def read_by(node: PlannedNode) -> list[PlannedNode]:
        wired = [wire.source for wire in node.wires_in if V in wire.channels or wire.type is WireType.LINK_EXTENSION]
        return [*wired, *_named_by(node)]

    return _reached_from(agent, read_by)


def _named_by(node: PlannedNode) -> list[PlannedNode]:
    """The steps that it reads as `steps.ID`. Each of those comes before it."""
    if not (names := {key for root, key in node.reads if root == "steps"}):
        return []
    before = _reached_from(node, lambda each: [wire.source for wire in each.wires_in])
    return [each for each in before if each.role is Role.STEP and (each.id in names or None in names)]


def _reached_from(start: PlannedNode, next_to: Callable[[PlannedNode], list[PlannedNode]]) -> list[PlannedNode]:
    """Each once, the nearest first, and without `start`."""
    reached, seen = [start], {start}
    for node in reached:
        new = [each for each in dict.fromkeys(next_to(node)) if each not in seen]
        reached += new
        seen.update(new)
    return reached[1:]


class _Powers:
    def __init__(self, plan_named: PlanNamed) -> None:
        self._plan_named = plan_named
        self._of_graphs: dict[str, Power] = {}

    def of(self, node: PlannedNode) -> Power:
        power = self._of_graph(node.settings["graph"]) if node.stored.type in ("tool_graph", "subgraph") else _own(node)
        may_only_read = node.stored.type != "tool_http" or only_reads(node.settings)
        return power & ~Power.SENDS if asks_first(node.settings, may_only_read) else power

    def _of_graph(self, name: str) -> Power:
        if name not in self._of_graphs:
            self._of_graphs[name] = Power.NONE  # for graphs that call one another
            called = self._plan_named(name) if name else None
            for node in called.nodes.values() if called else ():
                self._of_graphs[name] |= self.of(node) if node.used else Power.NONE
        return self._of_graphs[name]


def _own(node: PlannedNode) -> Power:
    kind, settings = node.stored.type, node.settings
    if kind in _ALWAYS:
        return _ALWAYS[kind]
    if kind == "tool_send_mail":
        return Power.SENDS if names_a_domain(settings["to"]) else Power.NONE
    if kind not in ("tool_http", "http_request", "read_page", "tool_openapi", "openapi_call", "tool_mcp", "mcp_call"):
        return Power.NONE
    has_a_credential = bool(service_named_by(node) or settings.get("server"))
    power = Power.READS_PRIVATE if has_a_credential else Power.READS_STRANGERS
    if kind == "tool_mcp":  # nothing in the graph tells what its tools can do
        return power | Power.SENDS
    chooses_its_host = kind in ("tool_http", "http_request", "read_page") and not _FIXED_HOST.match(settings["url"])
    return power | Power.SENDS if chooses_its_host and not has_a_credential else power
