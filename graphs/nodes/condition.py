from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.step import Step
from graphs.engine.wires import RV, V
from graphs.templating.sources import Expression
from graphs.templating.templates import holds

EXPRESSION = Expression(
    "expression",
    _("Expression"),
    required=True,
    placeholder="'refund' in input | lower",
    help=_("A Jinja expression."),
)


async def run(step: Step) -> Outputs:
    return {"true" if await holds(step.settings["expression"], step.names) else "false": step.input}


NODE = NodeType(
    key="condition",
    title=_("Condition"),
    icon="git-branch",
    help=_("Passes its input to “true” or to “false”. The other branch is skipped."),
    inputs=(Port("input", RV), Port("data", V)),
    outputs=(Port("true", RV), Port("false", RV)),
    settings=(EXPRESSION,),
    glance="expression",
    run=run,
    passes_on=True,
    draws_on=lambda settings: ("input",),
)
