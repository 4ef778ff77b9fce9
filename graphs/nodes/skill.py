from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import Failure, _
from graphs.engine.settings import Files, Json, Text
from graphs.engine.step import Step
from graphs.engine.values import as_text
from graphs.nodes.support.tools import (
    DESCRIPTION,
    EXTENSION_OUT,
    TOOLS_IN,
    Arguments,
    Tool,
    gather_tools,
    name_setting,
    offset_in,
    schema_of,
)

PAGE_CHARS = 50_000


async def resolve(step: Step) -> list[Tool]:
    settings, tools = step.settings, await gather_tools(step)
    files = {path: text for path, text in settings["files"].items() if text is not None}
    if files:
        tools.append(_file_reader(settings["name"], files))

    async def open_skill(arguments: Arguments) -> str:
        listing = "".join(f"\n- {path}" for path in files)
        about_files = f"\n\nYou can read these files of this skill, but not run them:{listing}" if files else ""
        return settings["instructions"] + about_files

    description = f"{settings['description']}\nThis is a skill: call it to get its instructions and tools.".strip()
    return [
        Tool(settings["name"], description, schema_of([]), open_skill, unlocks=tuple(tools), gives_instructions=True)
    ]


def _file_reader(skill: str, files: dict[str, str]) -> Tool:
    async def read(arguments: Arguments) -> str:
        path = as_text(arguments["path"]).removeprefix("./")
        if path not in files:
            raise Failure(f"The skill has no file {path}. Its files are: {', '.join(files)}.")
        start = offset_in(as_text(arguments.get("offset")))
        end = start + PAGE_CHARS
        return files[path][start:end] + (f"\n[The file goes on at offset {end}.]" if end < len(files[path]) else "")

    parameters = [
        {"name": "path", "type": "string", "description": "As the skill lists it.", "required": True},
        {"name": "offset", "type": "integer", "description": "Where to go on in a long file.", "required": False},
    ]
    return Tool(f"read_{skill}_file", f"Reads a file of the skill {skill}.", schema_of(parameters), read)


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
        Files("files", _("Files"), help=_("Import a skill as a zip, and the agent can read its other text files.")),
        Json("metadata", _("Other front matter"), help=_("Kept for SKILL.md. The agent does not see it.")),
    ),
    glance="name",
    run=resolve,
)
