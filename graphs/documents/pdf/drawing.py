"""What a page draws beside its text: lines, pictures and other shapes."""

import ctypes
import math

import pypdfium2.raw as pdfium

from graphs.documents.layout.geometry import Box, Text, bounds_of
from graphs.documents.layout.plots import Outline
from graphs.documents.pdf.frame import Frame
from graphs.documents.pdf.objects import BLACK, WHITE, PageObject, point_of
from graphs.documents.pdf.squares import Squares, is_small_square

RULE_WIDTH = 3  # at most
PANEL_SIDES, MOST_PANELS = (80, 40), 20
MOST_GROUNDS = 200  # a page with more dark areas is a drawing
MOST_SEGMENTS = 4_000  # a path with more is a drawing
MOST_CORNERS = 20  # of a bar, whose ends may be rounded
PALE = 225  # a shade that is lighter lies behind text


class Drawing:
    def __init__(self, frame: Frame, objects: list[PageObject]) -> None:
        self._frame = frame
        self.rules: list[Box] = []
        self._white_rules: list[Box] = []  # which show only on a dark ground
        self._dashed: list[Box] = []  # lines that run down the page
        self._dark_areas: list[Box] = []
        self.pictures: list[Box] = []
        self._tall_areas: list[Box] = []  # that are coloured or outlined
        self.fills: list[Box] = []  # coloured rectangles
        self.outlines: list[Outline] = []
        self.covers: list[tuple[Box, float]] = []  # each may hide the objects before that place in their order
        self.curved_paths = 0  # many of them, with no text, are letters that were saved as outlines
        self.squares = Squares(frame)
        for place, each in enumerate(objects):
            if each.kind == pdfium.FPDF_PAGEOBJ_PATH:
                self._add_path(each, place)
            elif each.kind == pdfium.FPDF_PAGEOBJ_IMAGE:
                self._add_picture(each.bounds(frame), place)

    def panels(self) -> list[Box]:
        """The coloured areas that leave room beside them. A table's cell has another of its height at its side."""
        wide = [box for box in self._tall_areas if PANEL_SIDES[0] < box.width < self._frame.whole.width * 0.7]
        return [box for box in wide[:MOST_PANELS] if not any(_adjoins(box, other) for other in self._tall_areas)]

    def strokes(self) -> list[Box]:
        """The lines that can be seen."""
        grounds = self._dark_areas[:MOST_GROUNDS]
        return self.rules + [rule for rule in self._white_rules if any(ground.holds(rule) for ground in grounds)]

    def slip(self, words: list[Text]) -> Box | None:
        """What is to be torn off, at the right of the one dashed line that runs down past all the text."""
        if len(self._dashed) != 1 or not words:
            return None
        line, whole = self._dashed[0], self._frame.whole
        is_clear = all(line.top < word.y < line.bottom and line.overlap(word) < 0 for word in words)
        return Box(line.x, whole.top, whole.right, whole.bottom) if is_clear else None

    def _add_picture(self, box: Box, place: int) -> None:
        if min(box.width, box.height) < RULE_WIDTH:
            self.rules.append(box)
        else:
            self.pictures.append(box)
            self.covers.append((box, place))

    def _add_path(self, path: PageObject, place: int) -> None:
        fill, stroke = ctypes.c_int(), ctypes.c_int()
        pdfium.FPDFPath_GetDrawMode(path.raw, fill, stroke)
        box, count = path.bounds(self._frame), pdfium.FPDFPath_CountSegments(path.raw)
        shade = path.shade() if fill.value else 255
        is_stroked = bool(stroke.value) and path.shade(pdfium.FPDFPageObj_GetStrokeColor) <= WHITE
        if min(box.width, box.height) < RULE_WIDTH:
            (self.rules if is_stroked or shade <= WHITE else self._white_rules).append(box)
            if is_stroked and box.height > PANEL_SIDES[1] and pdfium.FPDFPageObj_GetDashCount(path.raw) > 0:
                self._dashed.append(box)
            return
        if (is_stroked or shade <= WHITE) and box.height > PANEL_SIDES[1]:
            self._tall_areas.append(box)
        outlines = []
        if is_small_square(box):
            self.squares.each.append(box)
        elif count < MOST_SEGMENTS and (is_stroked or (shade <= WHITE and count > 5)):
            outlines = self._outlines_of(path, count)
            self._add_rules(outlines, is_stroked)
            self.outlines += outlines
        if fill.value:  # black also hides the black text that is drawn on it later
            boxes = [Box(*bounds_of(outline.points)) for outline in outlines] or [box]
            self.covers += [(each, math.inf if shade <= BLACK else place) for each in boxes]
            self._dark_areas += boxes * (shade < PALE)
            if shade < PALE and all(len(outline.points) <= MOST_CORNERS for outline in outlines):
                self.fills += boxes

    def _outlines_of(self, path: PageObject, count: int) -> list[Outline]:
        outlines: list[Outline] = []
        matrix = path.matrix()
        for index in range(count):
            segment = pdfium.FPDFPath_GetPathSegment(path.raw, index)
            if (kind := pdfium.FPDFPathSegment_GetType(segment)) == pdfium.FPDF_SEGMENT_MOVETO or not outlines:
                outlines.append(Outline([], []))
            else:
                outlines[-1].is_straight.append(kind == pdfium.FPDF_SEGMENT_LINETO)
            outlines[-1].points.append(point_of(segment, matrix, self._frame))
        return outlines

    def _add_rules(self, outlines: list[Outline], is_stroked: bool) -> None:
        """The straight strokes of a path, or those of its filled parts that are as thin as a line."""
        self.curved_paths += not is_stroked and not all(all(outline.is_straight) for outline in outlines)
        for outline in outlines:
            if is_stroked:
                boxes = [Box(*bounds_of(edge)) for edge in outline.edges]
            else:
                boxes = [Box(*bounds_of(outline.points))] * (len(outline.points) <= 5)
            self.rules += [box for box in boxes if min(box.width, box.height) < (1 if is_stroked else RULE_WIDTH)]


def _adjoins(box: Box, other: Box) -> bool:
    return abs(box.top - other.top) + abs(box.bottom - other.bottom) < 2 and abs(box.overlap(other)) < RULE_WIDTH
