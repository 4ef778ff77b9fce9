from collections.abc import Iterator

from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.loop_checks import output_is_read, unless_next_is_wired
from graphs.engine.phrases import Failure, _
from graphs.engine.plan import PlannedNode
from graphs.engine.ports import Port
from graphs.engine.problems import Problem
from graphs.engine.reading import Names
from graphs.engine.settings import Number
from graphs.engine.step import Step
from graphs.engine.wires import RV, R, V
from graphs.templating.sources import Expression
from graphs.templating.templates import holds


async def run(step: Step) -> Outputs:
    value, index, limit = step.input, 0, step.settings["max_iterations"]
    while await _goes_on(step, step.names | {"value": value, "index": index}):
        if index == limit:
            raise Failure(_("Its condition was still true after %(limit)s passes.", limit=limit))
        returned = await step.run_pass(index, {"body": None, "value": value, "index": index}, carries=True)
        value, index = returned[0] if returned else value, index + 1
    return {"output": value}


async def _goes_on(step: Step, names: Names) -> bool:
    condition = step.settings["condition"]
    if "state" not in names:
        return await holds(condition, names)
    # Its body may have changed the state, which a run that resumes knows only as it was left.
    return await step.once(lambda: holds(condition, names | {"state": step.scheduler.state.values}))


def advise(node: PlannedNode) -> Iterator[Problem]:
    if output_is_read(node) or "value" in node.settings["condition"]:
        yield from unless_next_is_wired(node, _("Its value will never change."))


NODE = NodeType(
    key="while_loop",
    title=_("While loop"),
    icon="repeat",
    help=_(
        "Repeats its body while a condition holds. “value” starts as the input, and becomes what returns to “next”."
    ),
    inputs=(Port("input", RV), Port("next", V, per_pass=True)),
    outputs=(
        Port("body", R, per_pass=True),
        Port("value", V, per_pass=True),
        Port("index", V, per_pass=True),
        Port("output", RV),
    ),
    settings=(
        Expression(
            "condition",
            _("Condition"),
            "index < 3",
            required=True,
            help=_("A Jinja expression over value and index, tested before each pass."),
        ),
        Number("max_iterations", _("Max passes"), 100, minimum=1, maximum=100_000, whole=True),
    ),
    own_names=lambda settings: ("value", "index"),
    glance="condition",
    run=run,
    advise=advise,
    holds_steps=True,
    passes_on=True,
)
