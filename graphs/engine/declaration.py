"""A node type is one declaration, from which its card, form, help and behaviour all come."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from graphs.engine.phrases import Phrase
from graphs.engine.ports import Port
from graphs.engine.problems import Problem
from graphs.engine.settings import Setting
from graphs.engine.values import Value
from graphs.engine.wires import RV, R

if TYPE_CHECKING:
    from graphs.engine.plan import PlannedNode
    from graphs.engine.step import Step

Settings = Mapping[str, Value]
Outputs = dict[str, Value]

EVENT = Port("event", R, quiet=True)
ERROR = Port("error", RV, quiet=True)


class Role(StrEnum):
    """The part that a node plays in a run."""

    ENTRY = "entry"
    STEP = "step"
    ANSWER = "answer"  # a sink whose values are the answer
    SECTION = "section"  # a sink that shows everything beside the answer
    VALUE = "value"
    CONFIG = "config"
    NOTE = "note"

    @property
    def is_sink(self) -> bool:
        return self in (Role.ANSWER, Role.SECTION)

    @property
    def takes_triggers(self) -> bool:
        return self is Role.STEP or self.is_sink


def _no_ports(settings: Settings) -> Iterable[Port]:
    return ()


def _no_names(settings: Settings) -> Iterable[str]:
    return ()


@dataclass(frozen=True, kw_only=True)
class NodeType:
    """All that Provod knows of one type of node."""

    key: str
    title: Phrase
    help: Phrase
    icon: str  # a Lucide icon's name
    role: Role = Role.STEP
    inputs: tuple[Port, ...] = ()
    outputs: tuple[Port, ...] = ()
    settings: tuple[Setting, ...] = ()
    glance: str = ""  # the setting that the card shows
    settings_when_added: Settings = field(default_factory=dict)  # in the editor, where a file's default is not the best
    # Ports that depend on the settings.
    more_inputs: Callable[[Settings], Iterable[Port]] = _no_ports
    more_outputs: Callable[[Settings], Iterable[Port]] = _no_ports
    names_are_ports: bool = False  # each name that its settings read is an input
    own_names: Callable[[Settings], Iterable[str]] = _no_names  # what its settings can read beside its ports
    # A step returns the outputs that fire, a value node its value, a configuration node what its consumer pulls.
    run: Callable[["Step"], Awaitable[Any]] | None = None
    starts_early: Callable[[Settings], bool] | None = None  # on its first input, not when all have ended
    holds_steps: bool = False  # it only runs other steps, so a run that resumes goes through it again
    advise: Callable[["PlannedNode"], Iterable[Problem]] | None = None  # warnings, once each setting is valid by itself
    # Memory uses these two to tell what a gate kept back, and what holds an error's text.
    passes_on: bool = False  # its output is what came in, unchanged
    draws_on: Callable[[Settings], Iterable[str]] | None = None  # the inputs that its output is made of; None: all

    def input_ports(self, settings: Settings) -> dict[str, Port]:
        event = (EVENT,) if self.role.takes_triggers else ()
        return {port.name: port for port in (*self.inputs, *self.more_inputs(settings), *event)}

    def output_ports(self, settings: Settings) -> dict[str, Port]:
        error = (ERROR,) if self.role is Role.STEP else ()
        return {port.name: port for port in (*self.outputs, *self.more_outputs(settings), *error)}


Catalogue = Mapping[str, NodeType]
