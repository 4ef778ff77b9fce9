"""The tools that one agent has on offer, by the names under which its model knows them."""

import re
from collections.abc import Iterable

from graphs.nodes.support.tools import Tool
from graphs.providers import tool_parameters
from graphs.providers.messages import Message, ToolSpec


class Toolbox:
    """It only grows within a turn, and at its end, so that earlier requests stay in the provider's cache."""

    def __init__(self) -> None:
        self.tools: dict[str, Tool] = {}
        self.guidance: list[str] = []

    def add(self, tools: Iterable[Tool]) -> None:
        for tool in tools:
            if tool.guidance not in self.guidance:
                self.guidance.append(tool.guidance)
            if not tool.is_away and not any(tool is other for other in self.tools.values()):
                self.tools[self._free_name(tool)] = tool

    def unlock(self, message: Message) -> None:
        """Adds what the tools that a reply has called bring with them."""
        for call in message.get("tool_calls", ()):
            if tool := self.named(call["function"]["name"]):
                self.add(tool.unlocks)

    def named(self, name: str) -> Tool | None:
        """`2fa` is offered as `tool_2fa`, but a prompt, a memory or a waiting run's reply may use its own name."""
        return self.tools.get(name) or (None if name[:1].isalpha() else self.tools.get(f"tool_{name}"[:64]))

    def gives_data(self, name: str) -> bool:
        """Whether its result is one that another tool might be meant to take."""
        tool = self.named(name)
        return not tool or (tool.gives_data and not tool.gives_instructions)

    def specs(self) -> tuple[ToolSpec, ...]:
        return tuple(_spec(name, tool) for name, tool in self.tools.items())

    def spec_if_added(self, tool: Tool) -> ToolSpec:
        return _spec(next((name for name, other in self.tools.items() if other is tool), self._free_name(tool)), tool)

    def _free_name(self, tool: Tool) -> str:
        """One that providers accept, and that no other tool has."""
        stem = re.sub(r"[^A-Za-z0-9_-]+", "_", tool.name)[:64].strip("_") or "tool"
        name = stem = stem if stem[0].isalpha() else f"tool_{stem}"[:64]  # Gemini wants a letter first
        number = 1
        while name in self.tools:
            number += 1
            name = f"{stem[:58]}_{number}"
        return name


def _spec(name: str, tool: Tool) -> ToolSpec:
    # Providers take only Latin names, so any other reaches the model in the description.
    description = tool.description if tool.name.isascii() else f"{tool.name}\n{tool.description}".strip()
    return ToolSpec(name, description, tool_parameters.as_offered(tool.parameters), tool.samples, tool.worked, tool.cue)
