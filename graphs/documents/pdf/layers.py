"""Takes the text of layers that are switched off out of a page.

PDFium gives that text like any other, and does not say which layers are on. Only its drawing heeds them, so a layer is
off if the page looks the same without it. Any form may be a layer too.
"""

import ctypes
from collections import defaultdict
from functools import partial

import pypdfium2.raw as pdfium

from graphs.documents.layout.geometry import Box, bounds_of
from graphs.documents.pdf.frame import Frame
from graphs.documents.pdf.objects import PageObject, address_of

MOST_LAYERS = 100  # the longest are looked at, since each has a part of the page drawn twice
SMALLEST_SIDE = 3  # of what can be judged


def leave_out_hidden_layers(frame: Frame, texts: list[PageObject]) -> None:
    """`texts` are those that would show if their layers were on."""
    layers: dict[tuple[object, ...], list[PageObject]] = defaultdict(list)
    for text in texts:
        if any(key := (text.form and address_of(text.form.raw), *_layers_of(text))):
            layers[key].append(text)
    longest = sorted(layers.values(), key=len, reverse=True)[:MOST_LAYERS]
    # The first text nearly always tells, and is quicker to draw than all.
    if hidden := [text for each in longest if not (_shows(frame, each[:1]) or _shows(frame, each)) for text in each]:
        _set_active(hidden, False)
        frame.load_text()


def _layers_of(text: PageObject) -> list[object]:
    """Their names. A mark that stands for several layers has none."""
    found: list[object] = []
    for index in range(pdfium.FPDFPageObj_CountMarks(text.raw)):
        mark = pdfium.FPDFPageObj_GetMark(text.raw, index)
        if _string(partial(pdfium.FPDFPageObjMark_GetName, mark)) == "OC":  # optional content
            found.append(
                _string(partial(pdfium.FPDFPageObjMark_GetParamStringValue, mark, b"Name")) or address_of(mark)
            )
    return found


def _string(getter: "partial[int]") -> str:
    buffer = (pdfium.FPDF_WCHAR * 100)()
    getter(buffer, ctypes.sizeof(buffer), ctypes.c_ulong())
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")


def _shows(frame: Frame, texts: list[PageObject]) -> bool:
    area = Box(*bounds_of(text.bounds(frame) for text in texts)).within(frame.whole)
    if min(area.width, area.height) < SMALLEST_SIDE:
        return True
    with_them = frame.picture(area, 1)
    _set_active(texts, False)
    without_them = frame.picture(area, 1)
    _set_active(texts, True)
    return with_them != without_them


def _set_active(texts: list[PageObject], is_active: bool) -> None:
    for text in texts:
        pdfium.FPDFPageObj_SetIsActive(text.raw, is_active)
