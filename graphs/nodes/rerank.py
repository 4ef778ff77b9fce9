from graphs.agents.model_choice import ModelChoice
from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.fairness import in_thread
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.settings import Number
from graphs.engine.step import Step
from graphs.engine.values import Value, as_text
from graphs.engine.wires import RV, V, WireType
from graphs.providers import builtin
from graphs.retrieval.codes import codes_in

# What a search score of 1 adds to the multilingual model's score, which runs from about -10 to 10. The two together
# rank better than either alone. Other models' scales are unknown, so their scores stay as they are.
SEARCH_WEIGHT = 10

TOP_N = Number(
    "top_n",
    _("Results to keep"),
    minimum=1,
    maximum=10_000,
    whole=True,
    help=_("Empty: all. Passages that hold a code from the query, such as PN-4231, come first and are always kept."),
)


def as_passage(item: Value) -> dict[str, Value]:
    return item if isinstance(item, dict) and isinstance(item.get("text"), str) else {"text": as_text(item)}


def _codes_held(query: str, texts: list[str]) -> list[int]:
    codes = codes_in(query)
    return [sum(code.is_in(text) for code in codes) for text in texts]


def _with_search_scores(scores: list[float], passages: list[dict[str, Value]]) -> list[float]:
    """Unchanged, unless each passage has a score such as Knowledge search gives."""
    earlier = [passage.get("score") for passage in passages]
    if not all(isinstance(score, int | float) and abs(score) <= 1 for score in earlier):
        return scores
    return [score + SEARCH_WEIGHT * passage["score"] for score, passage in zip(scores, passages, strict=True)]


async def run(step: Step) -> Outputs:
    from graphs.providers import client

    items = step.input if isinstance(step.input, list) else [step.input] if step.input else []
    if not (passages := [as_passage(item) for item in items]):
        return {"output": []}
    chosen: ModelChoice = await step.pull("rerank_config")
    query = as_text(step.inputs.get("query")) or as_text(step.message)
    texts = [passage["text"] for passage in passages]
    scores = await client.rerank(chosen.connection, chosen.model, query, texts, step.waiting)
    if chosen.connection.is_builtin and chosen.model != builtin.ENGLISH_RERANK_MODEL:
        scores = _with_search_scores(scores, passages)
    held = await in_thread(_codes_held, query, texts)
    order = sorted(range(len(passages)), key=lambda index: (-held[index], -scores[index]))
    # A bare number may be an amount, which unrelated passages hold too, so those take no place from the best.
    names_a_thing = any(code.has_letters for code in codes_in(query))
    ranked = order if names_a_thing else sorted(order, key=lambda index: -scores[index])
    best = set(ranked[: step.settings[TOP_N.name] or None])
    return {"output": [passages[index] | {"score": scores[index]} for index in order if held[index] or index in best]}


NODE = NodeType(
    key="rerank",
    title=_("Rerank"),
    icon="arrow-down-wide-narrow",
    help=_("Orders texts or passages by how well they answer the query, which is the user's message unless wired."),
    inputs=(Port("input", RV), Port("query", V), Port("rerank_config", link=WireType.LINK_RERANK, required=True)),
    outputs=(Port("output", RV),),
    settings=(TOP_N,),
    glance="top_n",
    run=run,
)
