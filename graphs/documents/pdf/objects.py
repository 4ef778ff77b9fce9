"""What a page draws, in that order, with the objects of the forms that it holds."""

import ctypes
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from graphs.documents.layout.geometry import Box
from graphs.documents.pdf.frame import Frame

FORM_DEPTH = 12
WHITE, BLACK = 245, 40  # shades above the one and below the other count as such

# PDFium writes its answers into these.
_CHANNELS = [ctypes.c_uint() for _channel in "rgba"]
_X, _Y = ctypes.c_float(), ctypes.c_float()


class PageObject(NamedTuple):
    raw: Any
    kind: int
    outer: PdfMatrix  # from its own coordinates to the page's
    form: "PageObject | None"  # that holds it

    def bounds(self, frame: Frame) -> Box:
        sides = [ctypes.c_float() for _side in range(4)]
        pdfium.FPDFPageObj_GetBounds(self.raw, *sides)
        return frame.box(*self.outer.on_rect(*(side.value for side in sides)))

    def matrix(self) -> PdfMatrix:
        """From the coordinates of its contents to the page's."""
        pdfium.FPDFPageObj_GetMatrix(self.raw, matrix := pdfium.FS_MATRIX())
        return PdfMatrix.from_raw(matrix).multiply(self.outer)

    def shade(self, colour_of: Any = pdfium.FPDFPageObj_GetFillColor) -> int:
        """Of its darkest channel, from 0 to 255. What is transparent counts as white."""
        if not colour_of(self.raw, *_CHANNELS):
            return 128
        red, green, blue, alpha = _CHANNELS
        return min(red.value, green.value, blue.value) if alpha.value else 255


def objects_on(frame: Frame) -> list[PageObject]:
    page = frame.page.raw
    raws = map(partial(pdfium.FPDFPage_GetObject, page), range(pdfium.FPDFPage_CountObjects(page)))
    return list(_walk(raws, PdfMatrix(), None, 0))


def _walk(raws: Iterator[Any], outer: PdfMatrix, form: PageObject | None, depth: int) -> Iterator[PageObject]:
    for raw in raws:
        each = PageObject(raw, pdfium.FPDFPageObj_GetType(raw), outer, form)
        if each.kind != pdfium.FPDF_PAGEOBJ_FORM:
            yield each
        elif depth < FORM_DEPTH:
            inner = map(partial(pdfium.FPDFFormObj_GetObject, raw), range(pdfium.FPDFFormObj_CountObjects(raw)))
            yield from _walk(inner, each.matrix(), each, depth + 1)


def point_of(segment: Any, matrix: PdfMatrix, frame: Frame) -> Box:
    pdfium.FPDFPathSegment_GetPoint(segment, _X, _Y)
    x, y = matrix.on_point(_X.value, _Y.value)
    return Box(*frame.sides(x, y, x, y))


def address_of(raw: Any) -> int | None:
    return ctypes.addressof(raw.contents) if raw else None
