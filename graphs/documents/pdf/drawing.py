"""What a page draws beside its text: lines, pictures, tick boxes and other shapes."""

import ctypes
import math
from itertools import pairwise

import pypdfium2.raw as pdfium

from graphs.documents import marks
from graphs.documents.layout.geometry import Box, Text, bounds_of, lines_of
from graphs.documents.layout.plots import Outline
from graphs.documents.pdf.frame import Frame
from graphs.documents.pdf.objects import BLACK, WHITE, PageObject, point_of

RULE_WIDTH = 3  # at most
TICK_BOX_SIDES = (6, 18)
TYPED_TICKS = {*"XxХх×Vv✓✔✗✘"}
MOST_SCORES = 3  # in one row of squares, each under a heading of its own
PANEL_SIDES, MOST_PANELS = (80, 40), 20
MOST_SEGMENTS = 4_000  # a path with more is a drawing
MOST_CORNERS = 20  # of a bar, whose ends may be rounded
PALE = 225  # a shade that is lighter lies behind text


class Drawing:
    def __init__(self, frame: Frame, objects: list[PageObject]) -> None:
        self._frame = frame
        self.rules: list[Box] = []
        self.pictures: list[Box] = []
        self._tall_areas: list[Box] = []  # that are coloured or outlined
        self.fills: list[Box] = []  # coloured rectangles
        self.outlines: list[Outline] = []
        self.covers: list[tuple[Box, float]] = []  # each may hide the objects before that place in their order
        self.curved_paths = 0  # many of them, with no text, are letters that were saved as outlines
        self._squares: list[Box] = []
        for place, each in enumerate(objects):
            if each.kind == pdfium.FPDF_PAGEOBJ_PATH:
                self._add_path(each, place)
            elif each.kind == pdfium.FPDF_PAGEOBJ_IMAGE:
                self._add_picture(each.bounds(frame), place)

    def panels(self) -> list[Box]:
        """The coloured areas that leave room beside them. A table's cell has another of its height at its side."""
        wide = [box for box in self._tall_areas if PANEL_SIDES[0] < box.width < self._frame.whole.width * 0.7]
        return [box for box in wide[:MOST_PANELS] if not any(_adjoins(box, other) for other in self._tall_areas)]

    def mark_typed_ticks(self, words: list[Text]) -> None:
        """A letter in a small square is its tick."""
        for word in (word for word in words if word.text in TYPED_TICKS) if self._squares else ():
            if box := next((box for box in self._squares if box.holds(word)), None):
                word.text, word.left, word.right = marks.tick(True), box.left, box.right

    def with_boxed_characters_joined(self, words: list[Text]) -> list[Text]:
        """A form may have a small square for each digit of a number, and points between those of a date."""
        single = [word for word in words if len(word.text) == 1] if len(self._squares) > 1 else []
        runs: list[list[Text]] = []
        for line in lines_of(
            word for word in single if word.text in ".-/" or any(box.holds(word) for box in self._squares)
        ):
            runs.append(line[:1])
            for before, word in pairwise(line):
                if word.left - before.right > TICK_BOX_SIDES[1] * 0.8 or word.order != (before.order or 0) + 1:
                    runs.append([])
                runs[-1].append(word)
        gone: set[Text] = set()
        for run in [run for run in runs if _is_one_word(run, single)]:
            run[0].text, run[0].right = "".join(word.text for word in run), run[-1].right
            gone.update(run[1:])
            self._forget_squares_from(run[0])
        return [word for word in words if word not in gone]

    def _forget_squares_from(self, word: Text) -> None:
        """Those that are left empty after it are no tick boxes."""
        edge = word.left
        for box in sorted((box for box in self._squares if box.top < word.y < box.bottom), key=lambda box: box.left):
            if box.left - RULE_WIDTH < max(edge, word.right) and box.right > word.left:
                edge = box.right
                self._squares.remove(box)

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
        darkest, lightest = self._frame.shades_in(_inside(box, 0.23))
        is_clear = self._frame.shades_in(_inside(box, 0.33))[0] > WHITE - 10  # a round button's rim is in its corners
        is_ticked = lightest - darkest > 60 and not is_clear
        is_empty = is_clear and self._frame.shades_in(box)[0] < 220
        return marks.tick(is_ticked) if is_ticked or is_empty else ""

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
            if is_stroked or shade <= WHITE:
                self.rules.append(box)
            return
        if (is_stroked or shade <= WHITE) and box.height > PANEL_SIDES[1]:
            self._tall_areas.append(box)
        outlines = []
        if TICK_BOX_SIDES[0] < box.width < TICK_BOX_SIDES[1] and abs(box.width - box.height) < 1.6:
            self._squares.append(box)
        elif count < MOST_SEGMENTS and (is_stroked or (shade <= WHITE and count > 5)):
            outlines = self._outlines_of(path, count)
            self._add_rules(outlines, is_stroked)
            self.outlines += outlines
        if fill.value:  # black also hides the black text that is drawn on it later
            boxes = [Box(*bounds_of(outline.points)) for outline in outlines] or [box]
            self.covers += [(each, math.inf if shade <= BLACK else place) for each in boxes]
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


def _inside(square: Box, share: float) -> Box:
    inset = square.width * share
    return Box(square.left + inset, square.top + inset, square.right - inset, square.bottom - inset)


def _adjoins(box: Box, other: Box) -> bool:
    return abs(box.top - other.top) + abs(box.bottom - other.bottom) < 2 and abs(box.overlap(other)) < RULE_WIDTH


def _is_one_word(run: list[Text], others: list[Text]) -> bool:
    """Not so a row of ticks, or a few scores that each stand under another or under a letter."""
    above = [other for other in others if 0 < run[0].y - other.y < other.size * 3]
    are_scores = len(run) <= MOST_SCORES and all(any(other.overlap(word) > 0 for other in above) for word in run)
    return not are_scores and any(word.text.isalnum() and word.text not in TYPED_TICKS for word in run)
