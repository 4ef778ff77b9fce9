"""Files as values. A value only refers to a file, which a store holds with what was read from it."""

import mimetypes
from typing import Protocol
from uuid import uuid4

from graphs.documents.reading import Whole, read_whole, suffix_of
from graphs.engine.phrases import Failure, _
from graphs.engine.step import Step
from graphs.engine.values import Value

FILE_BYTES = 20_000_000
TEXT_CHARS = 1_000_000
FILES_PER_MESSAGE = 10

File = dict[str, Value]  # `id`, `name`, `type`, `size`, and on a server `url`. Steps also read its `text`


class FileStore(Protocol):
    async def keep(self, name: str, content: bytes, whole: Whole) -> File: ...

    async def open(self, file: File) -> Whole | None:
        """None if it is gone, or is not this run's to read."""


class FilesInMemory:
    """For a run with no server."""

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
    named = mimetypes.guess_type(f"file{suffix_of(name)}")[0] or "application/octet-stream"
    return whole.picture_type if whole.picture_type and not named.startswith("image/") else named


def check_count(count: int) -> None:
    if count > FILES_PER_MESSAGE:
        raise Failure(_("A message takes at most %(limit)s files.", limit=FILES_PER_MESSAGE))


async def read_attachment(name: str, content: bytes) -> Whole:
    """Raises Failure."""
    if len(content) > FILE_BYTES:
        raise Failure(_("The file is larger than the limit of %(limit)s MB.", limit=FILE_BYTES // 10**6))
    whole = await read_whole(suffix_of(name), content)
    if len(whole.text or "") > TEXT_CHARS:
        raise Failure(_("It holds more than %(limit)s characters. Put it in a knowledge base.", limit=TEXT_CHARS))
    return whole


async def attach(store: FileStore, name: str, content: bytes) -> File:
    """Raises Failure, which names the file."""
    try:
        return await store.keep(name, content, await read_attachment(name, content))
    except Failure as failure:
        raise Failure(_("“%(node)s”: %(cause)s", node=name, cause=failure.sentence)) from None


def remark_on(step: Step, file: File, caution: str) -> None:
    """Tells the reader of the answer which part of a file was not read."""
    step.note(_("“%(node)s”: %(cause)s", node=file["name"], cause=caution), in_chat=True)


async def with_text(step: Step, store: FileStore, file: File) -> File:
    if not (whole := await store.open(file)):
        raise Failure(_("The file “%(name)s” is no longer there. Attach it again.", name=file["name"]))
    if whole.caution:
        remark_on(step, file, whole.caution)
    return file | {"text": whole.text}
