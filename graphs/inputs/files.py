"""Files as values. A value only refers to a file, which a store holds with what was read from it."""

import mimetypes
from typing import Protocol
from uuid import uuid4

from graphs.documents.reading import Whole, read_whole, suffix_of
from graphs.engine.phrases import Failure, PassingFailure, Phrase, _
from graphs.engine.step import Step
from graphs.engine.values import Value

FILE_BYTES = 20_000_000
TEXT_CHARS = 1_000_000
FILES_PER_MESSAGE = 10

_ANY_TYPE = "application/octet-stream"

File = dict[str, Value]  # `id`, `name`, `type`, `size`, and on a server `url`. Steps also read its `text`


class FileStore(Protocol):
    async def keep(self, name: str, content: bytes, whole: Whole) -> File: ...

    async def open(self, file: File) -> Whole | None:
        """What was read from the file. None if it has been deleted, or this run may not read it."""


class FilesInMemory:
    """The file store of a run with no server."""

    def __init__(self) -> None:
        self._read: dict[str, Whole] = {}

    async def keep(self, name: str, content: bytes, whole: Whole) -> File:
        self._read[key := str(uuid4())] = whole
        return {"id": key, "name": name, "type": type_of(name, whole), "size": len(content)}

    async def open(self, file: File) -> Whole | None:
        return self._read.get(file["id"])


def is_file(value: Value) -> bool:
    return isinstance(value, dict) and all(isinstance(value.get(key), str) for key in ("id", "name", "type"))


def type_of(name: str, whole: Whole) -> str:
    """The file's MIME type, by its name. It is a raster image's type only if a picture was really read."""
    named = mimetypes.guess_type(f"file{suffix_of(name)}")[0] or _ANY_TYPE
    is_named_a_picture = named.startswith("image/") and named != "image/svg+xml"
    return named if is_named_a_picture == bool(whole.picture_type) else whole.picture_type or _ANY_TYPE


def check_count(count: int) -> None:
    if count > FILES_PER_MESSAGE:
        raise Failure(_("A message takes at most %(limit)s files.", limit=FILES_PER_MESSAGE))


async def read_attachment(name: str, content: bytes) -> Whole:
    """Reads a file. An unreadable one gives a caution that says why. Raises Failure if it is too large to keep."""
    if len(content) > FILE_BYTES:
        raise Failure(_("The file is larger than the limit of %(limit)s MB.", limit=FILE_BYTES // 10**6))
    try:
        whole = await read_whole(suffix_of(name), content)
    except PassingFailure:
        raise
    except Failure as failure:
        return _unread(failure.sentence)
    if _length_without_table_markup(whole.text or "") > TEXT_CHARS:
        return _unread(_("It holds more than %(limit)s characters. Put it in a knowledge base.", limit=TEXT_CHARS))
    return whole


def _unread(cause: Phrase | str) -> Whole:
    return Whole(caution=str(_("It was not read. %(cause)s", cause=cause)))


def _length_without_table_markup(markdown: str) -> int:
    """Counts one character between two cells, as a CSV file has, in place of Markdown's bars and spaces."""
    return len(markdown) - markdown.count(" |") - markdown.count("| ") - markdown.count("\n|") * 2


async def attach(store: FileStore, name: str, content: bytes) -> File:
    """Reads and stores a file. Raises Failure, which names the file."""
    try:
        return await store.keep(name, content, await read_attachment(name, content))
    except Failure as failure:
        raise Failure(_("“%(node)s”: %(cause)s", node=name, cause=failure.sentence)) from None


def remark_on(step: Step, file: File, caution: str) -> None:
    """Tells the reader of the answer which part of a file was not read."""
    step.note(_("“%(node)s”: %(cause)s", node=file["name"], cause=caution), in_chat=True)


async def with_text(step: Step, store: FileStore, file: File, is_needed: bool = False) -> File:
    """The file with its text. With `is_needed`, as for a variable, it raises Failure if nothing could be read."""
    if not (whole := await store.open(file)):
        raise Failure(_("The file “%(name)s” is no longer there. Attach it again.", name=file["name"]))
    if is_needed and not (whole.text or whole.picture or whole.unread_pages):
        raise Failure(_("“%(node)s”: %(cause)s", node=file["name"], cause=whole.caution))
    if whole.caution:
        remark_on(step, file, whole.caution)
    return file | _content_fields(whole)


def _content_fields(whole: Whole) -> dict[str, Value]:
    pages: dict[str, Value] = {"unread_pages": [page for page, _picture in whole.unread_pages]}
    return {"text": whole.text} | (pages if whole.unread_pages else {})
