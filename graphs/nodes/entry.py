from graphs.engine.declaration import NodeType, Outputs, Role
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.settings import Choice, Flag, Json, Line, Lines, Rows, Text
from graphs.engine.step import Step
from graphs.engine.wires import RV, V
from graphs.inputs import opening
from graphs.inputs.fields import ENTRY_TYPES, fields_setting, filled, names_of_files
from graphs.nodes.stray_variables import remark_on_stray_variables

SCOPES = {
    "conversation": _("Lasts for the conversation"),
    "run": _("Lasts for one run"),
    "user": _("Lasts for the user"),
    "graph": _("Shared by all runs"),
}


async def run(step: Step) -> Outputs:
    question, scheduler = step.run.question, step.scheduler
    scheduler.variables = filled(step.settings["variables"], scheduler.given_variables)
    if not scheduler.caller:
        await remark_on_stray_variables(step)
    await _open_files(step)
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
            help=_("Values that persist between steps. Change one with Set state, and read it as state.NAME."),
        ),
    ),
    glance="variables",
    run=run,
)
