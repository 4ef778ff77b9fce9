from graphs.agents.model_choice import CONNECTION, MODEL, choose
from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.wires import WireType

NODE = NodeType(
    key="embedding",
    title=_("Embedding model"),
    icon="chart-scatter",
    role=Role.CONFIG,
    help=_("Chooses a model that turns text into vectors."),
    outputs=(Port("embedding_config", link=WireType.LINK_EMBEDDING),),
    settings=(CONNECTION, MODEL),
    glance="model",
    run=choose,
)
