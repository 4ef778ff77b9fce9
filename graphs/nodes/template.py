from collections.abc import Iterable
from contextlib import suppress

from graphs.engine.declaration import NodeType, Outputs, Settings
from graphs.engine.phrases import Failure, _
from graphs.engine.ports import Port, type_by_name
from graphs.engine.step import Step
from graphs.engine.wires import RV, V
from graphs.templating.sources import CodeTemplate
from graphs.templating.templates import printed_variables, render_quoting, variables


def verify(template: str) -> None:
    for name in variables(template):
        if name in ("event", "output", "error") or type_by_name(name):
            raise Failure(_("“%(name)s” is reserved for a port. Name the variable “my_%(name)s”.", name=name))


def draws_on(settings: Settings) -> Iterable[str]:
    for read in (printed_variables, variables):
        with suppress(Failure):
            return read(settings["template"])
    return ()


async def run(step: Step) -> Outputs:
    text, quoted = await render_quoting(step.settings["template"], step.names)
    step.quote(quoted)
    return {"output": text}


NODE = NodeType(
    key="template",
    title=_("Template"),
    icon="braces",
    help=_("Makes text from a Jinja template. A name of your own, such as {{ topic }}, becomes a port."),
    inputs=(Port("input", RV), Port("data", V)),
    names_are_ports=True,
    outputs=(Port("output", RV),),
    settings=(CodeTemplate("template", _("Template"), "{{ input }}", verify=verify),),
    glance="template",
    run=run,
    draws_on=draws_on,
)
