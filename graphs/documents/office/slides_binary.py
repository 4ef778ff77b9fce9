"""Prepares a PPT file of PowerPoint 97 to 2003. The names of records are those of Microsoft's specification, [MS-PPT].

anydoc reads its text with no regard for hidden slides or raised characters. They are overwritten where they lie, so
that every offset in the file stays true.
"""

import io
import struct
from collections.abc import Iterator
from typing import NamedTuple

import olefile

from graphs.documents.contents import Unreadable
from graphs.documents.office.stand_ins import FORMATTING_UNREAD, StandIns
from graphs.documents.prepared import END_SHIFT, LOWER, OBJECTS_UNREAD, RAISE, Prepared, hidden_slides_remark
from graphs.engine.phrases import Phrase, _

_STREAM = "PowerPoint Document"
_NOTES_ATOM, _SLIDE_PERSIST, _SLIDE_SHOW_INFO, _OBJECT_REFERENCE, _SLIDE_LIST = 1009, 1011, 1017, 3009, 4080
_TEXT_CHARS, _TEXT_STYLES, _TEXT_BYTES, _SLIDE_NUMBER = 4000, 4001, 4008, 4056
_SHAPE, _SHAPE_OPTIONS, _MORE_SHAPE_OPTIONS = 0xF004, 0xF00B, 0xF122
_TABLE_OPTION, _VISIBILITY_OPTION = 0x39F, 0x3BF
_HIDDEN_SLIDE, _HIDDEN_SHAPE = 0x4, 0x20002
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


class _Record(NamedTuple):
    kind: int
    instance: int
    start: int  # of its content, after 8 bytes of header
    end: int
    is_container: bool


def prepare_slides_binary(content: bytes) -> Prepared:
    with olefile.OleFileIO(file := io.BytesIO(content), write_mode=True) as container:
        stream = bytearray(container.openstream(_STREAM).read())
        token, last_edit = struct.unpack_from("<12xII", container.openstream("Current User").read())
        if token == 0xF3D1C4DF:
            raise Unreadable("encrypted")
        deck = _Deck(stream)
        remarks = deck.prepare(last_edit)
        container.write_stream(_STREAM, bytes(stream))
        return Prepared(file.getvalue(), remarks, stand_ins=deck.stand_ins.texts)


