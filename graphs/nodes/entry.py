import asyncio

from graphs.engine.declaration import NodeType, Outputs, Role
from graphs.engine.phrases import InAQueue, _
from graphs.engine.ports import Port
from graphs.engine.settings import Choice, Flag, Json, Line, Lines, Rows, Text
from graphs.engine.step import Step
from graphs.engine.wires import RV, V
from graphs.inputs import opening
from graphs.inputs.fields import ENTRY_TYPES, fields_setting, filled, names_of_files
from graphs.nodes.stray_variables import remark_on_stray_variables
from graphs.nodes.support.services import services_of

LOOK_SECONDS = 0.1  # for each run that is ahead
LONGEST_LOOK_SECONDS = 5

SCOPES = {
    "conversation": _("Conversation"),
    "run": _("One run"),
    "user": _("Person"),
    "graph": _("All runs"),
}


async def run(step: Step) -> Outputs:
    question, scheduler = step.run.question, step.scheduler
    scheduler.variables = filled(step.settings["variables"], scheduler.given_variables)
    if not scheduler.caller:
        await remark_on_stray_variables(step)
    await _open_files(step)
    if step.settings["one_at_a_time"]:
        await _wait_for_earlier_runs(step)
    if step.settings["state"]:
        await step.open_state(step.settings["state"])
    data = {
        "message": step.message,
        "variables": scheduler.variables,
        "conversation": question.conversation,
        "user": question.user,
        "account": question.account,
    }
    return {"output": step.message, "data": data | ({"name": question.name} if question.name else {})}


async def _wait_for_earlier_runs(step: Step) -> None:
    runs_ahead, shown = services_of(step).runs_ahead, 0
    while runs_ahead and (ahead := await runs_ahead()):
        if ahead != shown:
            step.waiting(InAQueue(_("Waiting for earlier runs to end: %(count)s", count=ahead)))
        shown = ahead
        await asyncio.sleep(min(LOOK_SECONDS * ahead, LONGEST_LOOK_SECONDS))


async def _open_files(step: Step) -> None:
    if step.run.question.files and not step.run.files:
        step.run.files = await opening.of_the_message(step)
    if not step.run.all_files and step.scheduler.plan.reads_all_files:
        step.run.all_files = await opening.of_the_conversation(step)
    values = step.scheduler.variables
    for name in names_of_files(step.settings["variables"]):
        values[name] = await opening.of_a_variable(step, values[name]) if values[name] else None


NODE = NodeType(
    key="entry",
    title=_("Entry"),
    icon="log-in",
    role=Role.ENTRY,
    help=_("Where the user's message comes in. “data” also holds the variables, conversation, user and account."),
    outputs=(Port("output", RV), Port("data", V)),
    settings=(
        fields_setting(
            "variables", _("Variables"), _("The chat offers a field for each. Read one as vars.NAME."), ENTRY_TYPES
        ),
        Flag("form", _("A form"), help=_("It runs on its variables alone, with Run in place of a message.")),
        Line("description", _("Description"), help=_("Tells colleagues, and models that call it, what it is for.")),
        Text("greeting", _("Greeting"), help=_("Opens an empty chat. No model is told of it.")),
        Lines("suggestions", _("Suggestions"), help=_("Messages that an empty chat offers, one on each line.")),
        Rows(
            "state",
            _("State"),
            columns=(
                Line("name", _("Name")),
                Json("default", _("Default")),
                Choice("scope", _("Scope"), "conversation", options=dict(SCOPES)),
            ),
            help=_(
                "Values that last as long as their scope. Change one with Set state, and read it as state.NAME. "
                "Keep nothing private in one that all runs share."
            ),
        ),
        Flag(
            "one_at_a_time",
            _("One run at a time"),
            help=_("A run waits for the earlier ones to end, whoever they are for, and then reads the state."),
        ),
    ),
    glance="variables",
    run=run,
)
