from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import _
from graphs.engine.step import Step
from graphs.engine.values import Value
from graphs.nodes.read_page import read
from graphs.nodes.support.tools import DESCRIPTION, EXTENSION_OUT, Arguments, Tool, name_setting, one_string


async def resolve(step: Step) -> list[Tool]:
    async def call(arguments: Arguments) -> Value:
        return await read(step, arguments["url"])

    description = step.settings["description"] or "Reads the web page or the document at a URL."
    return [Tool(step.settings["name"], description, one_string("url", "The whole URL."), call)]


NODE = NodeType(
    key="tool_read_page",
    title=_("Page reading tool"),
    icon="newspaper",
    role=Role.CONFIG,
    help=_("Lets an agent read a page, or the document at a URL."),
    outputs=EXTENSION_OUT,
    settings=(name_setting("read_page"), DESCRIPTION),
    run=resolve,
)
