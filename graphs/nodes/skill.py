from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import _
from graphs.engine.settings import Json, Text
from graphs.engine.step import Step
from graphs.nodes.support.tools import (
    DESCRIPTION,
    EXTENSION_OUT,
    TOOLS_IN,
    Arguments,
    Tool,
    gather_tools,
    name_setting,
    schema_of,
)


async def resolve(step: Step) -> list[Tool]:
    settings, tools = step.settings, await gather_tools(step)

    async def open_skill(arguments: Arguments) -> str:
        return settings["instructions"]

    description = f"{settings['description']}\nThis is a skill: call it to get its instructions and tools.".strip()
    return [Tool(settings["name"], description, schema_of([]), open_skill, unlocks=tuple(tools))]


NODE = NodeType(
    key="skill",
    title=_("Skill"),
    icon="graduation-cap",
    role=Role.CONFIG,
    help=_(
        "Know-how for an agent. It sees the name and description, and gets the instructions and tools when it asks."
    ),
    inputs=(TOOLS_IN,),
    outputs=EXTENSION_OUT,
    settings=(
        name_setting("skill"),
        DESCRIPTION,
        Text("instructions", _("Instructions")),
        Json("metadata", _("Other front matter"), help=_("Kept for SKILL.md. The agent does not see it.")),
    ),
    glance="name",
    run=resolve,
)
