"""The containers of office files and e-books: most are ZIP archives of XML parts."""

import io
import posixpath
import re
import zipfile
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from graphs.documents.contents import Unreadable

if TYPE_CHECKING:
    from lxml.etree import _Element

UNPACKED_BYTES = 300_000_000
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # the signature of the formats of Office 97 to 2003


def is_xml_workbook(content: bytes) -> bool:
    """Whether it is in the XML format of Excel 2003, which is one bare part."""
    root = rb"(?s)[^<\w]*(?:<\?[^>]*>\s*|<!--.*?-->\s*)*+<(?:\w+:)?Workbook\s[^>]*office:spreadsheet"
    return bool(re.match(root, content[:10_000]))


def check_unpacked_size(content: bytes, limit: int | None = None) -> None:
    """Office files are ZIP archives, and a small one can unpack to any size."""
    is_archive = zipfile.is_zipfile(file := io.BytesIO(content))
    if is_archive and sum(entry.file_size for entry in zipfile.ZipFile(file).infolist()) > (limit or UNPACKED_BYTES):
        raise Unreadable("too_large")


class Relationship(NamedTuple):
    id: str
    kind: str  # the last word of its type, such as "header"
    part: str


class Package:
    """An archive whose XML parts are parsed on demand, changed in place, and saved with the changes."""

    def __init__(self, content: bytes) -> None:
        self.archive = zipfile.ZipFile(io.BytesIO(content))
        self.names = set(self.archive.namelist())
        self._parsed: dict[str, _Element] = {}

    def xml(self, part: str) -> "_Element":
        from lxml import etree

        if part not in self._parsed:
            parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, huge_tree=True)
            self._parsed[part] = etree.fromstring(self.archive.read(part), parser)
        return self._parsed[part]

    def relationships(self, part: str = "") -> list[Relationship]:
        """The parts that an Office Open XML part refers to, or with no part, that the package does."""
        folder, name = posixpath.split(part)
        if (listing := posixpath.join(folder, "_rels", f"{name}.rels")) not in self.names:
            return []
        found = (
            Relationship(each.get("Id", ""), posixpath.basename(each.get("Type", "")), path_from(part, target))
            for each in self.xml(listing)
            if (target := each.get("Target"))
        )
        return [each for each in found if each.part in self.names]

    def related(self, part: str, *kinds: str) -> list[str]:
        return [each.part for each in self.relationships(part) if each.kind in kinds]

    def saved(self) -> bytes:
        from lxml import etree

        with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
            for name in dict.fromkeys(self.archive.namelist()):
                root = self._parsed.get(name)
                data = self.archive.read(name) if root is None else etree.tostring(root, encoding="utf-8")
                archive.writestr(name, data)
        return content.getvalue()


def path_from(part: str, reference: str) -> str:
    """The name of the part to which a reference in `part` leads."""
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(part), unquote(reference))).lstrip("/")
