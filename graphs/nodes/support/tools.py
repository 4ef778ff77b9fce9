"""What an extension gives an agent: a list of tools. A skill and a sub-agent are tools too."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from graphs.engine import limits
from graphs.engine.checker import setting_warning
from graphs.engine.declaration import NodeType, Settings
from graphs.engine.file_values import reference_to
from graphs.engine.phrases import Failure, Phrase, _
from graphs.engine.plan import PlannedNode
from graphs.engine.ports import Port
from graphs.engine.problems import Problem
from graphs.engine.settings import Choice, Flag, Line, Names, Rows, Text
from graphs.engine.step import Step
from graphs.engine.values import Value, as_text, parse_json
from graphs.engine.wires import WireType

Arguments = dict[str, Value]

DECLINED = "The user declined this call. Do not try it again."

EXTENSION_OUT = (Port("extension", link=WireType.LINK_EXTENSION),)
TOOLS_IN = Port("tools", link=WireType.LINK_EXTENSION)
DESCRIPTION = Text("description", _("Description"), help=_("Tells the model what this does and when to use it."))
NEEDS_APPROVAL = Flag(
    "needs_approval", _("Ask before each call"), help=_("The chat shows the call, and waits for approval.")
)
# For a node whose tools may read or change something. It sets `Tool.only_reads`, and is added with ASKS_BEFORE_CHANGES.
READS_FREELY = Flag("reads_freely", _("But not before a call that only reads"))
ASKS_BEFORE_CHANGES = {NEEDS_APPROVAL.name: True, READS_FREELY.name: True}
# Providers refuse a list whose items have no type, so there is a type of parameter for each kind of item.
_ITEM_TYPES = {"array": "string", "number_array": "number", "object_array": "object"}
_TYPES: dict[str, Phrase | str] = {
    **{kind: kind for kind in ("string", "number", "integer", "boolean", "object")},
    **{kind: f"{item}[]" for kind, item in _ITEM_TYPES.items()},
}
PARAMETERS = Rows(
    "parameters",
    _("Parameters"),
    help=_("The model fills these in."),
    columns=(
        Line("name", _("Name")),
        Line("description", _("Description")),
        Choice("type", _("Type"), "string", options=_TYPES),
        Flag("required", _("Required"), True),
    ),
)


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, Value]
    call: Callable[[Arguments], Awaitable[Value]]
    unlocks: Sequence["Tool"] = ()  # offered once this one has been called
    needs_approval: bool = False
    samples: tuple[str, ...] = ()  # see `ToolSpec`
    worked: tuple[tuple[str, Arguments], ...] = ()  # likewise
    cue: str = ""  # likewise
    guidance: str = ""  # joins the system prompt while it is on offer
    gives_instructions: bool = False  # so its result is never set aside
    is_away: bool = False  # it stands for tools that cannot be reached, and only its guidance is used
    gives_data: bool = True  # otherwise its result is never “the latest” for a tool that takes one
    fixed: Arguments = field(default_factory=dict)  # what its settings add to a call, shown to whoever permits one
    as_sent: Callable[[Arguments], Arguments] = dict  # what it makes of a call's arguments, for the same reader
    only_reads: bool = False  # it is known to change nothing
    source: PlannedNode | None = field(default=None, compare=False, repr=False)  # set by `gather_tools`


@dataclass(frozen=True)
class WithPictures:
    """A tool's result that has more than text. The pictures are files in the run's store."""

    text: str
    files: list[dict[str, Value]]
    are_new: bool = True  # and so are to be shown in the chat


@dataclass(frozen=True)
class MadeFile:
    """A tool's result that is a file for the user. The model is given only the text."""

    file: dict[str, Value]

    @property
    def text(self) -> str:
        return f"The user has been given {self.file['name']}, in this answer. Write no link to it."


def approvable(node: NodeType) -> NodeType:
    """Gives an extension the setting that makes each call of its tools wait for a person."""

    async def resolve(step: Step) -> list[Tool]:
        assert node.run
        tools: list[Tool] = await node.run(step)
        return [
            replace(tool, needs_approval=True) if asks_first(step.settings, tool.only_reads) else tool for tool in tools
        ]

    # Last in the form, and the exception after its rule.
    own = [setting for setting in node.settings if setting is not READS_FREELY]
    exception = [READS_FREELY] * (len(own) < len(node.settings))
    return replace(node, settings=(*own, NEEDS_APPROVAL, *exception), run=resolve)


def asks_first(settings: Settings, only_reads: bool) -> bool:
    return bool(settings.get(NEEDS_APPROVAL.name) and not (only_reads and settings.get(READS_FREELY.name)))


def name_setting(default: str) -> Line:
    return Line("name", _("Name"), default, required=True, help=_("The model calls it by this name."))


