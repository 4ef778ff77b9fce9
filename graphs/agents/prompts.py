"""The settings from which a model step makes its prompt."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from graphs.agents.attachments import files_for
from graphs.asking.prompt import Prompt
from graphs.engine.checker import setting_warning
from graphs.engine.declaration import Role, Settings
from graphs.engine.exchanges import leading_to
from graphs.engine.names import written
from graphs.engine.phrases import Failure, _
from graphs.engine.plan import PlannedNode
from graphs.engine.ports import Port
from graphs.engine.problems import Problem
from graphs.engine.settings import Choice, Rows, Text
from graphs.engine.step import Step
from graphs.engine.values import Value, as_text
from graphs.engine.wires import V
from graphs.inputs.contents import ATTACHMENTS
from graphs.inputs.files import is_file
from graphs.providers.messages import Message
from graphs.templating.sources import Template
from graphs.templating.templates import render, variables

HISTORY_PORT = Port("history", V)
INSTRUCTIONS = Template(
    "instructions",
    _("Instructions"),
    placeholder=_("You are a translator. Reply in {{ vars.language }}."),
    help=_("The system prompt."),
)
SYSTEM = Text(
    "system",
    _("Literal system prompt"),
    help=_("Sent as written, before the instructions. A value at the port “system” replaces it."),
    replaced_by=INSTRUCTIONS.name,
)
PROMPT_SETTINGS = (
    SYSTEM,
    INSTRUCTIONS,
    Rows(
        "examples",
        _("Examples"),
        columns=(
            Template("content", _("Message")),
            Choice("role", _("Role"), "user", options={"user": _("From the user"), "assistant": _("From the model")}),
        ),
        named=False,
        help=_("Messages that show the model what is wanted. They are sent before the history."),
    ),
    Template("prompt", _("Prompt"), "{{ input }}", required=True, help=_("What the model is asked.")),
    ATTACHMENTS,
)


async def system_prompt(step: Step) -> str:
    return _with_literal_system(step, await render(step.settings["instructions"], step.names))


def _with_literal_system(step: Step, instructions: str) -> str:
    reads_the_port = re.search(r"\{\{-? *system\b", step.settings["instructions"])
    given = "" if reads_the_port else as_text(step.inputs.get("system"))
    return "\n\n".join(filter(None, (given or step.settings["system"], instructions)))


async def prompt_of(step: Step) -> Prompt:
    names = step.names
    question: Message = {"role": "user", "content": await render(step.settings["prompt"], names)}
    examples = [
        {"role": row["role"], "content": await render(row["content"], names)} for row in step.settings["examples"]
    ]
    instructions = await render(step.settings["instructions"], names)
    if step.settings[ATTACHMENTS.name]:
        texts = [question["content"], instructions, *(example["content"] for example in examples)]
        if files := await files_for(step, dict(zip(_templates(step.settings), texts, strict=True))):
            question["files"] = files
    earlier, additions = _read_history(step.inputs.get(HISTORY_PORT.name))
    current = [question]
    if (exchanges := step.run.memory.exchanges()) and _uses_chat_history(step):
        current = leading_to(question, exchanges, opening_message(step))
    return Prompt(_with_literal_system(step, instructions), current, earlier, additions=additions, examples=examples)


def opening_message(step: Step) -> Message:
    """The user's message that started the run. For a form, which has none, it is the submitted values."""
    question = step.run.question
    return {"role": "user", "content": as_text(question.message) or as_text(question.variables)}


def _uses_chat_history(step: Step) -> bool:
    """Whether a Chat history node is wired in. It is read as the run begins, so it lacks later exchanges."""
    sources = (wire.source for wire in step.node.wires_in if wire.target_port == HISTORY_PORT.name)
    return any(node.type and node.type.key == "chat_history" and node.settings["limit"] != 0 for node in sources)


def ports_in_prompt(settings: Settings) -> Iterable[str]:
    """The ports whose values can reach the prompt. An input that no template reads only starts the step."""
    return ("system", HISTORY_PORT.name, *names_read(_templates(settings)))


def names_read(templates: Iterable[str]) -> list[str]:
    names: list[str] = []
    for template in templates:
        with suppress(Failure):  # the checker reports it
            names += variables(template)
    return names


def _templates(settings: Settings) -> list[str]:
    return [settings["prompt"], settings["instructions"], *(row["content"] for row in settings["examples"])]


def _read_history(history: Value) -> tuple[list[list[Message]], list[str]]:
    """Splits the value of the port `history` into turns and the texts of system messages."""
    turns: list[list[Message]] = []
    instructions = []
    for message in history if isinstance(history, list) else [history] if history else []:
        if not (isinstance(message, dict) and message.get("role") in ("user", "assistant", "system")):
            raise Failure(_("The port “history” takes a list of messages, each with a role and content."))
        content = as_text(message.get("content"))
        if message["role"] == "system":
            instructions.append(content)
            continue
        if message["role"] == "user" or not turns:
            turns.append([])
        turns[-1].append({"role": message["role"], "content": content})
        if isinstance(files := message.get("files"), list) and message["role"] == "user":
            turns[-1][-1]["files"] = list(filter(is_file, files))
    return turns, instructions


def converted(node: PlannedNode) -> dict[str, Value]:
    """The settings with the literal system prompt moved into the instructions, where it is rendered as a template."""
    text = node.settings["system"]
    try:
        variables(text)
    except Failure:  # braces that are no template
        text = text.replace("{", "{{ '{' }}")
    instructions = as_text(node.stored.settings.get("instructions"))
    return {"system": None, "instructions": "\n\n".join(filter(None, (text, instructions)))}


def advise_on_prompts(node: PlannedNode) -> Iterator[Problem]:
    if re.search(r"\{\{ *[^\W\d][^{}]*\}\}", node.settings["system"]):
        cause = _("The literal system prompt is sent as written, with its {{ … }}. Instructions would fill that in.")
        yield setting_warning(node, "system", cause, "unknown_name", converted(node))
    if (form := _form_feeding(node)) and re.fullmatch(r"\s*\{\{ *(input|message) *\}\}\s*", node.settings["prompt"]):
        fields = form.settings["variables"]
        lines = [f"{field['name']}: {{{{ {written('vars', field['name'])} }}}}" for field in fields]
        cause = _("A form has no message, so its prompt would be empty. Let it read the form's variables.")
        yield setting_warning(node, "prompt", cause, "empty_prompt", {"prompt": "\n".join(lines)} if lines else None)


def _form_feeding(node: PlannedNode) -> PlannedNode | None:
    sources = (wire.source for wire in node.wires_in if (wire.source_port, wire.target_port) == ("output", "input"))
    return next((source for source in sources if source.role is Role.ENTRY and source.settings["form"]), None)
