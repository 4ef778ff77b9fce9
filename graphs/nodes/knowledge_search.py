from functools import partial

from graphs.agents.follow_ups import standalone_question
from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.fairness import in_thread
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.settings import Flag, Number, Reference
from graphs.engine.step import Step
from graphs.engine.wires import RV, V, WireType
from graphs.nodes.support.services import FoundPassage, services_of
from graphs.retrieval.codes import codes_in
from graphs.retrieval.labels import LABELS, LABELS_MATCH, label_filter_of
from graphs.retrieval.narrowing import without_other_rows
from graphs.templating.sources import LineTemplate
from graphs.templating.templates import render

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
EXACT_CODES = Flag(
    "exact_codes",
    _("Match codes exactly"),
    help=_(
        "If the question names a code such as PN-4231, table rows about other codes are left out. "
        "For a code that plainly does not exist, nothing is found."
    ),
)
SEARCH_SETTINGS = (TOP_K, MIN_SCORE, EXACT_CODES, LABELS, LABELS_MATCH)


async def search(step: Step, query: str) -> list[FoundPassage]:
    settings, services = step.settings, services_of(step)
    labels = await label_filter_of(step)
    look = partial(services.search, settings["knowledge"], query, settings["top_k"], step.waiting, labels)
    if not (found := await look()):
        await services.wait_for_first_files(settings["knowledge"], step.waiting, labels)
        found = await look()
    found = [passage for passage in found if not settings["min_score"] or passage["score"] >= settings["min_score"]]
    return await in_thread(_held_to_codes, found, query) if settings[EXACT_CODES.name] else found


def _held_to_codes(found: list[FoundPassage], query: str) -> list[FoundPassage]:
    """A bare number does not count here, since it may be an amount."""
    if not (codes := [code for code in codes_in(query) if code.has_letters]):
        return found
    whole = "\n".join(f"{passage['source']}\n{passage['text']}" for passage in found)
    if all(code.is_surely_absent(whole) for code in codes):
        return []
    return [passage | {"text": text} for passage in found if (text := without_other_rows(passage["text"], codes))]


async def run(step: Step) -> Outputs:
    query = await standalone_question(step, await render(step.settings[QUERY.name], step.names))
    return {"output": await search(step, query), "query": query}


NODE = NodeType(
    key="knowledge_search",
    title=_("Knowledge search"),
    icon="book-open-text",
    help=_(
        "Finds passages by their words and meaning, each with its text, source, page, url, labels and score. "
        "With an LLM wired, a follow-up first becomes a whole question. “query” gives what was searched for."
    ),
    inputs=(Port("input", RV), Port("llm", link=WireType.LINK_LLM)),
    outputs=(Port("output", RV), Port("query", V)),
    settings=(KNOWLEDGE, QUERY, *SEARCH_SETTINGS),
    glance="knowledge",
    run=run,
)