class _Deck:
    def __init__(self, stream: bytearray) -> None:
        self.stream = stream
        self.remarks: list[Phrase] = []
        everything = self._all_in(_Record(0, 0, 0, len(stream), is_container=True))
        self.stand_ins = StandIns("".join(map(self._text_of, everything)))

    def prepare(self, last_edit: int) -> list[Phrase]:
        objects = self._persisted_objects(last_edit)
        document = objects[self._number(last_edit + 24)]
        lists = {each.instance: each for each in self._children(document) if each.kind == _SLIDE_LIST}
        slides, notes = (self._listed(lists.get(instance), objects) for instance in (0, 2))
        hidden = {
            slide_id: number
            for number, (slide_id, records) in enumerate(slides.items(), 1)
            if any(each.kind == _SLIDE_SHOW_INFO and self.stream[each.start + 10] & _HIDDEN_SLIDE for each in records)
        }
        for slide_id, records in slides.items():
            self._prepare_page(records, slide_id in hidden)
        for records in notes.values():
            self._prepare_page(
                records, any(each.kind == _NOTES_ATOM and self._number(each.start) in hidden for each in records)
            )
        return [
            *hidden_slides_remark(list(hidden.values())),
            *self.remarks,
            *[FORMATTING_UNREAD] * self.stand_ins.have_run_out,
        ]

    def _prepare_page(self, records: list[_Record], is_hidden: bool) -> None:
        hidden_until = len(self.stream) if is_hidden else 0
        text = None
        for record in records:
            if record.start < hidden_until:
                self._erase(record)
            elif (
                record.kind == _SHAPE
                and self._options(record).get(_VISIBILITY_OPTION, 0) & _HIDDEN_SHAPE == _HIDDEN_SHAPE
            ):
                hidden_until = record.end
            elif record.kind == _SHAPE and self._options(record).get(_TABLE_OPTION, 0) & 1:
                self.remarks.append(_("Tables were read cell by cell, without their rows. Save the file as PPTX."))
            elif record.kind == _OBJECT_REFERENCE:
                self.remarks.append(OBJECTS_UNREAD)
            elif record.kind in (_TEXT_CHARS, _TEXT_BYTES):
                text = record
            elif text and record.kind == _TEXT_STYLES:
                self._shift(text, record)
            elif text and record.kind == _SLIDE_NUMBER and text.end - text.start <= 2:  # only its stand-in, an asterisk
                self._erase(text)

    def _erase(self, record: _Record) -> None:
        if record.kind in (_TEXT_CHARS, _TEXT_BYTES):
            space = b" \0" if record.kind == _TEXT_CHARS else b" "
            self.stream[record.start : record.end] = space * ((record.end - record.start) // len(space))

    def _shift(self, text: _Record, styles: _Record) -> None:
        width = 2 if text.kind == _TEXT_CHARS else 1
        length = (text.end - text.start) // width
        for first, last, height in self._heights(styles, length):
            for offset in range(text.start + first * width, text.start + min(last, length) * width, width):
                code = int.from_bytes(self.stream[offset : offset + width], "little")
                shifted = (RAISE if height > 0 else LOWER) + chr(code) + END_SHIFT
                if (chr(code).isprintable()) and (stand_in := self.stand_ins.for_text(shifted, width)):
                    self.stream[offset : offset + width] = ord(stand_in).to_bytes(width, "little")

    def _text_of(self, record: _Record) -> str:
        encoding = {_TEXT_CHARS: "utf-16-le", _TEXT_BYTES: "latin-1"}.get(record.kind)
        return self.stream[record.start : record.end].decode(encoding, "replace") if encoding else ""

    def _heights(self, styles: _Record, length: int) -> Iterator[tuple[int, int, int]]:
        """The runs of characters that are off the baseline, and by how much (StyleTextPropAtom)."""
        offset, covered = styles.start, 0
        while covered <= length and offset + 10 <= styles.end:
            count, mask = struct.unpack_from("<I2xI", self.stream, offset)
            offset += 10 + _bytes_in(mask, _BEFORE_TABS)
            offset += 2 + 4 * self.stream[offset] if mask & _TABS else 0
            offset, covered = offset + _bytes_in(mask, _AFTER_TABS), covered + count
        covered = 0
        while covered < length and offset + 8 <= styles.end:
            count, mask = struct.unpack_from("<II", self.stream, offset)
            offset += 8 + _bytes_in(mask, _BEFORE_POSITION)
            if mask & _POSITION and (height := struct.unpack_from("<h", self.stream, offset)[0]):
                yield covered, covered + count, height
            offset, covered = offset + 2 * bool(mask & _POSITION), covered + count

    def _persisted_objects(self, edit: int) -> dict[int, _Record]:
        """The newest saved form of each slide and the like, by its id (UserEditAtom, PersistDirectoryAtom)."""
        objects: dict[int, _Record] = {}
        while edit:
            directory = self._record_at(self._number(edit + 20))
            numbers = map(self._number, range(directory.start, directory.end, 4))
            for entry in numbers:
                for object_id in range(first := entry & 0xFFFFF, first + (entry >> 20)):
                    objects.setdefault(object_id, self._record_at(next(numbers)))
            edit = previous if (previous := self._number(edit + 16)) < edit else 0
        return objects

    def _listed(self, listing: _Record | None, objects: dict[int, _Record]) -> dict[int, list[_Record]]:
        """All records of each slide in a list, by the slide's id. The list itself holds the text of placeholders."""
        pages: dict[int, list[_Record]] = {}
        records: list[_Record] = []
        for record in self._children(listing) if listing else ():
            if record.kind == _SLIDE_PERSIST:
                records = pages[self._number(record.start + 12)] = list(
                    self._all_in(objects[self._number(record.start)])
                )
            else:
                records.append(record)
        return pages

    def _options(self, shape: _Record) -> dict[int, int]:
        tables = (each for each in self._children(shape) if each.kind in (_SHAPE_OPTIONS, _MORE_SHAPE_OPTIONS))
        found = (
            struct.unpack_from("<HI", self.stream, table.start + 6 * at)
            for table in tables
            for at in range(table.instance)
        )
        return {code & 0x3FFF: value for code, value in found}

    def _all_in(self, container: _Record) -> Iterator[_Record]:
        for record in self._children(container):
            yield record
            if record.is_container:
                yield from self._all_in(record)

    def _children(self, container: _Record) -> Iterator[_Record]:
        offset = container.start
        while offset + 8 <= container.end:
            yield (record := self._record_at(offset))
            offset = record.end

    def _record_at(self, offset: int) -> _Record:
        version, kind, length = struct.unpack_from("<HHI", self.stream, offset)
        return _Record(kind, version >> 4, offset + 8, min(offset + 8 + length, len(self.stream)), version & 0xF == 0xF)

    def _number(self, offset: int) -> int:
        return int.from_bytes(self.stream[offset : offset + 4], "little")


def _bytes_in(mask: int, fields: tuple[tuple[int, int], ...]) -> int:
    return sum(size for bits, size in fields if mask & bits)
