from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.settings import Number, Reference
from graphs.engine.step import Step
from graphs.engine.values import Value, as_text
from graphs.engine.wires import RV
from graphs.nodes.knowledge_search import QUERY
from graphs.nodes.support.services import services_of
from graphs.providers import web_search
from graphs.templating.templates import render

SEARCH_SETTINGS = (
    Reference("connection", _("Search service"), to="search", required=True),
    Number("count", _("Results"), 5, minimum=1, maximum=20, whole=True),
)


async def search(step: Step, query: Value) -> Value:
    if len(" ".join(as_text(query).split())) > (limit := web_search.QUERY_CHARS):
        text = _("The query was cut after %(limit)s characters, so the search did not see the rest.", limit=limit)
        step.note(text, in_chat=True)

    async def fresh() -> Value:
        connection = await services_of(step).search_engine(step.settings["connection"])
        return await web_search.search(connection, as_text(query), step.settings["count"], step.waiting)

    return await step.once(fresh)


async def run(step: Step) -> Outputs:
    return {"output": await search(step, await render(step.settings[QUERY.name], step.names))}


NODE = NodeType(
    key="web_search",
    title=_("Web search"),
    icon="search",
    help=_("Searches the web through SearXNG, Tavily or Brave. Each result has its title, url and text."),
    inputs=(Port("input", RV),),
    outputs=(Port("output", RV),),
    settings=(*SEARCH_SETTINGS, QUERY),
    glance="connection",
    run=run,
)
