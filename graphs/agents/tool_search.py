"""Which tools are held back from a model, and the tool with which it finds them."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from graphs.engine.fairness import in_thread
from graphs.engine.values import as_text
from graphs.nodes.support.tools import Arguments, Tool, one_string
from graphs.providers.sizes import size_of_text

if TYPE_CHECKING:
    from graphs.agents.tool_ranking import Index

NAME = "find_more_tools"
MANY_TOOLS, MANY_BYTES = 64, 64_000  # past either, large sources are held back
SMALL_SOURCE = 10  # tools. Searching so few would save nothing
MOST_ALWAYS_OFFERED = 110  # past this any source is held back, to leave room for what is found
FOUND, ALSO_NAMED = 8, 12  # by one search
LINE_CHARS = 120
CONTENTS_CHARS = 700  # some providers take 1,024 characters of a description

_FOUND_LINE = re.compile(r"^- ([\w-]+):", re.M)
_PARAMETERS = one_string("query", "An action and its object, such as “create invoice”, or a tool's exact name.")


def to_hold_back(new: Mapping[str, Tool], offered: list[Tool]) -> set[str]:
    """The names of those new tools that should not join the `offered` ones. Sources go whole, the largest first."""
    sources, held = _by_source(new), set[str]()
    while sources:
        kept = [*offered, *(tool for source in sources for tool in source.values())]
        large = [source for source in sources if len(source) > SMALL_SOURCE]
        if len(kept) > (MANY_TOOLS if large else MOST_ALWAYS_OFFERED):
            source = max(reversed(sources), key=len)
        elif large and size_of(kept) > MANY_BYTES:
            source = max(large, key=lambda source: size_of(source.values()))
        else:
            break
        sources.remove(source)
        held.update(source)
    return held


def size_of(tools: Iterable[Tool]) -> int:
    return sum(size_of_text(f"{tool.name} {tool.description} {as_text(tool.parameters)}") for tool in tools)


def names_found_in(result: str) -> list[str]:
    """The result is the only record of a search, so a journal and a memory both tell what it put on offer."""
    return _FOUND_LINE.findall(result)


class Search:
    """Over all of an agent's tools, since a model may also look for one that it has already."""

    def __init__(self, tools: Mapping[str, Tool], held: Mapping[str, Tool]) -> None:
        self._tools = tools
        description = (
            "Searches the tools that you have but that are not listed here, and makes the best matches callable. "
            "Search before you say that something cannot be done. It matches words, so write in the language of "
            f"these topics.\n{_contents(held)}"
        )
        self.tool = Tool(NAME, description, _PARAMETERS, self._call, gives_data=False)

    async def _call(self, arguments: Arguments) -> str:
        return await in_thread(self._result, as_text(arguments["query"]))

    @cached_property
    def _index(self) -> "Index":
        from graphs.agents.tool_ranking import Index

        return Index(self._tools)

    def _result(self, query: str) -> str:
        if not (names := self._index.ranked(query)):
            return "No tool matches. Try other words, in the language of the topics that this tool lists."
        lines = [f"- {name}: {_one_line(self._tools[name].description)}" for name in names[:FOUND]]
        if others := ", ".join(names[FOUND : FOUND + ALSO_NAMED]):
            lines.append(f"If none fits, search with other words, or for one of these names: {others}")
        return "\n".join(["You can now call these tools:", *lines])


def _by_source(tools: Mapping[str, Tool]) -> list[dict[str, Tool]]:
    sources: dict[str, dict[str, Tool]] = {}
    for name, tool in tools.items():
        sources.setdefault(tool.source.id if tool.source else f"/{name}", {})[name] = tool
    return list(sources.values())


def _contents(held: Mapping[str, Tool]) -> str:
    """A line for each of the three largest sources, and one for all the rest."""
    from graphs.agents.tool_ranking import topics_of

    sources = sorted((list(source.values()) for source in _by_source(held)), key=len, reverse=True)
    groups = [(str(tools[0].source.name)[:40] if tools[0].source else "Tools", tools) for tools in sources[:3]]
    if rest := [tool for tools in sources[3:] for tool in tools]:
        groups.append(("Others", rest))
    lines = (f"{label} ({len(tools)}): {', '.join(topics_of(tools, 60))}," for label, tools in groups)
    return "\n".join(line[: CONTENTS_CHARS // len(groups)].rsplit(",", 1)[0] for line in lines)


def _one_line(text: str) -> str:
    return " ".join(text[:LINE_CHARS].split())
