"""What a node that asks a model needs: its ports, a prompt, and `ask`."""

from collections.abc import Iterable

from graphs.asking.answer import ask as ask
from graphs.asking.prompt import Prompt as Prompt
from graphs.engine.declaration import Settings
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.settings import Names
from graphs.engine.wires import RV, RVT, T, V, WireType
from graphs.replies.tags import OUTPUT, THINKING

LLM_PORT = Port("llm", link=WireType.LINK_LLM, required=True)
PROMPT_PORTS = (Port("input", RV), Port("system", V))
STREAM_PORTS = (Port(OUTPUT, RVT), Port(THINKING, T, title=_("Thinking")))
CATCH = Names(
    "catch",
    _("Catch tags"),
    placeholder="plan, notes",
    help=_("Text inside one of these tags leaves the output and goes to a port of its own. A tag in code stays."),
)


def catch_ports(settings: Settings) -> Iterable[Port]:
    return (Port(f"catch_{tag}", T) for tag in settings["catch"])
