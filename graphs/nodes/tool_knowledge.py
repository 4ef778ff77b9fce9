from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import _
from graphs.engine.step import Step
from graphs.engine.values import Value
from graphs.nodes.knowledge_search import KNOWLEDGE, MIN_SCORE, TOP_K, search
from graphs.nodes.support.tools import DESCRIPTION, EXTENSION_OUT, Arguments, Tool, name_setting, one_string


async def resolve(step: Step) -> list[Tool]:
    async def call(arguments: Arguments) -> Value:
        found = await search(step, arguments["query"])
        return [{key: value for key, value in passage.items() if key != "url"} for passage in found]

    description = step.settings["description"] or f"Searches the documents in “{step.settings['knowledge']}”."
    return [Tool(step.settings["name"], description, one_string("query", "What to look for."), call)]


NODE = NodeType(
    key="tool_knowledge",
    title=_("Knowledge tool"),
    icon="library",
    role=Role.CONFIG,
    help=_("Lets an agent search a knowledge base."),
    outputs=EXTENSION_OUT,
    settings=(KNOWLEDGE, TOP_K, MIN_SCORE, name_setting("search_knowledge"), DESCRIPTION),
    glance="knowledge",
    run=resolve,
)
