"""Takes the text of layers that are switched off out of a page.

PDFium gives that text like any other, and does not say which layers are on. Only its drawing heeds them, so a layer is
off if the page looks the same without it. Any form may be a layer too.
"""

import ctypes
from collections import defaultdict

import pypdfium2.raw as pdfium

from graphs.documents.layout.geometry import Box, bounds_of
from graphs.documents.pdf.frame import Frame
from graphs.documents.pdf.objects import PageObject, address_of

_LAYER_MARK = "OC\0".encode("utf-16-le")  # optional content


def leave_out_hidden_layers(frame: Frame, texts: list[PageObject]) -> None:
    layers: dict[tuple[int | None, ...], list[PageObject]] = defaultdict(list)
    for text in texts:
        if any(key := (text.form and address_of(text.form.raw), *_layer_marks(text))):
            layers[key].append(text)
    if hidden := [text for layer in layers.values() if not _shows(frame, layer) for text in layer]:
        _set_active(hidden, False)
        frame.load_text()


def _layer_marks(text: PageObject) -> list[int | None]:
    """Objects that are drawn one after another in a layer have the same mark."""
    found = []
    for index in range(pdfium.FPDFPageObj_CountMarks(text.raw)):
        mark, name = pdfium.FPDFPageObj_GetMark(text.raw, index), (pdfium.FPDF_WCHAR * 3)()
        pdfium.FPDFPageObjMark_GetName(mark, name, len(_LAYER_MARK), ctypes.c_ulong())
        if bytes(name) == _LAYER_MARK:
            found.append(address_of(mark))
    return found


def _shows(frame: Frame, layer: list[PageObject]) -> bool:
    """Its first text nearly always tells, and is quicker to draw than all."""
    for texts in (layer[:1], layer):
        area = Box(*bounds_of(text.bounds(frame) for text in texts)).within(frame.whole)
        if min(area.width, area.height) < 3:
            continue
        with_them = frame.picture(area, 1)
        _set_active(texts, False)
        without_them = frame.picture(area, 1)
        _set_active(texts, True)
        if with_them != without_them:
            return True
    return min(area.width, area.height) < 3  # too small to judge


def _set_active(texts: list[PageObject], is_active: bool) -> None:
    for text in texts:
        pdfium.FPDFPageObj_SetIsActive(text.raw, is_active)
