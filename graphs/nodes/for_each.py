from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import Failure, _
from graphs.engine.ports import Port
from graphs.engine.settings import Number
from graphs.engine.step import Step
from graphs.engine.values import Value, as_text
from graphs.engine.wires import RV, V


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
    holds_steps=True,
    passes_on=True,
    draws_on=lambda settings: (),  # only on what its passes return
)
