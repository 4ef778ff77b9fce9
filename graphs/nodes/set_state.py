from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.events import Assignment, StateSet
from graphs.engine.phrases import Failure, _
from graphs.engine.ports import Port
from graphs.engine.settings import Flag, Rows
from graphs.engine.state import GraphState, assigned
from graphs.engine.step import Step
from graphs.engine.wires import RV
from graphs.templating.sources import Expression, StateName
from graphs.templating.templates import value_of


async def run(step: Step) -> Outputs:
    state = step.scheduler.state
    async with state.lock:
        # A run that resumes has its changes from the journal.
        if ("state", step.at) not in step.run.replay.reported:
            await _change(step, state)
    return {"output": step.input}


async def _change(step: Step, state: GraphState) -> None:
    rows = [[row["name"], row["expression"]] for row in step.settings["values"]]
    for name, _expression in rows:
        if name not in state.values:
            raise Failure(_("The Entry declares no state named “%(name)s”.", name=name))
    names = {name: value for name, value in step.names.items() if name != "state"}
    assignment: Assignment = {"rows": rows, "names": names}
    changed = await assigned(assignment, state.values, value_of)
    step.run.count_value(changed, 1)
    before = {name: state.values[name] for name in changed}
    event: StateSet = {"event": "state", **step.stamp(), "owner": state.owner, "values": changed, "before": before}
    if state.shared_keys:
        event["assignment"] = assignment
    if step.settings["follows_effects"]:
        event["noted"] = {name: state.declared[name] for name in changed}
    state.take(event)
    step.emit(event)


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
            help=_("Set in this order. They are saved only if the run succeeds."),
        ),
        Flag(
            "follows_effects",
            _("Also keep after a failure, if the run may have acted"),
            help=_("For a note of what is sent, set before sending. A mail that may have gone is then not sent again."),
        ),
    ),
    glance="values",
    run=run,
    passes_on=True,
)
