"""Ports, and the inference of a wire's type from the two that it joins."""

from dataclasses import dataclass
from typing import NamedTuple

from graphs.engine.phrases import Phrase, _
from graphs.engine.wires import BY_CHANNELS, NOTHING, Channel, T, WireType

_NAMED = {
    "llm": WireType.LINK_LLM,
    "memory": WireType.LINK_MEMORY,
    "embedding_config": WireType.LINK_EMBEDDING,
    "rerank_config": WireType.LINK_RERANK,
    "extensions": WireType.LINK_EXTENSION,
}
_PREFIXED = {
    "tool_": WireType.LINK_EXTENSION,
    "skill_": WireType.LINK_EXTENSION,
    "extension_": WireType.LINK_EXTENSION,
    "catch_": WireType.STREAMING,
}


@dataclass(frozen=True, slots=True)
class Port:
    """An input or an output of a node, and what it can carry."""

    name: str
    channels: Channel = NOTHING
    link: WireType | None = None
    required: bool = False  # a link that the node cannot work without
    gathers: bool = False  # takes the value of every wire, not only the first
    per_pass: bool = False  # a loop's output into its body, or its input back from there
    quiet: bool = False  # rarely used, so the editor plays it down
    title: Phrase | None = None  # of a section that shows its stream and has no title of its own

    @property
    def kind(self) -> WireType:
        """The fullest wire that fits this port."""
        return self.link or BY_CHANNELS[self.channels]


class Inference(NamedTuple):
    type: WireType | None  # None: the ports cannot be joined
    reason: Phrase


def type_by_name(port_name: str) -> WireType | None:
    prefixed = (wire_type for prefix, wire_type in _PREFIXED.items() if port_name.startswith(prefix))
    return _NAMED.get(port_name) or next(prefixed, None)


def infer(source: Port, target: Port) -> Inference:
    words = {"source": source.name, "gives": source.kind.carries, "target": target.name, "takes": target.kind.carries}
    if named := type_by_name(target.name):
        if source.link is named or (named is WireType.STREAMING and T in source.channels):
            return Inference(named, _("The name of the port “%(target)s” decides: it takes %(takes)s.", **words))
    elif common := (source.link if source.link is target.link else None) or BY_CHANNELS.get(
        source.channels & target.channels
    ):
        reason = _(
            "“%(source)s” gives %(gives)s, and “%(target)s” takes %(takes)s. The wire carries what both have.", **words
        )
        return Inference(common, reason)
    return Inference(None, _("“%(source)s” gives %(gives)s, but “%(target)s” takes %(takes)s.", **words))
