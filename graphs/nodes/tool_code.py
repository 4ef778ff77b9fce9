from collections.abc import Iterator

from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import _
from graphs.engine.plan import PlannedNode
from graphs.engine.problems import Problem
from graphs.engine.step import Step
from graphs.engine.values import Value
from graphs.nodes.support.tools import (
    DESCRIPTION,
    EXTENSION_OUT,
    PARAMETERS,
    Arguments,
    Tool,
    advise_on_names,
    declared,
    name_setting,
    parameter_names,
    schema_of,
)
from graphs.sandboxes.languages import LANGUAGE, advise_on_code, run_code
from graphs.templating.sources import Program


async def resolve(step: Step) -> list[Tool]:
    async def call(arguments: Arguments) -> Value:
        return await run_code(step, step.names | declared(step, arguments))

    settings = step.settings
    return [Tool(settings["name"], settings["description"], schema_of(settings["parameters"]), call)]


def advise(node: PlannedNode) -> Iterator[Problem]:
    yield from advise_on_code(node)
    with_underscores = (row["name"].replace("-", "_") for row in node.settings["parameters"])
    yield from advise_on_names(node, "code", (name for name in with_underscores if name in node.settings["code"]))


NODE = NodeType(
    key="tool_code",
    title=_("Code tool"),
    icon="square-function",
    role=Role.CONFIG,
    help=_("Lets an agent run your Python or JavaScript in a sandbox. Its last expression is the result."),
    outputs=EXTENSION_OUT,
    settings=(
        name_setting("code"),
        DESCRIPTION,
        PARAMETERS,
        LANGUAGE,
        Program("code", _("Code"), required=True, help=_("Each parameter is a variable.")),
    ),
    own_names=parameter_names,
    glance="name",
    run=resolve,
    advise=advise,
)
