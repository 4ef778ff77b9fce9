"""The records of a PPT file, and the texts in them. Their names are those of Microsoft's specification, [MS-PPT]."""

import struct
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from graphs.documents import marks

TEXT_HEADER, C_STRING = 3999, 4026
_TEXT_CHARS, _TEXT_STYLES, _TEXT_BYTES, _LINK_RANGE, _LINK = 4000, 4001, 4008, 4063, 4082
_FIELDS = (4056, 4087, 4088, 4089, 4090, 4117)  # the slide's number, dates, header and footer: an asterisk in the text
_TAG_DATA = 5003  # it holds records, though it is not marked as a container
_TITLES, _BULLETED = (0, 6), (1, 7, 8)  # types of text
# The optional fields of a paragraph's and a character's format, in order: the bits that announce each, and its bytes.
_BEFORE_TABS = (
    (0xF, 2),
    (0x80, 2),
    (0x10, 2),
    (0x40, 2),
    (0x20, 4),
    *((1 << bit, 2) for bit in (11, 12, 13, 14, 8, 10, 15)),
)
_TABS = 0x100000
_AFTER_TABS = ((0x10000, 2), (0xE0000, 2), (0x200000, 2))
_BEFORE_POSITION = ((0xFFFF, 2), (0x10000, 2), (0x200000, 2), (0x400000, 2), (0x800000, 2), (0x20000, 2), (0x40000, 4))
_POSITION = 0x80000
_HAS_BULLET = _BOLD = 1
_ITALIC = 2


class Record(NamedTuple):
    kind: int
    instance: int
    data: memoryview  # after 8 bytes of header
    is_container: bool

    def number(self, offset: int = 0, size: int = 4) -> int:
        return int.from_bytes(self.data[offset : offset + size], "little")

    def at(self, offset: int) -> "Record":
        version, kind, length = struct.unpack_from("<HHI", self.data, offset)
        data = self.data[offset + 8 : offset + 8 + length]
        return Record(kind, version >> 4, data, version & 0xF == 0xF or kind == _TAG_DATA)

    def children(self, *kinds: int) -> Iterator["Record"]:
        offset = 0
        while offset + 8 <= len(self.data):
            child = self.at(offset)
            if child.kind in kinds or not kinds:
                yield child
            offset += 8 + len(child.data)

    def descendants(self, *kinds: int) -> Iterator["Record"]:
        for child in self.children():
            if child.kind in kinds:
                yield child
            elif child.is_container:
                yield from child.descendants(*kinds)

    def string(self, instance: int) -> str:
        found = (each.data for each in self.children(C_STRING) if each.instance == instance)
        return str(next(found, b""), "utf-16-le", "replace")


class _Style(NamedTuple):
    emphasis: str = ""
    height: int = 0  # above the baseline
    link: str = ""


class Text:
    """A shape's text, from its TextHeaderAtom and the records after it. `links` has the addresses by their ids."""

    def __init__(self, records: Sequence[Record], links: Mapping[int, str]) -> None:
        kind = next((each.number() for each in records if each.kind == TEXT_HEADER), None)
        self.is_title = kind in _TITLES
        self._is_bulleted = kind in _BULLETED
        self._units: list[str] = []  # of UTF-16, in which places are counted
        self._indents: dict[int, int | None] = {}  # of the bullet, by a place in its paragraph
        self._styles: dict[int, _Style] = {}
        link = ""
        for record in records:
            if record.kind in (_TEXT_CHARS, _TEXT_BYTES):
                codes = struct.iter_unpack("<H" if record.kind == _TEXT_CHARS else "B", record.data)
                self._units = [chr(code) for (code,) in codes]
            elif record.kind == _TEXT_STYLES:
                self._read_characters(record, self._read_paragraphs(record))
            elif record.kind in _FIELDS and self._units[record.number() : record.number() + 1] == ["*"]:
                self._units[record.number()] = ""
            elif record.kind == _LINK:
                link = links.get(record.at(0).number(4), "")
            elif record.kind == _LINK_RANGE:
                for place in range(record.number(), min(record.number(4), len(self._units))):
                    self._styles[place] = self._styles.get(place, _Style())._replace(link=link)

    def lines(self) -> str:
        """With no bullets or emphasis, as a title, a note or a cell is read."""
        return "\n".join(text for _indent, text in self._paragraphs(is_plain=True))

    def markdown(self) -> str:
        if self.is_title:
            return self.lines() and f"## {' '.join(self.lines().split())}"
        blocks = []
        for is_list, run in groupby(self._paragraphs(is_plain=False), lambda each: each[0] is not None):
            lines = [text if indent is None else f"{'  ' * indent}- {text}" for indent, text in run]
            blocks.append(("\n" if is_list else "\n\n").join(lines))
        return "\n\n".join(blocks)

    def _paragraphs(self, is_plain: bool) -> Iterator[tuple[int | None, str]]:
        for is_end, found in groupby(range(len(self._units)), lambda place: self._units[place] == "\r"):
            places = list(found)
            runs = groupby(places, lambda place: self._styles.get(place, _Style()))
            text = "".join(_styled("".join(self._units[at] for at in run), style, is_plain) for style, run in runs)
            if not is_end and text.strip():
                whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\v", "\n")
                yield self._indents.get(places[0], 0 if self._is_bulleted else None), whole.strip()

    def _read_paragraphs(self, styles: Record) -> int:
        """Returns where the formats of characters begin (StyleTextPropAtom)."""
        offset = covered = 0
        while covered <= len(self._units) and offset + 10 <= len(styles.data):
            count, indent, mask = struct.unpack_from("<IHI", styles.data, offset)
            has_bullet = styles.number(offset + 10) & _HAS_BULLET if mask & _HAS_BULLET else self._is_bulleted
            places = range(covered, min(covered + count, len(self._units)))
            self._indents |= dict.fromkeys(places, min(indent, 8) if has_bullet else None)
            offset += 10 + _bytes_in(mask, _BEFORE_TABS)
            offset += 2 + 4 * styles.number(offset, 2) if mask & _TABS else 0
            offset, covered = offset + _bytes_in(mask, _AFTER_TABS), covered + count
        return offset

    def _read_characters(self, styles: Record, offset: int) -> None:
        covered = 0
        while covered < len(self._units) and offset + 8 <= len(styles.data):
            count, mask = struct.unpack_from("<II", styles.data, offset)
            flags = mask & styles.number(offset + 8, 2)
            offset += 8 + _bytes_in(mask, _BEFORE_POSITION)
            height = struct.unpack_from("<h", styles.data, offset)[0] if mask & _POSITION else 0
            style = _Style("**" * bool(flags & _BOLD) + "*" * bool(flags & _ITALIC), height)
            self._styles |= dict.fromkeys(range(covered, min(covered + count, len(self._units))), style)
            offset, covered = offset + 2 * bool(mask & _POSITION), covered + count


def _styled(text: str, style: _Style, is_plain: bool) -> str:
    if not (core := text.strip()):
        return text
    shown = (marks.raised if style.height > 0 else marks.lowered)(core) if style.height else core
    if style.link and style.link.removeprefix("mailto:") != core:
        shown = f"[{shown}]({style.link.replace(' ', '%20')})"
    return text.replace(core, shown if is_plain else style.emphasis + shown + style.emphasis)


def _bytes_in(mask: int, fields: tuple[tuple[int, int], ...]) -> int:
    return sum(size for bits, size in fields if mask & bits)
