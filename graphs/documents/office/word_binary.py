"""Prepares a DOC file of Word 97 to 2003. The names of structures are those of Microsoft's specification, [MS-DOC].

anydoc reads its body with no regard for hidden, deleted or raised text. Those characters are overwritten where they
lie, so that every offset in the file stays true.
"""

import io
import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise, starmap
from typing import NamedTuple

import olefile

from graphs.documents import marks
from graphs.documents.office.stand_ins import FORMATTING_UNREAD, StandIns
from graphs.documents.prepared import (
    END_SHIFT,
    LOWER,
    OBJECTS_UNREAD,
    PAGE_NUMBER,
    RAISE,
    RUSSIAN_FORMATS,
    TAB,
    PreparedFile,
    is_page_field,
    shift_by_position,
)
from graphs.engine.phrases import Phrase, _

_PAGE_BYTES = 512
_WORD_97 = 0xC1
_ENGLISH = 0x409
_ENCRYPTED, _SECOND_TABLE = 0x100, 0x200  # among the flags
_FAR_EAST = 0x40  # in their second byte
# Places in FibRgFcLcb, the list of the structures in the table stream.
_STYLES, _COMMENTS, _HEADERS, _FONTS, _PIECES, _AUTHORS = 1, 4, 11, 15, 33, 36
_CHARACTER_PAGES, _PARAGRAPH_PAGES, _LISTS = 12, 13, 73
# Codes of the properties of characters (Sprm).
_DELETED, _HIDDEN, _SHIFT, _STYLE, _DATA_OFFSET = 0x0800, 0x083C, 0x2A48, 0x4A30, 0x6A03
_DOUBLY_STRUCK, _UNDERLINE, _POSITION, _FONT, _SYMBOL = 0x2A53, 0x2A3E, 0x4845, 0x4A4F, 0x6A09
_NOTHING = "\x1f"  # an optional hyphen, which is not shown
_FIELD = re.compile("\x13([^\x13\x14\x15]*)(?:\x14([^\x13\x15]*))?\x15")

Properties = dict[int, int]


class _Piece(NamedTuple):
    start: int  # among the characters
    end: int
    offset: int  # in the stream
    width: int  # of a character in bytes: 1 for Windows-1252, 2 for UTF-16

    @property
    def encoding(self) -> str:
        return "cp1252" if self.width == 1 else "utf-16-le"

    def offset_of(self, place: int) -> int:
        return self.offset + (place - self.start) * self.width

    def place_of(self, offset: int) -> int:
        return self.start + (offset - self.offset) // self.width

    def text_in(self, stream: bytearray) -> str:
        """A pair of surrogates stays two characters, as the file counts it."""
        if self.width == 1:
            return stream[self.offset : self.offset_of(self.end)].decode(self.encoding, "replace")
        return "".join(map(chr, struct.unpack_from(f"<{self.end - self.start}H", stream, self.offset)))


def prepare_word_binary(content: bytes) -> PreparedFile:
    with olefile.OleFileIO(file := io.BytesIO(content), write_mode=True) as container:
        stream = bytearray(container.openstream("WordDocument").read())
        version, flags = struct.unpack_from("<H6xH", stream, 2)
        if version < _WORD_97 or flags & _ENCRYPTED:
            return PreparedFile(
                content,
                [_("This Word format is so old that only the body's plain text is read. Save the file as DOCX.")],
            )
        table_name = "1Table" if flags & _SECOND_TABLE else "0Table"
        table = bytearray(container.openstream(table_name).read())
        data = container.openstream("Data").read() if container.exists("Data") else b""
        document = _Document(stream, table, data)
        prepared = document.prepare()
        container.write_stream("WordDocument", bytes(stream))
        container.write_stream(table_name, bytes(table))
        return prepared._replace(content=file.getvalue())


