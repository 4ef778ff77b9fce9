from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import _
from graphs.engine.step import Step
from graphs.engine.values import Value
from graphs.nodes.support.tools import DESCRIPTION, EXTENSION_OUT, Arguments, Tool, name_setting, one_string
from graphs.nodes.web_search import SEARCH_SETTINGS, search


async def resolve(step: Step) -> list[Tool]:
    async def call(arguments: Arguments) -> Value:
        return await search(step, arguments["query"])

    description = step.settings["description"] or "Searches the web, and lists pages with a few words of each."
    return [Tool(step.settings["name"], description, one_string("query", "What to look for."), call)]


NODE = NodeType(
    key="tool_web_search",
    title=_("Web search tool"),
    icon="search",
    role=Role.CONFIG,
    help=_("Lets an agent search the web."),
    outputs=EXTENSION_OUT,
    settings=(*SEARCH_SETTINGS, name_setting("web_search"), DESCRIPTION),
    glance="connection",
    run=resolve,
)
