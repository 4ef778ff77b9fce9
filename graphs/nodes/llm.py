from graphs.agents.model_choice import CONNECTION, MODEL, choose
from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.settings import Choice, Number
from graphs.engine.step import Step
from graphs.engine.wires import WireType
from graphs.nodes.support.model import Model


async def resolve(step: Step) -> Model:
    chosen, settings = await choose(step), step.settings
    return Model(
        chosen.connection, chosen.model, settings["temperature"], settings["max_tokens"], settings["reasoning"]
    )


NODE = NodeType(
    key="llm",
    title=_("LLM"),
    icon="cpu",
    role=Role.CONFIG,
    help=_("Chooses a model. One can serve any number of steps."),
    outputs=(Port("llm", link=WireType.LINK_LLM),),
    settings=(
        CONNECTION,
        MODEL,
        Number("temperature", _("Temperature"), maximum=2, help=_("Lower is less random. Empty: the model's default.")),
        Number("max_tokens", _("Max tokens"), minimum=1, maximum=10_000_000, whole=True),
        Choice(
            "reasoning",
            _("Reasoning effort"),
            "",
            options={"": _("Model default"), "low": _("Low"), "medium": _("Medium"), "high": _("High")},
        ),
    ),
    glance="model",
    run=resolve,
)
