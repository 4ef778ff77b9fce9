"""Reads a PPT file of PowerPoint 97 to 2003. anydoc would give its text with no slides, tables or comments."""

import io
import re
import struct
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import olefile

from graphs.documents import marks
from graphs.documents.contents import Contents, Pages, Unreadable, page_list
from graphs.documents.grids import Span
from graphs.documents.layouts import table_as_markdown
from graphs.documents.office.reading_order import Frame, in_reading_order
from graphs.documents.office.slide_records import NUMBERINGS, TEXT_HEADER, Record, Text
from graphs.documents.prepared import LOGO_REPEATS, OBJECTS_UNREAD, SMALL_PICTURE_CM2, hidden_slides_remark
from graphs.engine.phrases import _

_ENCRYPTED = 0xF3D1C4DF
_SLIDE, _SLIDE_ATOM, _PLACEHOLDER_NAME = 1006, 1007, 4015
_NOTES_ATOM, _SLIDE_PERSIST, _SLIDE_SHOW_INFO, _OBJECT_REFERENCE, _TEXT_REFERENCE = 1009, 1011, 1017, 3009, 3998
_HYPERLINK, _FOOTERS, _SLIDE_LIST, _COMMENT = 4055, 4057, 4080, 12000
_GROUP, _SHAPE, _OPTIONS, _TEXT_BOX, _CHILD_ANCHOR, _ANCHOR = 0xF003, 0xF004, 0xF00B, 0xF00D, 0xF00F, 0xF010
_MORE_OPTIONS = 0xF122
_WORD_ART_OPTION, _PICTURE_OPTION, _TABLE_OPTION, _VISIBILITY_OPTION = 0xC0, 0x104, 0x39F, 0x3BF
_HIDDEN_SLIDE, _HIDDEN_SHAPE, _HAS_FOOTER, _HAS_DATA = 0x4, 0x20002, 0x20, 0x8000
_SLIDES, _NOTES, _SLIDES_FOOTERS = 0, 2, 3  # instances
_UNITS_PER_CM = 576 / 2.54
_LOST = Record(0, 0, memoryview(b""), is_container=False)  # stands for one that is not where the file says


class _Page(NamedTuple):
    """A slide, or its notes."""

    record: Record
    placeholders: list[list[Record]]  # their texts, which may be kept apart from the page


def read_slides_binary(content: bytes, read_as: str) -> Contents:
    with olefile.OleFileIO(io.BytesIO(content)) as container:
        token, last_edit = struct.unpack_from("<12xII", container.openstream("Current User").read())
        stream = Record(0, 0, memoryview(container.openstream("PowerPoint Document").read()), is_container=True)
    if token == _ENCRYPTED:
        raise Unreadable("encrypted")
    deck = _Deck(stream, last_edit)
    notes = {atom.number(): page for page in deck.pages(_NOTES).values() for atom in page.record.children(_NOTES_ATOM)}
    lost_notes = {notes_id for notes_id, page in deck.pages(_NOTES).items() if page.record is _LOST}
    pages: Pages = []
    hidden, damaged = [], []
    for number, (slide_id, slide) in enumerate(deck.pages(_SLIDES).items(), 1):
        try:
            notes_ids = {atom.number(16) for atom in slide.record.children(_SLIDE_ATOM)}
            if slide.record.kind != _SLIDE or notes_ids & lost_notes:
                damaged.append(number)
            elif any(each.number(10, 1) & _HIDDEN_SLIDE for each in slide.record.children(_SLIDE_SHOW_INFO)):
                hidden.append(number)
            elif text := "\n\n".join(filter(None, deck.blocks(slide, notes.get(slide_id)))):
                pages.append((number, text))
        except (struct.error, ValueError, RecursionError):
            damaged.append(number)
    remarks = [*hidden_slides_remark(hidden), *[OBJECTS_UNREAD] * deck.has_objects]
    if damaged:
        remarks.append(_("Pages that are damaged, and were not read: %(pages)s.", pages=page_list(damaged)))
    if unread := sum(count < LOGO_REPEATS for count in deck.pictures.values()):
        remarks.append(_("Pictures that were not read: %(count)s.", count=unread))
    return Contents(pages, read_as, remarks)


