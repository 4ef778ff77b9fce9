"""What a page draws beside its text: lines, pictures, tick boxes, and whatever may hide a word."""

import ctypes
import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from graphs.documents import marks
from graphs.documents.layout.geometry import Box, Text, bounds_of
from graphs.documents.pdf.frame import Frame
from graphs.documents.pdf.words import Words

RULE_WIDTH = 3  # at most
TICK_BOX_SIDES = (6, 18)
PANEL_WIDTH, MOST_PANELS = 80, 10
FORM_DEPTH = 12
MOST_SEGMENTS = 4_000  # a path with more is a drawing
CONTRAST = 12  # of 255. A word that leaves less cannot be seen

_WHITE, _BLACK = 245, 40


class Drawing:
    def __init__(self, frame: Frame, words: Words, bars: list[Box]) -> None:
        """`bars` are the shapes that annotations lay over the page."""
        self._frame, self._words = frame, words
        self.rules: list[Box] = []
        self.pictures: list[Box] = []
        self.panels: list[Box] = []  # tall coloured areas
        self.curved_paths = 0  # many of them, with no text, are letters that were saved as outlines
        self._squares: list[Box] = []
        self._white: set[int | None] = set()  # text objects, by their addresses
        self._undrawn: set[int | None] = set()
        self._covers: list[tuple[Box, float]] = []  # each may hide the text objects before that place in their order
        self._order: dict[int | None, int] = {}  # of text objects, by their addresses
        self._colour = [ctypes.c_uint() for _part in "rgba"]
        page = frame.page.raw
        objects = (pdfium.FPDFPage_GetObject(page, index) for index in range(pdfium.FPDFPage_CountObjects(page)))
        self._walk(objects, PdfMatrix(), 0)
        self._covers += [(box, math.inf) for box in bars]

    def visible_words(self) -> list[Text]:
        """Without what a person cannot see: white on white, or under a black bar. Text laid over a scan is kept."""
        if not (self._white or self._undrawn or self._covers):
            return list(self._words.each)
        return [word for word in self._words.each if not self._is_hidden(word)]

    def is_text_layer(self, word: Text) -> bool:
        """Whether it is the work of a scanner's own text recognition, which lays unseen words over the picture."""
        return bool(self._undrawn) and self._object_of(word) in self._undrawn

    def ticks(self, words: list[Text]) -> list[Text]:
        """Small squares on a line of text, as a browser prints them: near a word, or in a column of their like."""
        ticks: list[Text] = []
        for box in sorted(self._squares, key=lambda box: -box.width):
            beside = [word for word in words if abs(word.y - box.y) < box.height * 0.7]
            if not beside or any(word.overlap(box) > 1 for word in beside) or any(tick.holds(box) for tick in ticks):
                continue
            word = max(beside, key=box.overlap)
            has_twin = any(box.overlap(other) > 0 and not box.touches(other) for other in self._squares)
            if (has_twin or word.overlap(box) > -box.width * 12) and (sign := self._sign_in(box)):
                ticks.append(Text(box.left, word.top, box.right, word.bottom, sign, word.size))
        return ticks

    def _sign_in(self, box: Box) -> str:
        """Empty for a square that is filled evenly, which is a bullet or a legend."""
        inset = box.width * 0.23
        darkest, lightest = self._frame.shades_in(
            Box(box.left + inset, box.top + inset, box.right - inset, box.bottom - inset)
        )
        is_ticked = lightest - darkest > 60
        is_empty = darkest > _WHITE - 10 and self._frame.shades_in(box)[0] < 220
        return marks.tick(is_ticked) if is_ticked or is_empty else ""

    def _object_of(self, word: Text) -> int | None:
        return _address(pdfium.FPDFText_GetTextObject(self._frame.text, word.order))

    def _is_hidden(self, word: Text) -> bool:
        x, y = word.x, word.y
        covers = [at for box, at in self._covers if box.top <= y <= box.bottom and box.left <= x <= box.right]
        drawn = self._object_of(word) if covers or self._white or self._undrawn else None
        is_covered = bool(covers) and max(covers) > self._order.get(drawn, 0)
        if not (is_covered or drawn in self._white or drawn in self._undrawn):
            return False
        if drawn in self._undrawn and not is_covered:
            return not any(picture.holds(word) for picture in self.pictures)
        across, down = word.width * 0.1, word.height * 0.15
        darkest, lightest = self._frame.shades_in(
            Box(word.left + across, word.top + down, word.right - across, word.bottom - down)
        )
        return lightest - darkest < CONTRAST

    def _walk(self, objects: Iterator[Any], outer: PdfMatrix, depth: int) -> None:
        for each in objects:
            kind = pdfium.FPDFPageObj_GetType(each)
            if kind == pdfium.FPDF_PAGEOBJ_TEXT:
                self._order[_address(each)] = len(self._order)
                if pdfium.FPDFTextObj_GetTextRenderMode(each) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE:
                    self._undrawn.add(_address(each))
                elif self._shade(each) > _WHITE:
                    self._white.add(_address(each))
            elif kind == pdfium.FPDF_PAGEOBJ_PATH:
                self._add_path(each, outer)
            elif kind == pdfium.FPDF_PAGEOBJ_IMAGE:
                box = self._bounds(each, outer)
                (self.rules if min(box.width, box.height) < RULE_WIDTH else self.pictures).append(box)
            elif kind == pdfium.FPDF_PAGEOBJ_FORM and depth < FORM_DEPTH:
                inner = [pdfium.FPDFFormObj_GetObject(each, at) for at in range(pdfium.FPDFFormObj_CountObjects(each))]
                self._walk(iter(inner), _matrix_of(each).multiply(outer), depth + 1)

    def _add_path(self, path: Any, outer: PdfMatrix) -> None:
        fill, stroke = ctypes.c_int(), ctypes.c_int()
        pdfium.FPDFPath_GetDrawMode(path, fill, stroke)
        box, count = self._bounds(path, outer), pdfium.FPDFPath_CountSegments(path)
        shade = self._shade(path) if fill.value else 255
        is_stroked = stroke.value and self._shade(path, pdfium.FPDFPageObj_GetStrokeColor) <= _WHITE
        if min(box.width, box.height) < RULE_WIDTH:
            if is_stroked or shade <= _WHITE:
                self.rules.append(box)
            return
        if fill.value and not _BLACK < shade <= _WHITE:  # black also hides the black text that is drawn on it later
            self._covers.append((box, len(self._order) if shade > _WHITE else math.inf))
        if shade <= _WHITE and box.height > box.width > PANEL_WIDTH and len(self.panels) < MOST_PANELS:
            self.panels.append(box)
        if TICK_BOX_SIDES[0] < box.width < TICK_BOX_SIDES[1] and abs(box.width - box.height) < 1:
            self._squares.append(box)
        elif count < MOST_SEGMENTS and (is_stroked or (shade <= _WHITE and count > 5)):
            self._add_rules(path, count, _matrix_of(path).multiply(outer), bool(is_stroked))

    def _add_rules(self, path: Any, count: int, matrix: PdfMatrix, is_stroked: bool) -> None:
        """The straight strokes of a path, or those of its filled parts that are as thin as a line."""
        x, y = ctypes.c_float(), ctypes.c_float()
        figures: list[list[tuple[Box, bool]]] = []  # each point, and whether a straight line leads to it
        for index in range(count):
            segment = pdfium.FPDFPath_GetPathSegment(path, index)
            pdfium.FPDFPathSegment_GetPoint(segment, x, y)
            kind, point = pdfium.FPDFPathSegment_GetType(segment), self._frame.point(*matrix.on_point(x.value, y.value))
            if kind == pdfium.FPDF_SEGMENT_MOVETO or not figures:
                figures.append([])
            figures[-1].append((Box(*point, *point), kind == pdfium.FPDF_SEGMENT_LINETO))
        self.curved_paths += not is_stroked and any(not straight for each in figures for _point, straight in each[1:])
        for figure in figures:
            if is_stroked:
                boxes = [Box(*bounds_of([a, b])) for (a, _), (b, is_straight) in pairwise(figure) if is_straight]
            else:
                boxes = [Box(*bounds_of(point for point, _is_straight in figure))] * (len(figure) <= 5)
            self.rules += [box for box in boxes if min(box.width, box.height) < (1 if is_stroked else RULE_WIDTH)]

    def _bounds(self, each: Any, outer: PdfMatrix) -> Box:
        sides = [ctypes.c_float() for _side in range(4)]
        pdfium.FPDFPageObj_GetBounds(each, *sides)
        return self._frame.box(*outer.on_rect(*(side.value for side in sides)))

    def _shade(self, each: Any, colour_of: Any = pdfium.FPDFPageObj_GetFillColor) -> int:
        """Of its darkest channel, from 0 to 255. What is transparent counts as white."""
        if not colour_of(each, *self._colour):
            return 128
        red, green, blue, alpha = self._colour
        return min(red.value, green.value, blue.value) if alpha.value else 255


def _matrix_of(each: Any) -> PdfMatrix:
    pdfium.FPDFPageObj_GetMatrix(each, matrix := pdfium.FS_MATRIX())
    return PdfMatrix.from_raw(matrix)


def _address(each: Any) -> int | None:
    return ctypes.addressof(each.contents) if each else None
