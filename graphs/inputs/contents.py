"""Puts the text and pictures of attached files into messages, just before they are sent to a model."""

import base64

from graphs.documents.reading import Whole
from graphs.documents.tables import with_first_rows
from graphs.engine.fairness import in_thread
from graphs.engine.phrases import _
from graphs.engine.settings import Flag
from graphs.engine.step import Step
from graphs.engine.values import as_text
from graphs.inputs.files import File, is_sheet
from graphs.inputs.opening import remark_on
from graphs.inputs.sheets import NOT_ALL, remark_on_length
from graphs.inputs.zips import unpacked
from graphs.providers.messages import Message, Picture
from graphs.providers.sizes import size_of_text
from graphs.tables.tasks import SAMPLE_ROWS

ATTACHMENTS = Flag(
    "attachments",
    _("Send attachments to the model"),
    True,
    help=_("Pictures as pictures, and documents as text unless its templates read that text themselves."),
)
SHEET_BYTES = 100_000  # a model adds up no more than this rightly, and it would be paid for in each request
SHORT_SHEET_BYTES = 2_000


class Opener:
    """Opens the attachments of one request. A sheet longer than `sheet_bytes` is given by its first rows."""

    def __init__(self, step: Step, sheet_bytes: float) -> None:
        self._step = step
        self._sheet_bytes = max(SHORT_SHEET_BYTES, min(SHEET_BYTES, sheet_bytes))
        self.could_shorten = False  # it has given a sheet whole that has more than its first rows

    async def opened(self, messages: list[Message]) -> list[Message]:
        """Returns the messages with each attachment's reference replaced by the document's text and its pictures."""
        return [await self._filled(each) if "files" in each and each["role"] != "tool" else each for each in messages]

    async def _filled(self, message: Message) -> Message:
        step, texts, pictures, cautions = self._step, [], [], []
        for file in await unpacked(step, message["files"]) if step.settings.get(ATTACHMENTS.name, True) else ():
            whole, name = await step.run.services.files.open(file), as_text([file["name"]])[1:-1]
            pictures += _pictures_of(file["name"], whole) if whole else []
            if whole and (whole.picture or file.get("only_pictures")):
                continue
            if not whole:
                sentence = _("“%(name)s” has been deleted, so the model answered without it.", name=file["name"])
                step.note(sentence, in_chat=True)
            elif whole.caution and not any(file["id"] == each["id"] for each in step.run.files):  # the entry's remark
                cautions.append((file, whole.caution))
            whole = await self._fitted(file, whole) if whole and is_sheet(file["name"]) else whole
            texts.append(f"<file name={name}>\n{_text_of(whole)}\n</file>")
        remark_on(step, cautions)
        content = "\n\n".join(filter(None, (*texts, message["content"])))
        return {"role": message["role"], "content": content} | ({"pictures": pictures} if pictures else {})

    async def _fitted(self, sheet: File, whole: Whole) -> Whole:
        text = whole.text or ""
        if not whole.is_outline:
            if size_of_text(text) <= SHORT_SHEET_BYTES:
                return whole
            if (start := await in_thread(with_first_rows, text, SAMPLE_ROWS)) == text:
                return whole
            if size_of_text(text) <= self._sheet_bytes:
                self.could_shorten = True
                return whole
            text = f"{start}\n({NOT_ALL})"
        remark_on_length(self._step, sheet)
        return whole._replace(text=text)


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
