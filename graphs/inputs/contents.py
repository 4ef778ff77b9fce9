"""Puts the text and pictures of attached files into messages, just before they are sent to a model."""

import base64

from graphs.documents.reading import Whole
from graphs.engine.phrases import _
from graphs.engine.settings import Flag
from graphs.engine.step import Step
from graphs.engine.values import as_text
from graphs.inputs.files import remark_on
from graphs.providers.messages import Message, Picture

ATTACHMENTS = Flag(
    "attachments",
    _("Send attachments to the model"),
    True,
    help=_("Pictures as pictures, and documents as text unless its templates read that text themselves."),
)


async def opened(step: Step, messages: list[Message]) -> list[Message]:
    """Returns the messages with each attachment's reference replaced by the document's text and its pictures."""
    return [
        await _with_contents(step, each) if "files" in each and each["role"] != "tool" else each for each in messages
    ]


async def with_pictures_of_tools(step: Step, messages: list[Message]) -> list[Message]:
    """These are opened last, so that those of results which were set aside are not read at all."""
    return [await _with_pictures(step, each) if "files" in each else each for each in messages]


async def _with_pictures(step: Step, result: Message) -> Message:
    opened = {key: value for key, value in result.items() if key != "files"}
    for file in result["files"]:
        if whole := await step.run.services.files.open(file):
            opened["pictures"] = [*opened.get("pictures", ()), *_pictures_of(file["name"], whole)]
        else:
            opened["content"] += f"\n(The picture {file['name']} has been deleted.)"
    return opened


async def _with_contents(step: Step, message: Message) -> Message:
    texts, pictures = [], []
    for file in message["files"] if step.settings.get(ATTACHMENTS.name, True) else ():
        whole, name = await step.run.services.files.open(file), as_text([file["name"]])[1:-1]
        pictures += _pictures_of(file["name"], whole) if whole else []
        if whole and (whole.picture or file.get("only_pictures")):
            continue
        if not whole:
            step.note(
                _("“%(name)s” has been deleted, so the model answered without it.", name=file["name"]), in_chat=True
            )
        elif whole.caution:
            remark_on(step, file, whole.caution)
        texts.append(f"<file name={name}>\n{_text_of(whole)}\n</file>")
    content = "\n\n".join(filter(None, (*texts, message["content"])))
    return {"role": message["role"], "content": content} | ({"pictures": pictures} if pictures else {})


def _text_of(whole: Whole | None) -> str:
    """The model is told what is missing, so that it does not answer as if it had the whole file."""
    if not (whole and (whole.text or whole.unread_pages)):
        return "(This file cannot be read.)"
    pages = ", ".join(str(page) for page, _picture in whole.unread_pages)
    return "\n\n".join(
        filter(None, (whole.text, pages and f"(Not read in full, and given as pictures: page {pages}.)"))
    )


def _pictures_of(name: str, whole: Whole) -> list[Picture]:
    own = [(name, whole.picture_type, whole.picture)] if whole.picture else []
    pages = [(f"{name} ({page})", "image/jpeg", picture) for page, picture in whole.unread_pages]
    return [Picture(title, kind, base64.b64encode(picture).decode()) for title, kind, picture in (*own, *pages)]
