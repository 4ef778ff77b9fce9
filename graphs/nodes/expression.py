from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.step import Step
from graphs.engine.wires import RV, V
from graphs.templating.sources import LongExpression
from graphs.templating.templates import value_of


async def run(step: Step) -> Outputs:
    return {"output": await value_of(step.settings["expression"], step.names)}


NODE = NodeType(
    key="expression",
    title=_("Expression"),
    icon="variable",
    help=_("Gives any value: picks a field, or builds an object or a list."),
    inputs=(Port("input", RV), Port("data", V)),
    outputs=(Port("output", RV),),
    settings=(
        LongExpression(
            "expression",
            _("Expression"),
            "input",
            required=True,
            help=_("A Jinja expression, such as input.items[0] or {'asked': message}."),
        ),
    ),
    glance="expression",
    run=run,
)
