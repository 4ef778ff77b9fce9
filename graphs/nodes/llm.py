from collections.abc import Iterator

from graphs.agents.model_choice import CONNECTION, MODEL, choose
from graphs.asking.model import Model
from graphs.asking.room import Room
from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import Failure, _
from graphs.engine.plan import PlannedNode
from graphs.engine.ports import Port
from graphs.engine.problems import Problem
from graphs.engine.settings import Choice, Number
from graphs.engine.step import LinkFailure, Step
from graphs.engine.wires import WireType
from graphs.providers.connection import DEFAULT

LONGEST_CHAIN = 30  # of links from the step, with those through sub-agents


async def resolve(step: Step) -> Model:
    settings, fallback = step.settings, await _fallback_of(step)
    try:
        chosen = await choose(step)
    except Failure as failure:
        if not fallback:
            raise
        text = _(
            "“%(node)s” could not be used, so “%(answering)s” took over.", node=step.node.name, answering=fallback.title
        )
        step.note(text, in_chat=True, cause=failure.sentence)
        return fallback
    sampling = settings["temperature"], settings["max_tokens"], settings["reasoning"]
    return Model(chosen.connection, chosen.model, *sampling, Room(settings["context_size"]), fallback)


async def _fallback_of(step: Step) -> Model | None:
    """A fault in it must not stop the model that it is there to help."""
    if step.links_away > LONGEST_CHAIN:
        raise Failure(_("The chain of fallbacks is too long."))
    try:
        return await step.pull("fallback")
    except LinkFailure as failure:
        step.note(_("The fallback model cannot be used."), cause=failure.sentence)
        return None


def advise(node: PlannedNode) -> Iterator[Problem]:
    def choice(each: PlannedNode) -> tuple[str, str]:
        return each.settings.get("connection") or DEFAULT, each.settings.get("model", "").strip()

    for wire in node.wires_in:
        if wire.is_link and wire.source.type is node.type and choice(wire.source) == choice(node):
            sentence = _("“%(node)s” falls back to the same model. Choose another in its fallback.", node=node.name)
            yield Problem("warning", "same_fallback", sentence, node=wire.source.id)


NODE = NodeType(
    key="llm",
    title=_("LLM"),
    icon="cpu",
    role=Role.CONFIG,
    help=_(
        "Chooses a model. One can serve any number of steps. Another LLM, wired to “fallback”, takes over if it fails."
    ),
    inputs=(Port("fallback", link=WireType.LINK_LLM),),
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
        Number(
            "context_size",
            _("Context size, tokens"),
            minimum=1_000,
            maximum=100_000_000,
            whole=True,
            help=_("Empty: it is learnt from the provider. A smaller one makes a long turn cheaper."),
        ),
    ),
    glance="model",
    run=resolve,
    advise=advise,
)
