"""What people have added to a page: the values of a form's fields, typed notes and comments."""

import ctypes
from collections.abc import Callable
from functools import partial
from typing import Any

import pypdfium2.raw as pdfium

from graphs.documents import marks
from graphs.documents.layout.geometry import Box, Text
from graphs.documents.pdf.frame import Frame

FIELD_TYPE_SIZE = 10
QUOTED_CHARS = 200

_UNSEEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_PASSWORD = 1 << 13  # a field's flag: it shows dots
_TICKED = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_CHOSEN = (pdfium.FPDF_FORMFIELD_COMBOBOX, pdfium.FPDF_FORMFIELD_LISTBOX)
_COVERING = (pdfium.FPDF_ANNOT_SQUARE, pdfium.FPDF_ANNOT_HIGHLIGHT, pdfium.FPDF_ANNOT_INK, pdfium.FPDF_ANNOT_REDACT)
_ON_TEXT = (
    pdfium.FPDF_ANNOT_HIGHLIGHT,
    pdfium.FPDF_ANNOT_UNDERLINE,
    pdfium.FPDF_ANNOT_SQUIGGLY,
    pdfium.FPDF_ANNOT_STRIKEOUT,
)


def bars_on(frame: Frame) -> list[Box]:
    """The places of annotations that may hide what is under them."""
    bars = []
    for index in range(pdfium.FPDFPage_GetAnnotCount(frame.page)):
        annotation = pdfium.FPDFPage_GetAnnot(frame.page, index)
        if pdfium.FPDFAnnot_GetSubtype(annotation) in _COVERING:
            bars.append(_box_of(annotation, frame))
        pdfium.FPDFPage_CloseAnnot(annotation)
    return bars


def _box_of(annotation: Any, frame: Frame) -> Box:
    pdfium.FPDFAnnot_GetRect(annotation, rect := pdfium.FS_RECTF())
    return frame.box(rect.left, rect.bottom, rect.right, rect.top)


def _is_a_line(field: Box) -> bool:
    """A box for a tick or for one digit is about square."""
    return field.width > field.height * 1.5


class Annotations:
    def __init__(self, frame: Frame, form: Any, words: list[Text]) -> None:
        self._frame, self._form, self._words = frame, form, words
        self.values: list[Text] = []  # each stands where it is shown, and so beside its label
        self.fields: list[Box] = []  # filled or not
        self.comments: list[str] = []
        self.struck: list[Box] = []
        self.has_unread = False  # such as a drawing or a stamp with no text
        for index in range(pdfium.FPDFPage_GetAnnotCount(frame.page)):
            annotation = pdfium.FPDFPage_GetAnnot(frame.page, index)
            if not pdfium.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
                self._add(annotation)
            pdfium.FPDFPage_CloseAnnot(annotation)

    def _add(self, annotation: Any) -> None:
        if (kind := pdfium.FPDFAnnot_GetSubtype(annotation)) in (pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP):
            return
        box = _box_of(annotation, self._frame)
        author, note = (_text(partial(pdfium.FPDFAnnot_GetStringValue, annotation, key)) for key in (b"T", b"Contents"))
        if kind in (pdfium.FPDF_ANNOT_WIDGET, pdfium.FPDF_ANNOT_FREETEXT):
            if not (box.width and box.height and self._frame.whole.holds(box)):
                return
            if kind == pdfium.FPDF_ANNOT_WIDGET and _is_a_line(box):
                self.fields.append(box)
            if value := self._value_of(annotation) if kind == pdfium.FPDF_ANNOT_WIDGET else note:
                self.values.append(self._placed(value, box))
            return
        marked = self._marked(annotation) if kind in _ON_TEXT else []
        if kind == pdfium.FPDF_ANNOT_STRIKEOUT:
            self.struck += marked
        if note:
            quoted = " ".join(word.text for word in self._words if any(each.holds(word) for each in marked))
            self.comments.append((f"“{quoted[:QUOTED_CHARS]}”" * bool(quoted) + marks.comment(author, note)).strip())
        elif kind in (pdfium.FPDF_ANNOT_INK, pdfium.FPDF_ANNOT_STAMP, pdfium.FPDF_ANNOT_FILEATTACHMENT):
            self.has_unread = True

    def _value_of(self, field: Any) -> str:
        form = self._form
        kind = pdfium.FPDFAnnot_GetFormFieldType(form, field) if form else -1
        if kind in _TICKED:
            return marks.tick(bool(pdfium.FPDFAnnot_IsChecked(form, field)))
        if kind in _CHOSEN:  # its value may be a code, for which it shows a label
            options = range(pdfium.FPDFAnnot_GetOptionCount(form, field))
            chosen = (at for at in options if pdfium.FPDFAnnot_IsOptionSelected(form, field, at))
            if labels := [_text(partial(pdfium.FPDFAnnot_GetOptionLabel, form, field, at)) for at in chosen]:
                return ", ".join(labels)
        elif kind != pdfium.FPDF_FORMFIELD_TEXTFIELD or pdfium.FPDFAnnot_GetFormFieldFlags(form, field) & _PASSWORD:
            return ""
        return _text(partial(pdfium.FPDFAnnot_GetFormFieldValue, form, field))

    def _placed(self, value: str, box: Box) -> Text:
        """On the line of the nearest word at its side, since a field is often taller than its label."""
        beside = [word for word in self._words if box.top < word.y < box.bottom and not word.is_sideways]
        label = max(beside, key=lambda word: (word.overlap(box) // 20, -word.y), default=None)
        size = label.size if label else FIELD_TYPE_SIZE
        top = label.top if label else min(box.y - size / 2, box.top + size / 2)
        # A line of text ends well before the next field, or the two would read as one.
        end = min(max(box.right - size, box.x), box.left + 1 + len(value) * size / 2)
        right = end if len(value) > 1 or _is_a_line(box) else box.right
        return Text(box.left + 1, top, right, top + size, value, size, follows_space=True)

    def _marked(self, annotation: Any) -> list[Box]:
        boxes = []
        for index in range(pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
            pdfium.FPDFAnnot_GetAttachmentPoints(annotation, index, quad := pdfium.FS_QUADPOINTSF())
            xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
            boxes.append(self._frame.box(min(xs), min(ys), max(xs), max(ys)))
        return boxes


def _text(getter: Callable[[Any, int], int]) -> str:
    """PDFium first tells how many bytes a text has."""
    buffer = ctypes.create_string_buffer(length := getter(None, 0))
    getter(ctypes.cast(buffer, ctypes.POINTER(pdfium.FPDF_WCHAR)), length)
    return " ".join(buffer.raw.decode("utf-16-le", "replace").rstrip("\0").split())