class _Document:
    def __init__(self, stream: bytearray, table: bytearray, data: bytes) -> None:
        self.stream, self.table, self.data = stream, table, data
        self.pieces = self._pieces()
        self.styles = self._styles()
        self.fonts = dict(enumerate(self._font_names()))
        self.text = "".join(piece.text_in(stream) for piece in self.pieces)
        self.shows_underlines = bool(marks.ASKS_TO_UNDERLINE.search(self.text))
        self.shown = list(self.text)  # what a person sees in the place of each character
        self.data_offsets: dict[int, int] = {}  # of the form fields, by the place of their character

    def prepare(self) -> PreparedFile:
        # The text holds the body, footnotes, margins, macros, comments, endnotes, text boxes, and margins' text boxes.
        limits = [0, *accumulate(struct.unpack_from("<8I", self.stream, 0x4C))]
        body, notes, margins, _macros, comments, endnotes, boxes, margin_boxes = starmap(slice, pairwise(limits))
        self._apply_properties()
        remarks = self._fill_fields()
        anchors = (found.start() for found in re.finditer("\x05", self.text[body]))
        for anchor, author, comment in zip(
            anchors, self._authors(), "".join(self.shown[comments]).split("\x05")[1:], strict=False
        ):
            self.shown[anchor] = marks.comment(author, _plain(comment))
        stand_ins = self._write_changes(body, notes, endnotes)
        self._mark_russian_letters(stand_ins)
        header, footer = self._margins(self.shown[margins])
        return PreparedFile(
            content=b"",
            remarks=remarks + [FORMATTING_UNREAD] * stand_ins.have_run_out,
            stand_ins=stand_ins.texts,
            header=f"{header}\n\n{_plain(self.shown[margin_boxes])}",
            footer=footer,
            appendix=_plain(self.shown[boxes]),
        )

    def _mark_russian_letters(self, stand_ins: StandIns) -> None:
        """anydoc counts in digits where a list has them. The sign after the number takes the marker (PlfLst, LVL)."""
        offset, length = struct.unpack_from("<II", self.stream, 0x9A + 8 * _LISTS)
        lists = range(offset + 2, offset + length - 27, 28)[: int.from_bytes(self.table[offset : offset + 2], "little")]
        offset += 2 + 28 * len(lists)
        for _level in range(sum(1 if self.table[each + 26] & 1 else 9 for each in lists)):
            kind, *properties = struct.unpack("<4xB19xBB", self.table[offset : offset + 26].ljust(26, b"\0"))
            label = offset + 28 + sum(properties) + 2
            offset = label + 2 * int.from_bytes(self.table[label - 2 : label], "little")
            text = self.table[label:offset].decode("utf-16-le", "replace")
            if kind in RUSSIAN_FORMATS and re.search("[\0-\x08][.)]$", text):
                stand_in = stand_ins.for_text(RUSSIAN_FORMATS[kind] + text[-1], 2) or text[-1]
                self.table[offset - 2 : offset] = stand_in.encode("utf-16-le")

    def _apply_properties(self) -> None:
        paragraphs = list(self._runs(_PARAGRAPH_PAGES))
        paragraph_starts = [start for start, _end, _style in paragraphs]
        runs = [*self._runs(_CHARACTER_PAGES), (0, len(self.stream), slice(0))]  # the last characters may have none
        run_ends = [end for _start, end, _changes in runs]
        for piece in self.pieces:
            offset, piece_end = piece.offset, piece.offset_of(piece.end)
            while offset < piece_end:
                _start, run_end, changes = runs[bisect_right(run_ends, offset)]
                _start, paragraph_end, style = paragraphs[bisect_right(paragraph_starts, offset) - 1]
                end = min(run_end, piece_end, paragraph_end if paragraph_end > offset else piece_end)
                own = dict(_properties_in(self.stream[changes]))
                paragraph_style = self.styles.get(int.from_bytes(self.stream[style], "little"), {})
                inherited = paragraph_style | self.styles.get(own.get(_STYLE, -1), {})
                self._show_run(slice(piece.place_of(offset), piece.place_of(end)), inherited, own)
                if _DOUBLY_STRUCK in own:  # anydoc knows only the single line
                    self.stream[changes] = self.stream[changes].replace(b"\x53\x2a\x01", b"\x37\x08\x01")
                offset = end

    def _show_run(self, run: slice, inherited: Properties, own: Properties) -> None:
        text, properties = self.text[run], inherited | own
        if _DATA_OFFSET in own:
            self.data_offsets[run.start] = own[_DATA_OFFSET]
        if _is_on(own.get(_HIDDEN), _is_on(inherited.get(_HIDDEN), False)) or _is_on(own.get(_DELETED), False):
            self.shown[run] = [each if each < " " else "" for each in text]
            return
        font = properties.get(_FONT, -1)
        if symbol := properties.get(_SYMBOL):  # the text holds a parenthesis in its place
            text, font = text.replace("(", chr(symbol >> 16)), symbol & 0xFFFF
        text = marks.with_symbols(text, self.fonts.get(font, ""))
        half_points = (properties.get(_POSITION, 0) ^ 0x8000) - 0x8000  # it has a sign
        shift = {1: RAISE, 2: LOWER}.get(properties.get(_SHIFT, 0)) or shift_by_position(text, half_points)
        self.shown[run] = [shift + each + END_SHIFT if each >= " " else each for each in text] if shift else text
        if self.shows_underlines and properties.get(_UNDERLINE) and not shift:
            for found in re.finditer("[^\0-\x1f\ud800-\udfff]+", text):
                self.shown[run.start + found.start()] = marks.UNDERLINE[0] + found[0][0]
                self.shown[run.start + found.end() - 1] += marks.UNDERLINE[1]

    def _fill_fields(self) -> list[Phrase]:
        """The value of a check box or a drop-down list takes the place of its field."""
        remarks = []
        for field in _FIELD.finditer(self.text):
            kind = "".join(self.shown[field.start(1) : field.end(1)]).strip().partition(" ")[0]
            offset = self.data_offsets.get(self.text.find("\x01", *field.span()))
            if kind in ("EMBED", "CONTROL"):
                remarks.append(OBJECTS_UNREAD)
            elif kind in ("FORMCHECKBOX", "FORMDROPDOWN") and offset is None:
                remarks.append(FORMATTING_UNREAD)
            elif kind in ("FORMCHECKBOX", "FORMDROPDOWN") and offset is not None:
                self.shown[field.start() : field.end()] = [_form_value(self.data, offset), *[""] * (len(field[0]) - 1)]
        return remarks

    def _write_changes(self, *parts: slice) -> StandIns:
        stand_ins = StandIns(self.text)
        starts = [piece.start for piece in self.pieces]
        for part in parts:
            for place, (stored, shown) in enumerate(zip(self.text[part], self.shown[part], strict=True), part.start):
                if (shown := shown.replace("\t", TAB)) != stored:
                    piece = self.pieces[bisect_right(starts, place) - 1]
                    character = (stand_ins.for_text(shown, piece.width) or stored) if shown else _NOTHING
                    offset = piece.offset_of(place)
                    self.stream[offset : offset + piece.width] = character.encode(piece.encoding, "replace")
        if any(code < 0x100 for code in stand_ins.texts):  # anydoc decodes single bytes by the document's language
            struct.pack_into("<H", self.stream, 6, _ENGLISH)
            self.stream[11] &= ~_FAR_EAST
        return stand_ins

    def _margins(self, text: list[str]) -> tuple[str, str]:
        """After six separators of notes, each section has an even and an odd header, such footers, and a first pair."""
        limits = (each for (each,) in struct.iter_unpack("<I", self._structure(_HEADERS)))
        stories = [_plain(text[start:end]) for start, end in pairwise(limits)][6:-1]
        headers = [story for place, story in enumerate(stories) if place % 6 in (0, 1, 4)]
        footers = [story for place, story in enumerate(stories) if place % 6 in (2, 3, 5)]
        return "\n\n".join(headers), "\n\n".join(footers)

    def _authors(self) -> Iterator[str]:
        """Of each comment (ATRDPre10)."""
        names, offset, listed = [], 0, self._structure(_AUTHORS)
        while offset < len(listed):
            name, offset = _string_at(listed, offset)
            names.append(name)
        comments = self._structure(_COMMENTS)
        count = max(len(comments) - 4, 0) // 34
        for (author,) in struct.iter_unpack("<20xH8x", comments[4 * (count + 1) :]):
            yield names[author] if author < len(names) else ""

    def _structure(self, place: int) -> bytes:
        offset, length = struct.unpack_from("<II", self.stream, 0x9A + 8 * place)
        return bytes(self.table[offset : offset + length])

    def _pieces(self) -> list[_Piece]:
        """Where the stream holds each stretch of the text (Clx)."""
        table = self._structure(_PIECES)
        while table[0] == 1:
            table = table[3 + int.from_bytes(table[1:3], "little") :]
        count = (len(table) - 9) // 12
        places = struct.unpack_from(f"<{count + 1}I", table, 5)
        offsets = (struct.unpack_from("<2xI", table, 9 + 4 * count + 8 * each)[0] for each in range(count))
        return [
            _Piece(start, end, (offset - 2**30) // 2, 1) if offset & 2**30 else _Piece(start, end, offset, 2)
            for (start, end), offset in zip(pairwise(places), offsets, strict=True)
        ]

    def _font_names(self) -> Iterator[str]:
        fonts = self._structure(_FONTS)[4:]
        while fonts:
            yield fonts[40 : fonts[0] + 1].decode("utf-16-le", "replace").partition("\0")[0]
            fonts = fonts[fonts[0] + 1 :]

    def _runs(self, kind: int) -> Iterator[tuple[int, int, slice]]:
        """The offsets between which properties of characters or paragraphs hold, and where those are (FKP)."""
        pages = self._structure(kind)
        for (number,) in struct.iter_unpack("<I", pages[len(pages) // 2 + 2 :]):
            page = (number & 0x3FFFFF) * _PAGE_BYTES
            count = self.stream[page + _PAGE_BYTES - 1]
            for place, (start, end) in enumerate(pairwise(struct.unpack_from(f"<{count + 1}I", self.stream, page))):
                at = page + 2 * self.stream[page + 4 * (count + 1) + place * (1 if kind == _CHARACTER_PAGES else 13)]
                if at == page:
                    yield start, end, slice(0)
                elif kind == _CHARACTER_PAGES:
                    yield start, end, slice(at + 1, at + 1 + self.stream[at])
                else:  # only the paragraph's style is needed, which comes first
                    at += 1 if self.stream[at] else 2
                    yield start, end, slice(at, at + 2)

    def _styles(self) -> dict[int, Properties]:
        """The properties of characters in each style, with those that it inherits (STSH)."""
        sheet = self._structure(_STYLES)
        head_bytes, count, base_bytes = struct.unpack_from("<3H", sheet)
        own, parents = {}, {}
        for number, style in zip(range(count), _counted(sheet[2 + head_bytes :]), strict=False):
            if style and (kind := style[2] & 0xF) in (1, 2):  # of paragraphs, or of characters
                parents[number] = int.from_bytes(style[2:4], "little") >> 4
                name_chars = int.from_bytes(style[base_bytes : base_bytes + 2], "little")
                parts = [*_counted(style[base_bytes + 4 + 2 * name_chars :]), b"", b""]
                own[number] = dict(_properties_in(parts[1 if kind == 1 else 0]))
        resolved = {}
        for number in own:
            line = [number]
            while (parent := parents[line[0]]) in own and parent not in line:
                line.insert(0, parent)
            resolved[number] = {code: value for each in line for code, value in own[each].items()}
        return resolved


def _counted(data: bytes) -> Iterator[bytes]:
    """Items that each begin with their length, at even offsets."""
    offset = 0
    while offset + 2 <= len(data):
        length = int.from_bytes(data[offset : offset + 2], "little")
        yield data[offset + 2 : offset + 2 + length]
        offset += 2 + length + length % 2


def _properties_in(data: bytes | bytearray) -> Iterator[tuple[int, int]]:
    offset = 0
    while offset + 3 <= len(data):
        code = int.from_bytes(data[offset : offset + 2], "little")
        length = (1, 1, 2, 4, 2, 2, data[offset + 2] + 1, 3)[code >> 13]
        yield code, int.from_bytes(data[offset + 2 : offset + 2 + length], "little")
        offset += 2 + length


def _is_on(toggle: int | None, inherited: bool) -> bool:
    return {0: False, 1: True, 0x81: not inherited}.get(-1 if toggle is None else toggle, inherited)


def _form_value(data: bytes, offset: int) -> str:
    """Of a check box or a drop-down list (FFData)."""
    offset += 68 + 4  # a header and a version
    bits = int.from_bytes(data[offset : offset + 2], "little")
    _name, offset = _string_at(data, offset + 6)
    default = int.from_bytes(data[offset + 2 : offset + 4], "little")
    chosen = default if (result := bits >> 2 & 31) == 25 else result
    if bits & 3 == 1:
        return marks.tick(chosen == 1)
    offset += 4
    for _unused in ("format", "help", "status", "entry macro", "exit macro"):
        offset = _string_at(data, offset)[1] + 2
    entry, offset = "", offset + 6
    for _entry in range(min(chosen + 1, int.from_bytes(data[offset - 4 : offset - 2], "little"))):
        entry, offset = _string_at(data, offset)
    return entry


def _string_at(data: bytes, offset: int) -> tuple[str, int]:
    end = offset + 2 + 2 * int.from_bytes(data[offset : offset + 2], "little")
    return data[offset + 2 : end].decode("utf-16-le", "replace"), end


def _plain(characters: list[str] | str) -> str:
    text, count = "".join(characters), 1
    while count:  # inner fields first
        text, count = _FIELD.subn(lambda field: PAGE_NUMBER if is_page_field(field[1]) else field[2] or "", text)
    text = text.translate({0x07: " ", 0x09: " ", 0x0B: "\n", 0x0D: "\n\n", 0x1E: "-"})
    return re.sub("[\0-\t\x0b-\x1f]", "", text).encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip()
