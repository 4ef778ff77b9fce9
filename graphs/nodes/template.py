from collections.abc import Iterable

from graphs.engine.declaration import Handling, NodeType, Outputs, Settings
from graphs.engine.phrases import Failure, PassingFailure, _
from graphs.engine.ports import Port, type_by_name
from graphs.engine.settings import Code
from graphs.engine.step import Step
from graphs.engine.wires import RV, V
from graphs.nodes.support.templating import render, variables


def verify(template: str) -> None:
    for name in variables(template):
        if name in ("event", "output", "error") or type_by_name(name):
            raise Failure(_("“%(name)s” is reserved for a port. Name the variable “my_%(name)s”.", name=name))


def names_read(settings: Settings) -> tuple[str, ...]:
    try:
        return variables(settings["template"])
    except PassingFailure:  # checking the setting has reported it
        return ()


def variable_ports(settings: Settings) -> Iterable[Port]:
    return (Port(name, RV) for name in names_read(settings) if name not in ("input", "data"))


async def run(step: Step) -> Outputs:
    return {"output": await render(step.settings["template"], step.inputs)}


NODE = NodeType(
    key="template",
    title=_("Template"),
    icon="braces",
    help=_("Makes text from a Jinja template. Each variable that it names becomes a port."),
    inputs=(Port("input", RV), Port("data", V)),
    more_inputs=variable_ports,
    outputs=(Port("output", RV),),
    settings=(Code("template", _("Template"), "{{ input }}", verify=verify),),
    glance="template",
    run=run,
    handling=Handling.QUOTES,
    draws_on=names_read,
)