def slots_setting(*prefixes: str, help: Phrase) -> Names:
    def verify(slots: list[str]) -> None:
        for slot in slots:
            if not slot.startswith(prefixes) or slot in prefixes:
                sentence = _(
                    "“%(slot)s” must be a name after one of: %(prefixes)s.", slot=slot, prefixes=", ".join(prefixes)
                )
                raise Failure(sentence)

    return Names("slots", _("Named slots"), placeholder=f"{prefixes[0]}search", help=help, verify=verify)


def slot_ports(settings: Settings) -> Iterable[Port]:
    return (Port(slot, link=WireType.LINK_EXTENSION) for slot in settings["slots"])


def schema_of(parameters: list[dict[str, Value]]) -> dict[str, Value]:
    return {
        "type": "object",
        "properties": {
            row["name"]: _type_schema(row["type"]) | {"description": row["description"]} for row in parameters
        },
        "required": [row["name"] for row in parameters if row["required"]],
    }


def _type_schema(kind: str) -> dict[str, Value]:
    return {"type": "array", "items": {"type": _ITEM_TYPES[kind]}} if kind in _ITEM_TYPES else {"type": kind}


def one_string(name: str, description: str, required: bool = True) -> dict[str, Value]:
    return schema_of([{"name": name, "type": "string", "description": description, "required": required}])


def declared(step: Step, arguments: Arguments) -> Arguments:
    """The node's own parameters, and no others that the model made up."""
    return {row["name"]: _in_its_type(row, arguments.get(row["name"])) for row in step.settings["parameters"]}


def _in_its_type(parameter: dict[str, Value], value: Value) -> Value:
    """Models often write a list or an object as JSON text."""
    is_list = parameter["type"] in _ITEM_TYPES
    if isinstance(value, str) and (is_list or parameter["type"] == "object"):
        with suppress(ValueError):
            value = parsed if isinstance(parsed := parse_json(value), dict | list) else value
    if is_list and not isinstance(value, list | None):
        raise Failure(f"The argument {parameter['name']} must be a list.")
    return value


def refuse_missing(names: Iterable[str]) -> None:
    """Tells the model which required arguments its call lacks, if it lacks any."""
    if missing := ", ".join(names):
        raise Failure(f"These arguments are missing: {missing}.")


def files_named(step: Step, given: Value, attached: Iterable[Value]) -> list[dict[str, Value]]:
    """Those that a model names to be sent, among the attached ones and those that this answer has made."""
    by_name = {file["name"]: reference_to(file) for file in (*attached, *step.run.replay.offered.files)}
    names = list(map(as_text, given if isinstance(given, list) else [given]))
    if missing := [name for name in names if name not in by_name]:
        raise Failure(
            f"Nothing was sent. There is no file {missing[0][:80]}. There are: {', '.join(by_name) or 'none'}."
        )
    return [by_name[name] for name in names]


def parameter_names(settings: Settings) -> Iterable[str]:
    return (row["name"] for row in settings["parameters"])


def advise_on_names(node: PlannedNode, setting: str, read: Iterable[str]) -> Iterator[Problem]:
    """For a parameter with a hyphen, which a setting tries to read with an underscore."""
    rows = node.settings["parameters"]
    declared = [row["name"] for row in rows]
    for name in (name for name in read if name not in declared):
        if meant := next((each for each in declared if each.replace("-", "_") == name), None):
            cause = _(
                "The parameter “%(meant)s” cannot be read as “%(name)s”. Give it that name.", meant=meant, name=name
            )
            mended = {"parameters": [row | {"name": name} if row["name"] == meant else row for row in rows]}
            yield setting_warning(node, setting, cause, "unknown_name", mended)
            return


async def gather_tools(step: Step) -> list[Tool]:
    """The tools at all of a node's extension ports. A slot gives its name to what is wired to it."""
    if step.links_away > limits.CALL_DEPTH:
        raise Failure(_("Skills and sub-agents nest more than %(limit)s levels deep.", limit=limits.CALL_DEPTH))
    if step.links_away:
        # A skill is gathered once for each way to it, and a lattice of skills has very many.
        step.run.count_step()
        await asyncio.sleep(0)
    tools: list[Tool] = []
    for port in step.node.inputs.values():
        if port.link is WireType.LINK_EXTENSION:
            sources = [wire.source for wire in step.node.wires_in if wire.is_link and wire.target_port == port.name]
            extensions = zip(sources, await step.pull_all(port.name), strict=True)
            found = [replace(tool, source=source) for source, extension in extensions for tool in extension]
            if slot := port.name.partition("_")[2]:
                found = [replace(tool, name=slot if len(found) == 1 else f"{slot}_{tool.name}") for tool in found]
            tools += found
    return tools


def offset_in(text: str) -> int:
    """Where a model asks to read on. Anything but a plausible number is the beginning."""
    return int(text) if text.isdecimal() and len(text) < 10 else 0
