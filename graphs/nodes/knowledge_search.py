from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.settings import Number, Reference
from graphs.engine.step import Step
from graphs.engine.values import Value, as_text
from graphs.engine.wires import RV
from graphs.nodes.support.services import services_of

KNOWLEDGE = Reference("knowledge", _("Knowledge base"), to="knowledge", required=True)
TOP_K = Number("top_k", _("Passages"), 4, minimum=1, maximum=200, whole=True)


async def search(step: Step, query: Value) -> Value:
    return await services_of(step).search(
        step.settings["knowledge"], as_text(query), step.settings["top_k"], step.waiting
    )


async def run(step: Step) -> Outputs:
    return {"output": await search(step, step.input)}


NODE = NodeType(
    key="knowledge_search",
    title=_("Knowledge search"),
    icon="book-open-text",
    help=_("Finds the passages nearest in meaning to its input, each with its text, source, page and score."),
    inputs=(Port("input", RV),),
    outputs=(Port("output", RV),),
    settings=(KNOWLEDGE, TOP_K),
    glance="knowledge",
    run=run,
)
