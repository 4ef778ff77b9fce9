from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import Failure, _
from graphs.engine.ports import Port
from graphs.engine.settings import Rows
from graphs.engine.step import Step
from graphs.engine.values import Value
from graphs.engine.wires import RV
from graphs.nodes.support.sources import Expression, StateName
from graphs.nodes.support.templating import value_of


async def run(step: Step) -> Outputs:
    state = step.scheduler.state
    async with state.lock:
        # A run that resumes has its changes from the journal.
        if ("state", step.at) not in step.run.replay.reported:
            changed: dict[str, Value] = {}
            for row in step.settings["values"]:
                if row["name"] not in state.values:
                    raise Failure(_("The Entry declares no state named “%(name)s”.", name=row["name"]))
                changed[row["name"]] = await value_of(row["expression"], step.names | {"state": state.values | changed})
            step.set_state(changed)
    return {"output": step.input}


NODE = NodeType(
    key="set_state",
    title=_("Set state"),
    icon="save",
    help=_("Changes values that the Entry declares as state, and passes its input on. Read one as state.NAME."),
    inputs=(Port("input", RV),),
    outputs=(Port("output", RV),),
    settings=(
        Rows(
            "values",
            _("Values"),
            columns=(StateName("name", _("Name")), Expression("expression", _("Expression"), required=True)),
            named=False,
            help=_("Set in this order. They last only if the run ends well."),
        ),
    ),
    glance="values",
    run=run,
    passes_on=True,
)
