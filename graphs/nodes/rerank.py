import asyncio

from graphs.documents.decoding import language_of
from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.settings import Number
from graphs.engine.step import Step
from graphs.engine.values import Value, as_text
from graphs.engine.wires import RV, V, WireType
from graphs.nodes.support.choice import Chosen


def as_passage(item: Value) -> dict[str, Value]:
    return item if isinstance(item, dict) and isinstance(item.get("text"), str) else {"text": as_text(item)}


def _are_english(query: str, texts: list[str]) -> bool:
    """The language of a few words cannot be told, so the query goes by its letters."""
    return "".join(filter(str.isalpha, query)).isascii() and language_of("\n".join(texts)) == "en"


async def run(step: Step) -> Outputs:
    from graphs.providers import client

    items = step.input if isinstance(step.input, list) else [step.input] if step.input else []
    if not (passages := [as_passage(item) for item in items]):
        return {"output": []}
    chosen: Chosen = await step.pull("rerank_config")
    query = as_text(step.inputs.get("query")) or as_text(step.message)
    texts = [passage["text"] for passage in passages]
    if chosen.connection.is_builtin and not await asyncio.to_thread(_are_english, query, texts):
        step.note(_("The built-in reranker reads only English, so the order was kept."))
        return {"output": passages[: step.settings["top_n"]]}
    scores = await client.rerank(chosen.connection, chosen.model, query, texts, step.waiting)
    scored = [passage | {"score": score} for passage, score in zip(passages, scores, strict=True)]
    return {"output": sorted(scored, key=lambda passage: -passage["score"])[: step.settings["top_n"]]}


NODE = NodeType(
    key="rerank",
    title=_("Rerank"),
    icon="arrow-down-wide-narrow",
    help=_("Orders texts or passages by how well they answer the query, which is the user's message unless wired."),
    inputs=(Port("input", RV), Port("query", V), Port("rerank_config", link=WireType.LINK_RERANK, required=True)),
    outputs=(Port("output", RV),),
    settings=(Number("top_n", _("Keep the best"), minimum=1, maximum=10_000, whole=True, help=_("Empty: all.")),),
    glance="top_n",
    run=run,
)
