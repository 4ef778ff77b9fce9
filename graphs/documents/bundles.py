"""The files in a ZIP that somebody has attached."""

import io
import re
import unicodedata
import zipfile
import zlib
from pathlib import PurePosixPath

from graphs.documents.archives import UNPACKED_BYTES
from graphs.documents.contents import CAUSES
from graphs.documents.decoding import decoded
from graphs.engine.phrases import Failure, _

MOST_FILES = 1_000
MOST_ENTRIES = 5 * MOST_FILES  # with folders, and with what a system adds

_UTF_8_NAME = 0x800
_ENCRYPTED = 0x1
_ENTRY_SIGNATURE = b"PK\x01\x02"
_OF_THE_SYSTEM = re.compile(r"(?:^|/)(?:__MACOSX/|\._|~\$|\.~lock\.|(?:\.DS_Store|Thumbs\.db|desktop\.ini)$)")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)
_TOO_MANY = _("A ZIP may hold at most %(limit)s files. Split it.", limit=MOST_FILES)


class Bundle:
    """It is checked against the limits before anything is unpacked. Its methods raise Failure."""

    def __init__(self, content: bytes) -> None:
        # Listing takes as long as there are entries. Office files that are stored in it have such entries too.
        if content.count(_ENTRY_SIGNATURE) > 20 * MOST_ENTRIES:
            raise Failure(_TOO_MANY)
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(content))
        except _DAMAGE:
            raise Failure(CAUSES["damaged"]) from None
        if len(entries := self._archive.infolist()) > MOST_ENTRIES:
            raise Failure(_TOO_MANY)
        named = zip(_names_of(entries), entries, strict=True)
        files = [(name, entry) for name, entry in named if name[-1:] not in "/" and not _OF_THE_SYSTEM.search(name)]
        files.sort(key=lambda file: _natural_order(file[0]))
        self._entries = [entry for _name, entry in files]
        self.names = _without_their_folder([name for name, _entry in files])
        self._check()

    def _check(self) -> None:
        if not self._entries:
            raise Failure(_("The ZIP holds no files."))
        if len(self._entries) > MOST_FILES:
            raise Failure(_TOO_MANY)
        if sum(entry.file_size for entry in self._entries) > UNPACKED_BYTES:
            raise Failure(_("A ZIP may unpack to at most %(limit)s MB. Split it.", limit=UNPACKED_BYTES // 10**6))
        if any(entry.flag_bits & _ENCRYPTED for entry in self._entries):
            raise Failure(CAUSES["encrypted"])
        # With any other method, Python unpacks without regard to the size that an entry states.
        if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in self._entries):
            raise Failure(_("The ZIP is packed by a rare method. Pack it again with the usual one, Deflate."))

    def content_of(self, place: int) -> bytes:
        entry = self._entries[place]
        try:
            with self._archive.open(entry) as file:
                return file.read(entry.file_size + 1)
        except _DAMAGE:
            raise Failure(CAUSES["damaged"]) from None


def _names_of(entries: list[zipfile.ZipInfo]) -> list[str]:
    """Windows writes names in its own encoding, and macOS in UTF-8 without saying so. Python reads both as CP437."""
    raw = [None if entry.flag_bits & _UTF_8_NAME else entry.filename.encode("cp437", "replace") for entry in entries]
    found = decoded(b"\n".join(name for name in raw if name and not name.isascii()))
    encoding = found.encoding if found else "utf-8"
    names = (
        name.decode(encoding, "replace") if name else entry.filename for name, entry in zip(raw, entries, strict=True)
    )
    return [unicodedata.normalize("NFC", name).replace("\\", "/") for name in names]


def _natural_order(name: str) -> list[str]:
    """So that 2.pdf comes before 10.pdf."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name.lower())]


def _without_their_folder(names: list[str]) -> list[str]:
    paths = [[part for part in PurePosixPath(name).parts if part not in ("/", "..")] for name in names]
    while paths and all(len(path) > 1 and path[0] == paths[0][0] for path in paths):
        paths = [path[1:] for path in paths]
    return ["/".join(path) for path in paths]
