from functools import partial

from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.settings import Number, Reference
from graphs.engine.step import Step
from graphs.engine.values import Value, as_text
from graphs.engine.wires import RV
from graphs.nodes.support.services import services_of
from graphs.nodes.support.sources import LineTemplate
from graphs.nodes.support.templating import render

QUERY = LineTemplate("query", _("Search for"), "{{ input }}", required=True)
KNOWLEDGE = Reference("knowledge", _("Knowledge base"), to="knowledge", required=True)
TOP_K = Number("top_k", _("Passages"), 4, minimum=1, maximum=200, whole=True)
MIN_SCORE = Number(
    "min_score",
    _("Lowest score"),
    minimum=0,
    maximum=1,
    help=_("Passages below it are left out, so that the list may be empty. The base's page shows scores."),
)


async def search(step: Step, query: Value) -> Value:
    settings, services = step.settings, services_of(step)
    look = partial(services.search, settings["knowledge"], as_text(query), settings["top_k"], step.waiting)
    if not (found := await look()):
        await services.wait_for_first_files(settings["knowledge"], step.waiting)
        found = await look()
    return [passage for passage in found if not settings["min_score"] or passage["score"] >= settings["min_score"]]


async def run(step: Step) -> Outputs:
    return {"output": await search(step, await render(step.settings[QUERY.name], step.names))}


NODE = NodeType(
    key="knowledge_search",
    title=_("Knowledge search"),
    icon="book-open-text",
    help=_("Finds passages by their words and meaning, each with its text, source, page, url and score."),
    inputs=(Port("input", RV),),
    outputs=(Port("output", RV),),
    settings=(KNOWLEDGE, QUERY, TOP_K, MIN_SCORE),
    glance="knowledge",
    run=run,
)
