"""Files as values. A value only refers to a file, which a store holds with what was read from it."""

import mimetypes
from typing import Protocol
from uuid import uuid4

from graphs.documents.formats import SHEET_SUFFIXES
from graphs.documents.reading import Whole, suffix_of
from graphs.engine.phrases import Failure, _
from graphs.engine.values import Value

FILE_BYTES = 20_000_000
BULK_FILE_BYTES = 100_000_000
BULK_SUFFIXES = (*SHEET_SUFFIXES, ".zip")
FILES_PER_MESSAGE = 10

_ANY_TYPE = "application/octet-stream"
# Which not every system knows
_TYPES = {
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    ".md": "text/markdown",
}

File = dict[str, Value]  # `id`, `name`, `type`, `size` and `url`. Steps also read its `text`


class FileStore(Protocol):
    """Each look-up gives None if the file has been deleted, or this run may not read it."""

    async def keep(self, name: str, content: bytes, whole: Whole, source: File | None = None) -> File:
        """A file that was made from a `source` lasts as long as that one does."""

    async def open(self, file: File) -> Whole | None:
        """What was read from the file."""

    async def content(self, file: File) -> bytes | None: ...

    async def derived(self, file: File) -> Value:
        """What `keep_derived` was given, if all its files are still there. It can always be worked out again."""

    async def part_of(self, source: File, name: str, content: bytes) -> File | None:
        """The same file, if work that was broken off has kept it with this source already."""

    async def keep_derived(self, file: File, derived: dict[str, Value]) -> None:
        """A sheet's tables, or the files of a ZIP. Its "files" are those that were kept with this one as source."""


class FilesInMemory:
    """The file store of a run with no server."""

    def __init__(self) -> None:
        self._read: dict[str, Whole] = {}
        self._contents: dict[str, bytes] = {}
        self._derived: dict[str, Value] = {}

    async def keep(self, name: str, content: bytes, whole: Whole, source: File | None = None) -> File:
        key = str(uuid4())
        self._read[key], self._contents[key] = whole, content
        return {"id": key, "name": name, "type": type_of(name, whole), "size": len(content), "url": url_of(key)}

    async def open(self, file: File) -> Whole | None:
        return self._read.get(file["id"])

    async def content(self, file: File) -> bytes | None:
        return self._contents.get(file["id"])

    async def derived(self, file: File) -> Value:
        return self._derived.get(file["id"])

    async def part_of(self, source: File, name: str, content: bytes) -> File | None:
        return None  # here such work is not taken up again

    async def keep_derived(self, file: File, derived: dict[str, Value]) -> None:
        self._derived[file["id"]] = derived


def url_of(key: object) -> str:
    return f"/attachments/{key}/"


def is_file(value: Value) -> bool:
    return isinstance(value, dict) and all(isinstance(value.get(key), str) for key in ("id", "name", "type"))


def is_sheet(name: str) -> bool:
    return suffix_of(name) in SHEET_SUFFIXES


def is_zip(name: str) -> bool:
    return suffix_of(name) == ".zip"


def most_bytes_of(name: str) -> int:
    return BULK_FILE_BYTES if suffix_of(name) in BULK_SUFFIXES else FILE_BYTES


def too_large(limit: int) -> Failure:
    return Failure(_("The file is larger than the limit of %(limit)s MB.", limit=limit // 10**6))


def check_size(name: str, content: bytes) -> None:
    if len(content) > (limit := most_bytes_of(name)):
        raise too_large(limit)


def type_of(name: str, whole: Whole) -> str:
    """The file's MIME type, by its name. It is a raster image's type only if a picture was really read."""
    named = _TYPES.get(suffix := suffix_of(name)) or mimetypes.guess_type(f"file{suffix}")[0] or _ANY_TYPE
    is_named_a_picture = named.startswith("image/") and named != "image/svg+xml"
    return named if is_named_a_picture == bool(whole.picture_type) else whole.picture_type or _ANY_TYPE


def check_count(count: int) -> None:
    if count > FILES_PER_MESSAGE:
        raise Failure(_("A message takes at most %(limit)s files.", limit=FILES_PER_MESSAGE))


def gone(file: File) -> Failure:
    return Failure(_("The file “%(name)s” is no longer there. Attach it again.", name=file["name"]))


async def content_of(store: FileStore, file: File) -> bytes:
    if (content := await store.content(file)) is None:
        raise gone(file)
    return content
