from graphs.agents.model_choice import CONNECTION, MODEL, ModelChoice, choose
from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.step import Step
from graphs.engine.wires import WireType
from graphs.providers.connection import BUILTIN, DEFAULT, Connection


async def resolve(step: Step) -> ModelChoice:
    chosen = await choose(step)
    if chosen.connection.name == DEFAULT and not chosen.model:
        # The server's default names a chat model, and few chat providers rerank at all.
        return ModelChoice(Connection(BUILTIN, BUILTIN), "")
    return chosen


NODE = NodeType(
    key="rerank_config",
    title=_("Reranker model"),
    icon="scale",
    role=Role.CONFIG,
    help=_("Chooses a model that scores passages against a query. With none named, the built-in one does."),
    outputs=(Port("rerank_config", link=WireType.LINK_RERANK),),
    settings=(CONNECTION, MODEL),
    glance="model",
    run=resolve,
)
