"""Gives a model the files of a conversation. A message holds them by reference until the moment that it is sent."""

import base64
from collections.abc import Iterator

from graphs.engine.phrases import _
from graphs.engine.settings import Flag
from graphs.engine.step import Step
from graphs.engine.values import Value, as_text
from graphs.nodes.support.files import File, is_file
from graphs.nodes.support.services import services_of
from graphs.nodes.support.templating import variables
from graphs.providers.messages import Message, Picture

ATTACHMENTS = Flag(
    "attachments",
    _("Give it the attachments"),
    True,
    help=_("Documents as text and pictures as pictures, unless its templates read files themselves."),
)


def files_for(step: Step) -> list[File]:
    """Those of the message. No template can print a picture, so one in the input or in a variable is added."""
    given = [*(step.input if isinstance(step.input, list) else [step.input]), *step.scheduler.variables.values()]
    pictures = [each for each in given if is_file(each) and each["type"].startswith("image/") and not each.get("text")]
    attached = step.run.question.files
    if attached and any("files" in variables(text) for text in _templates(step)):
        attached = []
    return list({file["id"]: _reference(file) for file in (*attached, *pictures)}.values())


async def opened(step: Step, messages: list[Message]) -> list[Message]:
    """With each document's text in its message, and the pictures beside it."""
    return [await _with_contents(step, each) if "files" in each else each for each in messages]


async def _with_contents(step: Step, message: Message) -> Message:
    texts, pictures = [], []
    for file in message["files"] if step.settings.get(ATTACHMENTS.name, True) else ():
        whole, name = await services_of(step).files.open(file), as_text([file["name"]])[1:-1]
        if whole and whole.picture:
            pictures.append(Picture(file["name"], whole.picture_type, base64.b64encode(whole.picture).decode()))
            continue
        if whole and whole.caution:
            step.note(_("“%(node)s”: %(cause)s", node=file["name"], cause=whole.caution), in_chat=True)
        text = whole.text if whole and whole.text else "(This file cannot be read.)"
        texts.append(f"<file name={name}>\n{text}\n</file>")
    content = "\n\n".join(filter(None, (*texts, message["content"])))
    return {"role": message["role"], "content": content} | ({"pictures": pictures} if pictures else {})


def _reference(file: File) -> File:
    return {key: value for key, value in file.items() if key != "text"}


def _templates(step: Step) -> Iterator[Value]:
    yield from (step.settings["prompt"], step.settings["instructions"])
    yield from (row["content"] for row in step.settings["examples"])
