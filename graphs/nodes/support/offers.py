"""Settings that choose among what a service offers: an MCP server's tools, or the operations of an OpenAPI document."""

import hashlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from graphs.engine.phrases import Failure, _
from graphs.engine.plan import PlannedNode
from graphs.engine.settings import Line, Names, Setting
from graphs.engine.step import Step
from graphs.engine.values import Value, as_text
from graphs.nodes.support.services import Services, service_named_by
from graphs.templating.sources import LongExpression
from graphs.templating.templates import value_of


class Offer(NamedTuple):
    name: str  # as the setting stores it, with no space or comma
    description: str
    parameters: dict[str, Value]  # the JSON Schema of its arguments, an object
    only_reads: bool
    is_default: bool = True  # it is among those that an empty list stands for


@dataclass(frozen=True)
class Picking(Setting):
    """The inspector lists the offers below its field. `listing` raises Failure, whose sentence is shown instead."""

    listing: Callable[[PlannedNode, Services], Awaitable[list[Offer]]] = field(kw_only=True)
    depends_on: tuple[str, ...] = field(default=(), kw_only=True)  # the settings that `listing` reads

    def key_for(self, node: PlannedNode) -> str:
        """The inspector keeps its list for as long as this stays the same."""
        source = ascii([service_named_by(node), *(node.settings[name] for name in self.depends_on)])
        return hashlib.sha256(source.encode()).hexdigest()[:12]


@dataclass(frozen=True)
class PickMany(Names, Picking):
    """Checkboxes. A service names its offers as it likes, so they need not be names by our own rule."""

    def check_kind(self, value: Value) -> None:
        if not (isinstance(value, list) and all(isinstance(name, str) and name for name in value)):
            raise Failure(_("It must be a list of names."))


@dataclass(frozen=True)
class PickOne(Line, Picking):
    """The chosen offer's schema becomes a form, which writes the node's expression `arguments`."""


ARGUMENTS = LongExpression(
    "arguments", _("Arguments"), placeholder='{"query": input}', help=_("An expression that gives an object.")
)


async def arguments_of(step: Step) -> dict[str, Value]:
    """Raises Failure."""
    source = step.settings[ARGUMENTS.name].strip()
    if not isinstance(arguments := await value_of(source, step.names_or_null) if source else {}, dict):
        raise Failure(_("“Arguments” must give an object, but gives: %(value)s", value=as_text([arguments])[1:-1][:80]))
    return arguments
