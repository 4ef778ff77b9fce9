"""Reads and writes a skill as a zip: a folder with a SKILL.md, and any other files."""

import io
import zipfile
import zlib
from pathlib import PurePosixPath

from graphs.agents import skillfile
from graphs.documents.decoding import text_of
from graphs.engine import limits
from graphs.engine.declaration import Settings
from graphs.engine.phrases import Failure, _
from graphs.engine.values import Value, as_text

ARCHIVE_BYTES = 20_000_000
UNPACKED_BYTES = 50_000_000
FILES = 1_000
MAIN = "SKILL.md"

_IGNORED_NAMES = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".git", "__pycache__"}
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, NotImplementedError, EOFError, ValueError, OSError)


def is_archive(content: bytes) -> bool:
    return content.startswith(b"PK")


def read(content: bytes) -> dict[str, Value]:
    """Returns a skill node's settings. Of a file that is not text, only the name is kept."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = _members(archive)
            main = _main_file(list(members))
            settings = skillfile.read(_unpacked(archive, members.pop(main)))
            files = {
                str(path.relative_to(main.parent)): text_of(_unpacked(archive, member))
                for path, member in sorted(members.items())
                if path.is_relative_to(main.parent)
            }
    except _ZIP_ERRORS:
        raise Failure(_("The zip is damaged, or packed in a way that cannot be read. Pack it again.")) from None
    if len(as_text(files)) > limits.FILES_CHARS:
        raise Failure(_("Its text files pass the limit of %(limit)s characters.", limit=limits.FILES_CHARS))
    return settings | {"files": files or None}


def write(settings: Settings) -> bytes:
    texts = {path: text for path, text in settings["files"].items() if text is not None}
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in (texts | {MAIN: skillfile.write(settings)}).items():
            archive.writestr(f"{skillfile.portable_name(settings)}/{_safe_path(path)}", text)
    return packed.getvalue()


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Reads no more than the declared size. Only stored and deflated members are read: Python bounds no others."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise NotImplementedError
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def _safe_path(path: str) -> PurePosixPath:
    """Accepts Windows separators, and drops `..` so that no path leads out of the folder."""
    return PurePosixPath(*(part for part in path.replace("\\", "/").split("/") if part != ".."))


def _members(archive: zipfile.ZipFile) -> dict[PurePosixPath, zipfile.ZipInfo]:
    files = (member for member in archive.infolist() if not member.filename.endswith(("/", "\\")))
    members = {
        path: member for member in files if _IGNORED_NAMES.isdisjoint((path := _safe_path(member.filename)).parts)
    }
    if any(member.flag_bits & 1 for member in members.values()):
        raise Failure(_("The zip has a password. Pack it again without one."))
    if len(members) > FILES or sum(member.file_size for member in members.values()) > UNPACKED_BYTES:
        sizes = {"files": FILES, "megabytes": UNPACKED_BYTES // 10**6}
        raise Failure(_("A skill may have %(files)s files and %(megabytes)s MB, unpacked.", **sizes))
    return members


def _main_file(paths: list[PurePosixPath]) -> PurePosixPath:
    found = [path for path in paths if path.name.lower() == MAIN.lower()]
    if not found:
        raise Failure(_("The zip holds no SKILL.md."))
    outermost = [path for path in found if not any(other.parent in path.parent.parents for other in found)]
    if len(outermost) > 1:
        names = ", ".join(path.parent.name for path in outermost[:5])
        raise Failure(_("The zip holds several skills: %(names)s. Pack each by itself.", names=names))
    return outermost[0]
