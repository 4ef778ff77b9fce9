from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import _
from graphs.engine.step import Step
from graphs.engine.values import Value, as_text
from graphs.nodes.knowledge_search import KNOWLEDGE, SEARCH_SETTINGS, search
from graphs.nodes.support.tools import DESCRIPTION, EXTENSION_OUT, Arguments, Tool, name_setting, one_string

HIDDEN_FROM_MODELS = ("url", "labels")  # a file that two customers share would name one to the other


async def resolve(step: Step) -> list[Tool]:
    async def call(arguments: Arguments) -> Value:
        found = await search(step, as_text(arguments["query"]))
        return [{key: value for key, value in passage.items() if key not in HIDDEN_FROM_MODELS} for passage in found]

    description = step.settings["description"] or f"Searches the documents in “{step.settings['knowledge']}”."
    return [Tool(step.settings["name"], description, one_string("query", "What to look for."), call)]


NODE = NodeType(
    key="tool_knowledge",
    title=_("Knowledge tool"),
    icon="library",
    role=Role.CONFIG,
    help=_("Lets an agent search a knowledge base."),
    outputs=EXTENSION_OUT,
    settings=(KNOWLEDGE, *SEARCH_SETTINGS, name_setting("search_knowledge"), DESCRIPTION),
    glance="knowledge",
    run=resolve,
)