class _Deck:
    def __init__(self, stream: Record, last_edit: int) -> None:
        self.objects = _persisted_objects(stream, last_edit)
        self.document = self.objects[stream.at(last_edit).number(16)]
        links = self.document.descendants(_HYPERLINK)
        self.links = {each.at(0).number(): each.string(1) for each in links if ":" in each.string(1)}
        self.footers: set[str] = set()
        self.pictures: Counter[int] = Counter()
        self.has_objects = False

    def pages(self, instance: int) -> dict[int, _Page]:
        """By their ids."""
        pages: dict[int, _Page] = {}
        texts: list[list[Record]] = []
        for listing in self.document.children(_SLIDE_LIST):
            for record in listing.children() if listing.instance == instance else ():
                if record.kind == _SLIDE_PERSIST:
                    texts = []
                    pages[record.number(12)] = _Page(self.objects.get(record.number(), _LOST), texts)
                elif record.kind == TEXT_HEADER:
                    texts.append([record])
                elif texts:
                    texts[-1].append(record)
        for name, numberings in pairwise(self.document.descendants(_PLACEHOLDER_NAME, NUMBERINGS)):
            page = pages.get(name.number()) if name.kind == _PLACEHOLDER_NAME else None
            if page and name.instance < len(page.placeholders):
                page.placeholders[name.instance].append(numberings)
        return pages

    def blocks(self, slide: _Page, notes: _Page | None) -> Iterator[str]:
        for group in slide.record.descendants(_GROUP):
            yield self._group(group, slide)
        own = [each for each in self.document.children(_FOOTERS) if each.instance == _SLIDES_FOOTERS]
        for footers in [*slide.record.children(_FOOTERS), *own][:1]:
            if footers.at(0).number(2, 2) & _HAS_FOOTER and footers.string(2) not in self.footers:
                self.footers.add(footers.string(2))
                yield footers.string(2)
        for comment in slide.record.descendants(_COMMENT):
            yield marks.comment(comment.string(0), comment.string(1)).strip()
        if notes:
            texts = (self._text(shape, notes).lines() for shape in notes.record.descendants(_SHAPE))
            yield "\n".join(f"> {line}" for text in texts for line in text.splitlines())

    def _group(self, group: Record, page: _Page) -> str:
        frame, *members = group.children(_GROUP, _SHAPE)
        if _options(frame).get(_TABLE_OPTION, 0) & 1:
            return self._table(members, page)
        titles, texts, boxes, blanks = [], {}, {}, []
        for place, member in enumerate(members):
            shape = member.at(0) if member.kind == _GROUP else member
            if _options(shape).get(_VISIBILITY_OPTION, 0) & _HIDDEN_SHAPE == _HIDDEN_SHAPE:
                continue
            self._note_unread(shape)
            text = self._text(shape, page)
            markdown = self._group(member, page) if member.kind == _GROUP else text.markdown() or _word_art(shape)
            if not markdown:
                blanks.append(_box(shape))
            elif text.is_title:
                titles.append(markdown)
            else:
                texts[place], boxes[place] = markdown, _box(shape)
                boxes[place].paragraphs = len(re.findall(".+", markdown))
        return "\n\n".join([*titles, *map(texts.__getitem__, in_reading_order(boxes, blanks))])

    def _table(self, shapes: list[Record], page: _Page) -> str:
        """It is a group of a box for each cell, and of lines."""
        cells = [(box, shape) for shape in shapes if (box := _box(shape)).width > 0 and box.height > 0]
        tops, lefts = sorted({box.top for box, _shape in cells}), sorted({box.left for box, _shape in cells})
        rows, spans = [[""] * len(lefts) for _top in tops], []
        for box, shape in cells:
            row, column = tops.index(box.top), lefts.index(box.left)
            rows[row][column] += self._text(shape, page).lines()
            # An edge may be rounded into the next cell.
            bottom, right = bisect_left(tops, box.bottom - 2), bisect_left(lefts, box.right - 2)
            if (bottom - row) * (right - column) > 1:
                spans.append(Span(row, column, bottom - row, right - column))
        return table_as_markdown(rows, spans, None, is_layout=False)

    def _text(self, shape: Record, page: _Page) -> Text:
        records = [record for box in shape.children(_TEXT_BOX) for record in box.children()]
        reference = next((each.number() for each in records if each.kind == _TEXT_REFERENCE), None)
        if reference is not None and reference < len(page.placeholders):
            records = page.placeholders[reference]
        return Text([*records, *shape.descendants(NUMBERINGS)], self.links)

    def _note_unread(self, shape: Record) -> None:
        box, picture = _box(shape), _options(shape).get(_PICTURE_OPTION)
        if any(shape.descendants(_OBJECT_REFERENCE)):
            self.has_objects = True
        elif picture and box.width * box.height >= SMALL_PICTURE_CM2 * _UNITS_PER_CM**2:
            self.pictures[picture] += 1


def _persisted_objects(stream: Record, offset: int) -> dict[int, Record]:
    """The newest saved form of each slide and the like, by its id (UserEditAtom, PersistDirectoryAtom)."""
    objects: dict[int, Record] = {}
    while offset:
        edit = stream.at(offset)
        directory = stream.at(edit.number(12))
        numbers = map(directory.number, range(0, len(directory.data), 4))
        for entry in numbers:
            for object_id in range(first := entry & 0xFFFFF, first + (entry >> 20)):
                start = next(numbers)
                objects.setdefault(object_id, stream.at(start) if start + 8 <= len(stream.data) else _LOST)
        offset = previous if (previous := edit.number(8)) < offset else 0
    return objects


def _options(shape: Record) -> dict[int, int]:
    return {code & 0x3FFF: value for table in shape.children(_OPTIONS, _MORE_OPTIONS) for code, value in _listed(table)}


def _listed(options: Record) -> Iterator[tuple[int, int]]:
    return struct.iter_unpack("<HI", options.data[: 6 * options.instance])


def _word_art(shape: Record) -> str:
    """Its text is among the data that follow the options, in their order."""
    for options in shape.children(_OPTIONS):
        offset = 6 * options.instance
        for code, length in _listed(options):
            if code & _HAS_DATA and code & 0x3FFF == _WORD_ART_OPTION:
                return str(options.data[offset : offset + length], "utf-16-le", "replace").strip("\0")
            offset += length if code & _HAS_DATA else 0
    return ""


def _box(shape: Record) -> Frame:
    for anchor in shape.children(_ANCHOR, _CHILD_ANCHOR):
        first, second, right, bottom = struct.unpack_from("<4h" if len(anchor.data) < 16 else "<4i", anchor.data)
        return Frame(second, first, right, bottom) if anchor.kind == _ANCHOR else Frame(first, second, right, bottom)
    return Frame(0, 0, 0, 0)
