from graphs.engine.declaration import NodeType, Outputs, Role
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.settings import Json, Line, Rows
from graphs.engine.step import Step
from graphs.engine.wires import RV, V


async def run(step: Step) -> Outputs:
    question = step.run.question
    defaults = {row["name"]: row["default"] for row in step.settings["variables"]}
    data = {
        "message": step.message,
        "variables": defaults | question.variables,
        "conversation": question.conversation,
        "user": question.user,
    }
    return {"output": step.message, "data": data}


NODE = NodeType(
    key="entry",
    title=_("Entry"),
    icon="log-in",
    role=Role.ENTRY,
    help=_("Where the user's message comes in. “data” also holds the variables, the conversation and the user."),
    outputs=(Port("output", RV), Port("data", V)),
    settings=(
        Rows(
            "variables",
            _("Variables"),
            columns=(Line("name", _("Name")), Json("default", _("Default"))),
            help=_("The chat offers a field for each. Read one as data.variables.name."),
        ),
    ),
    glance="variables",
    run=run,
)
