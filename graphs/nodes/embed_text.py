from graphs.agents.model_choice import ModelChoice
from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.step import Step
from graphs.engine.values import as_text
from graphs.engine.wires import RV, WireType


async def run(step: Step) -> Outputs:
    from graphs.providers import client

    chosen: ModelChoice = await step.pull("embedding_config")
    many = isinstance(step.input, list)
    texts = [as_text(item) for item in (step.input if many else [step.input])]
    vectors = await client.embed(chosen.connection, chosen.model, texts, step.waiting)
    return {"output": vectors if many else vectors[0]}


NODE = NodeType(
    key="embed_text",
    title=_("Embed text"),
    icon="binary",
    help=_("Turns a text into a vector, or a list of texts into a list of vectors."),
    inputs=(Port("input", RV), Port("embedding_config", link=WireType.LINK_EMBEDDING, required=True)),
    outputs=(Port("output", RV),),
    run=run,
)
