from collections.abc import Iterable

from graphs.engine.declaration import NodeType, Outputs, Settings
from graphs.engine.phrases import Failure, PassingFailure, _
from graphs.engine.ports import Port, type_by_name
from graphs.engine.settings import Code
from graphs.engine.step import Step
from graphs.engine.wires import RV, V
from graphs.nodes.support.templating import printed_variables, render_quoting, variables


def verify(template: str) -> None:
    for name in variables(template):
        if name in ("event", "output", "error") or type_by_name(name):
            raise Failure(_("“%(name)s” is reserved for a port. Name the variable “my_%(name)s”.", name=name))


def variable_ports(settings: Settings) -> Iterable[Port]:
    try:
        names = variables(settings["template"])
    except PassingFailure:  # checking the setting has reported it
        names = ()
    return (Port(name, RV) for name in names if name not in ("input", "data"))


def draws_on(settings: Settings) -> Iterable[str]:
    try:
        return printed_variables(settings["template"])
    except Failure:
        return ["input", "data", *(port.name for port in variable_ports(settings))]


async def run(step: Step) -> Outputs:
    text, quoted = await render_quoting(step.settings["template"], step.inputs)
    step.quote(quoted)
    return {"output": text}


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
    draws_on=draws_on,
)
