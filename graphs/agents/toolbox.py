"""The tools of one agent, by the names under which its model knows them, and which of them are on offer."""

import re
from collections.abc import Iterable

from graphs.agents import tool_search
from graphs.nodes.support.tools import Tool
from graphs.providers import tool_parameters
from graphs.providers.messages import Message, ToolSpec

MOST_OFFERED = 127  # providers take 128, and a request may add the reader of results
FOUND_BYTES = 100_000  # past this, the tools that were found longest ago are held back again


class Toolbox:
    """The offer follows from the messages alone, so a run that resumes has the same one.

    Until it is full it only grows, and at its end, so that earlier requests stay in the provider's cache.
    """

    def __init__(self) -> None:
        self.tools: dict[str, Tool] = {}  # any of them can be called, on offer or not
        self.guidance: list[str] = []
        self.offered: list[str] = []
        self._names: dict[int, str] = {}  # by the tool's identity
        self._numbers: dict[str, int] = {}  # the latest that was added to each stem of a name
        self._held: dict[str, Tool] = {}  # on offer only once they are found or called
        self._found: dict[str, int] = {}  # those of them on offer, with their sizes. The latest found or called is last
        self._search_name = ""

    def add(self, tools: Iterable[Tool]) -> None:
        """Names are given before anything is held back, so they do not depend on that."""
        new = {}
        for tool in tools:
            if tool.guidance not in self.guidance:
                self.guidance.append(tool.guidance)
            if not tool.is_away and id(tool) not in self._names:
                name = self._names[id(tool)] = self._free_name(tool)
                self.tools[name] = new[name] = tool
        held = tool_search.to_hold_back(new, [self.tools[name] for name in self.offered if name not in self._held])
        self.offered += [name for name in new if name not in held]
        self._held |= {name: tool for name, tool in new.items() if name in held}
        if held:
            self._renew_search()

    def add_reader(self, reader: Tool) -> None:
        """It is never held back, since notes in the prompt tell the model to call it."""
        if id(reader) not in self._names:
            name = self._names[id(reader)] = self._free_name(reader)
            self.tools[name] = reader
            self.offered.append(name)
            self._make_room(set())

    def take_in(self, messages: Iterable[Message]) -> None:
        """Offers the tools that the replies have called, what those bring with them, and what searches have found."""
        searches: set[str] = set()
        latest: set[str] = set()
        for message in messages:
            if calls := message.get("tool_calls"):
                searches = {call.get("id") for call in calls if call["function"]["name"] == self._search_name}
                names = [name for call in calls for name in self._open(call["function"]["name"])]
                latest = set()
            elif message["role"] == "tool" and message.get("tool_call_id") in searches:
                names = tool_search.names_found_in(message["content"])
            else:
                continue
            for name in filter(self._held.__contains__, names):
                if name not in self._found:
                    self.offered.append(name)
                self._found[name] = self._found.pop(name, 0) or tool_search.size_of([self.tools[name]])
            latest.update(names)
            self._make_room(latest)

    def named(self, name: str) -> Tool | None:
        return self.tools.get(self._as_offered(name))

    def gives_data(self, name: str) -> bool:
        """Whether its result is one that another tool might be meant to take."""
        tool = self.named(name)
        return not tool or (tool.gives_data and not tool.gives_instructions)

    def specs(self) -> tuple[ToolSpec, ...]:
        return tuple(_spec(name, self.tools[name]) for name in self.offered)

    def spec_if_added(self, tool: Tool) -> ToolSpec:
        return _spec(self._names.get(id(tool)) or self._free_name(tool), tool)

    def _as_offered(self, name: str) -> str:
        """`2fa` is offered as `tool_2fa`, but a prompt, a memory or a waiting run's reply may use its own name."""
        return name if name in self.tools or name[:1].isalpha() else f"tool_{name}"[:64]

    def _open(self, called: str) -> list[str]:
        """Adds what a tool brings with it. Returns the names that the model now needs on offer."""
        if not (tool := self.named(called)):
            return []
        self.add(tool.unlocks)
        few = tool.unlocks if len(tool.unlocks) <= tool_search.SMALL_SOURCE else ()
        return [self._as_offered(called), *(self._names[id(each)] for each in few if not each.is_away)]

    def _renew_search(self) -> None:
        others = {name: tool for name, tool in self.tools.items() if name != self._search_name}
        search = tool_search.Search(others, self._held).tool
        if not self._search_name:
            self._search_name = self._free_name(search)
            self.offered.append(self._search_name)
        self.tools[self._search_name] = search

    def _make_room(self, needed: set[str]) -> None:
        """`needed` tools stay whatever their size."""
        for name in list(self._found):
            if len(self.offered) <= MOST_OFFERED and (name in needed or sum(self._found.values()) <= FOUND_BYTES):
                return
            del self._found[name]
            self.offered.remove(name)

    def _free_name(self, tool: Tool) -> str:
        """One that providers accept, and that no other tool has."""
        stem = re.sub(r"[^A-Za-z0-9_-]+", "_", tool.name)[:64].strip("_") or "tool"
        name = stem = stem if stem[0].isalpha() else f"tool_{stem}"[:64]  # Gemini wants a letter first
        number = self._numbers.get(stem, 2)
        while name in self.tools:
            self._numbers[stem], name = number, f"{stem[:58]}_{number}"
            number += 1
        return name


def _spec(name: str, tool: Tool) -> ToolSpec:
    # Providers take only Latin names, so any other reaches the model in the description.
    description = tool.description if tool.name.isascii() else f"{tool.name}\n{tool.description}".strip()
    return ToolSpec(name, description, tool_parameters.as_offered(tool.parameters), tool.samples, tool.worked, tool.cue)
