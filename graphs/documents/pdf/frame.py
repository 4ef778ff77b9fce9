"""A page turned so that most of its text is upright, and measured from its top left corner."""

import ctypes
import math
from collections import Counter
from functools import cached_property

import pypdfium2
import pypdfium2.raw as pdfium
from PIL import Image, ImageDraw, ImageFilter

from graphs.documents.layout.geometry import Box, Text

SAMPLED_CHARS = 30
GLANCE_SCALE = 1.5  # pixels to a point
EDGE = 100  # of 255
MOST_PIXELS = 25_000_000

Sides = tuple[float, float, float, float]  # left, top, right and bottom


class Frame:
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self.page = page
        self.load_text()
        if (turn := self._usual_turn()) != page.get_rotation():
            page.set_rotation(turn)
            self.load_text()  # PDFium finds spaces and lines by the page's rotation
        self.turn = turn
        self._left, self._bottom, self._right, self._top = page.get_bbox()
        self.whole = self.box(self._left, self._bottom, self._right, self._top)

    def load_text(self) -> None:
        self.text = self.page.get_textpage()

    def sides(self, left: float, bottom: float, right: float, top: float) -> Sides:
        """From the file's own coordinates."""
        if self.turn == 0:
            return left - self._left, self._top - top, right - self._left, self._top - bottom
        if self.turn == 90:
            return bottom - self._bottom, left - self._left, top - self._bottom, right - self._left
        if self.turn == 180:
            return self._right - right, bottom - self._bottom, self._right - left, top - self._bottom
        return self._top - top, self._right - right, self._top - bottom, self._right - left

    def point(self, x: float, y: float) -> tuple[float, float]:
        return self.sides(x, y, x, y)[:2]

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        return Box(*self.sides(min(left, right), min(bottom, top), max(left, right), max(bottom, top)))

    def picture(self, box: Box, scale: float, with_annotations: bool = False) -> Image.Image:
        """A part of the page as it is drawn, at so many pixels to a point or as many as memory allows."""
        scale = min(scale, math.sqrt(MOST_PIXELS / (box.width * box.height)))
        margins = (box.left, self.whole.bottom - box.bottom, self.whole.right - box.right, box.top)
        return self.page.render(
            scale, crop=margins, draw_annots=with_annotations, may_draw_forms=with_annotations
        ).to_pil()

    def shades_in(self, box: Box) -> tuple[int, int]:
        """The darkest and the lightest that a person sees there, from 0 to 255."""
        scale = self._glance.width / self.whole.width
        left, top = round(box.left * scale), round(box.top * scale)
        ends = max(left + 1, round(box.right * scale)), max(top + 1, round(box.bottom * scale))
        shades = self._glance.crop((left, top, *ends)).tobytes()
        return min(shades), max(shades)

    def detail_in(self, area: Box, words: list[Text]) -> tuple[int, int]:
        """How many pixels of the area lie on an edge: outside the words, and within them."""
        scale, edges = self._glance.width / self.whole.width, self._glance.filter(ImageFilter.FIND_EDGES)
        inner = (area.left * scale + 2, area.top * scale + 2, area.right * scale - 2, area.bottom * scale - 2)
        whole, draw = sum(edges.crop(inner).histogram()[EDGE:]), ImageDraw.Draw(edges)
        for word in words:
            draw.rectangle([side * scale for side in (word.left - 1, word.top - 1, word.right + 1, word.bottom + 1)], 0)
        outside = sum(edges.crop(inner).histogram()[EDGE:])
        return outside, whole - outside

    @cached_property
    def _glance(self) -> Image.Image:
        return self.picture(self.whole, GLANCE_SCALE, with_annotations=True).convert("L")

    def _usual_turn(self) -> int:
        count, matrix = self.text.count_chars(), pdfium.FS_MATRIX()
        turns: Counter[int] = Counter()
        for index in range(0, count, count // SAMPLED_CHARS + 1):
            if not pdfium.FPDFText_IsGenerated(self.text, index):
                pdfium.FPDFText_GetMatrix(self.text, index, ctypes.byref(matrix))
                turns[round(math.degrees(math.atan2(matrix.b, matrix.a)) / 90) % 4 * 90] += 1
        return max(turns, key=turns.__getitem__, default=self.page.get_rotation())
