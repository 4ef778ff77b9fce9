from collections.abc import Iterable

from graphs.engine.declaration import NodeType, Outputs, Settings
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.settings import Line, Rows
from graphs.engine.step import Step
from graphs.engine.wires import RV, V
from graphs.nodes.condition import EXPRESSION
from graphs.templating.templates import holds


def case_ports(settings: Settings) -> Iterable[Port]:
    return (*(Port(f"case_{case['name']}", RV) for case in settings["cases"]), Port("default", RV))


async def run(step: Step) -> Outputs:
    for case in step.settings["cases"]:
        if await holds(case["expression"], step.names):
            return {f"case_{case['name']}": step.input}
    return {"default": step.input}


NODE = NodeType(
    key="switch",
    title=_("Switch"),
    icon="split",
    help=_("Passes its input to the first case that is true, or else to “default”."),
    inputs=(Port("input", RV), Port("data", V)),
    more_outputs=case_ports,
    settings=(
        Rows(
            "cases",
            _("Cases"),
            columns=(Line("name", _("Name")), EXPRESSION),
            help=_("Each gets the port case_NAME, and is a Jinja expression."),
        ),
    ),
    run=run,
    passes_on=True,
    draws_on=lambda settings: ("input",),
)
