from collections.abc import Iterator

from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import Failure, _
from graphs.engine.plan import PlannedNode
from graphs.engine.ports import Port
from graphs.engine.problems import Problem
from graphs.engine.settings import Number
from graphs.engine.step import Step
from graphs.engine.values import Value, as_text
from graphs.engine.wires import RV, V
from graphs.nodes.support.loops import output_is_read, unless_next_is_wired


async def run(step: Step) -> Outputs:
    if not isinstance(step.input, list):
        raise Failure(_("Its input must be a list, but is: %(value)s", value=as_text([step.input])[1:-1][:80]))
    items = enumerate(step.input)
    returned: dict[int, list[Value]] = {}

    async def take_items() -> None:
        for index, item in items:
            returned[index] = await step.run_pass(index, {"item": item, "index": index})

    await step.together([take_items] * step.settings["concurrency"])
    return {"output": [values[0] for _index, values in sorted(returned.items()) if values]}


def advise(node: PlannedNode) -> Iterator[Problem]:
    if output_is_read(node):
        yield from unless_next_is_wired(node, _("Its output will be an empty list."))


NODE = NodeType(
    key="for_each",
    title=_("For each"),
    icon="list-ordered",
    help=_("Runs its body for each item of a list, and gives the list of what returns to “next”."),
    inputs=(Port("input", RV), Port("next", V, per_pass=True)),
    outputs=(Port("item", RV, per_pass=True), Port("index", V, per_pass=True), Port("output", RV)),
    settings=(Number("concurrency", _("Passes at once"), 1, minimum=1, maximum=100, whole=True),),
    glance="concurrency",
    run=run,
    advise=advise,
    holds_steps=True,
    passes_on=True,
    draws_on=lambda settings: (),  # only on what its passes return
)
