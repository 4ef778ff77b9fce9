"""The records of a PPT file, and the texts in them. Their names are those of Microsoft's specification, [MS-PPT]."""

import struct
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from graphs.documents import marks

TEXT_HEADER, NUMBERINGS, C_STRING = 3999, 4012, 4026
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
# The optional fields of a StyleTextProp9, which has a mask for each of its three parts
_PICTURE_BULLET, _HAS_NUMBER, _SCHEME = 0x800000, 0x2000000, 0x1000000
_AFTER_SCHEME = (((0x100000, 4),), ((0x1, 2), (0x2, 2), (0x4, 2), (0x20, 4), (0x40, 2)))
_MARKERS = dict.fromkeys((0, 8, 9), "lower_alpha") | dict.fromkeys((1, 10, 11), "upper_alpha")  # by their schemes
_MARKERS |= dict.fromkeys((4, 5, 6), "lower_roman") | dict.fromkeys((7, 14, 15), "upper_roman")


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


class _Numbering(NamedTuple):
    marker: str = "bullet"
    start: int = 1


class Text:
    """A shape's text, from its TextHeaderAtom and the records after it. `links` has the addresses by their ids."""

    def __init__(self, records: Sequence[Record], links: Mapping[int, str]) -> None:
        kind = next((each.number() for each in records if each.kind == TEXT_HEADER), None)
        self.is_title = kind in _TITLES
        self._is_bulleted = kind in _BULLETED
        self._units: list[str] = []  # of UTF-16, in which places are counted
        self._indents: dict[int, int | None] = {}  # of the bullet, by a place in its paragraph
        self._styles: dict[int, _Style] = {}
        self._numberings = [each for record in records if record.kind == NUMBERINGS for each in _numberings_in(record)]
        self._numbering_at: dict[int, _Numbering] = {}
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
        return "\n".join(text for _place, text in self._paragraphs(is_plain=True))

    def markdown(self) -> str:
        if self.is_title:
            return self.lines() and f"## {' '.join(self.lines().split())}"
        blocks = []
        for is_list, run in groupby(self._paragraphs(is_plain=False), lambda each: self._indent(each[0]) is not None):
            paragraphs = dict(run)
            blocks.append("\n".join(self._items(paragraphs)) if is_list else "\n\n".join(paragraphs.values()))
        return "\n\n".join(blocks)

    def _indent(self, place: int) -> int | None:
        return self._indents.get(place, 0 if self._is_bulleted else None)

    def _items(self, paragraphs: Mapping[int, str]) -> Iterator[str]:
        """A count goes on past deeper items, and begins anew after any other."""
        latest: dict[int, tuple[_Numbering, int]] = {}  # with its number, by the indent
        for place, text in paragraphs.items():
            indent, numbering = self._indent(place) or 0, self._numbering_at.get(place, _Numbering())
            before, number = latest.get(indent, (None, 0))
            number = number + 1 if before == numbering else numbering.start
            latest = {outer: each for outer, each in latest.items() if outer < indent}
            margin = sum(len(marks.list_label(each.marker, count)) + 1 for each, count in latest.values())
            yield f"{' ' * max(margin, 2 * indent)}{marks.list_label(numbering.marker, number)} {text}"
            latest[indent] = numbering, number

    def _paragraphs(self, is_plain: bool) -> Iterator[tuple[int, str]]:
        """Each with the place where it begins."""
        for is_end, found in groupby(range(len(self._units)), lambda place: self._units[place] == "\r"):
            places = list(found)
            runs = groupby(places, lambda place: self._styles.get(place, _Style()))
            text = "".join(_styled("".join(self._units[at] for at in run), style, is_plain) for style, run in runs)
            if not is_end and text.strip():
                whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\v", "\n")
                yield places[0], whole.strip()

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
        covered = index = 0
        while covered < len(self._units) and offset + 8 <= len(styles.data):
            count, mask = struct.unpack_from("<II", styles.data, offset)
            flags = mask & styles.number(offset + 8, 2)
            offset += 8 + _bytes_in(mask, _BEFORE_POSITION)
            height = struct.unpack_from("<h", styles.data, offset)[0] if mask & _POSITION else 0
            style = _Style("**" * bool(flags & _BOLD) + "*" * bool(flags & _ITALIC), height)
            places = range(covered, min(covered + count, len(self._units)))
            self._styles |= dict.fromkeys(places, style)
            last_bits = flags >> 10 & 0xF  # of the index of its numbering (pp9rt)
            index += (last_bits - index) % 16
            index = index if index < len(self._numberings) else last_bits
            if index < len(self._numberings):
                self._numbering_at |= dict.fromkeys(places, self._numberings[index])
            offset, covered = offset + 2 * bool(mask & _POSITION), covered + count


def _numberings_in(styles: Record) -> Iterator[_Numbering]:
    """Of a StyleTextProp9Atom, in which PowerPoint 2000 added numbers to the bullets of the format."""
    offset = 0
    while offset + 12 <= len(styles.data):
        mask = styles.number(offset)
        offset += 4 + 2 * bool(mask & _PICTURE_BULLET)
        has_number = mask & _HAS_NUMBER and styles.number(offset, 2)
        offset += 2 * bool(mask & _HAS_NUMBER)
        scheme, start = (styles.number(offset, 2), styles.number(offset + 2, 2)) if mask & _SCHEME else (3, 1)
        offset += 4 * bool(mask & _SCHEME)
        for fields in _AFTER_SCHEME:
            offset += 4 + _bytes_in(styles.number(offset), fields)
        yield _Numbering(_MARKERS.get(scheme, "decimal"), start) if has_number else _Numbering()


def _styled(text: str, style: _Style, is_plain: bool) -> str:
    if not (core := text.strip()):
        return text
    shown = (marks.raised if style.height > 0 else marks.lowered)(core) if style.height else core
    if style.link and style.link.removeprefix("mailto:") != core:
        shown = f"[{shown}]({style.link.replace(' ', '%20')})"
    return text.replace(core, shown if is_plain else style.emphasis + shown + style.emphasis)


def _bytes_in(mask: int, fields: tuple[tuple[int, int], ...]) -> int:
    return sum(size for bits, size in fields if mask & bits)
