"""Reads a PDF page by page, and hands what is only a picture of text to recognition."""

from contextlib import closing
from functools import partial

import pypdfium2
import pypdfium2.raw as pdfium

from graphs.documents.contents import Contents, Unreadable, page_list
from graphs.documents.layout.geometry import Block, Box, Text, bounds_of
from graphs.documents.layout.markdown import as_markdown
from graphs.documents.layout.page import Page, arranged
from graphs.documents.layout.plots import plots_in
from graphs.documents.pdf.annotations import Annotations, bars_on
from graphs.documents.pdf.drawing import Drawing
from graphs.documents.pdf.frame import Frame
from graphs.documents.pdf.hidden import VisibleWords
from graphs.documents.pdf.objects import objects_on
from graphs.documents.pdf.struck import mark_struck
from graphs.documents.pdf.words import UNKNOWN
from graphs.documents.pictures import LONGEST_SIDE
from graphs.documents.scans import PIXELS_A_POINT
from graphs.documents.scans.pages import CHARTS, ScannedPages
from graphs.engine.phrases import Phrase, _

MOST_PAGES = 10_000
UNKNOWN_SHARE = 0.2  # of a page's words, past which the page is recognised from how it looks
PICTURE_SHARE = 0.04  # of the page. A smaller picture is a logo or a signature
SCAN_SHARE = 0.5  # of the page. A picture that is larger is taken for a scan, and is missed if it is not read
BACKGROUND_WORDS = 40  # a picture with fewer words over it is always recognised
OUTLINED_LETTERS = 30


def read_pdf(content: bytes) -> Contents:
    if b"%%EOF" not in content[-4096:]:  # PDFium would give the pages that are left, and say nothing
        raise Unreadable("damaged")
    try:
        document = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
        raise Unreadable("encrypted" if is_locked else "damaged") from None
    with document:
        if len(document) > MOST_PAGES:
            raise Unreadable(_("The file has more than %(limit)s pages. Split it.", limit=MOST_PAGES))
        return _Reader(document).contents()


class _Reader:
    def __init__(self, document: pypdfium2.PdfDocument) -> None:
        self.document, self.scans = document, ScannedPages()
        self.damaged: list[int] = []
        self.with_unread_marks: list[int] = []
        self.with_unknown_signs: list[int] = []
        document.init_forms()

    def contents(self) -> Contents:
        pages = []
        for number in range(1, len(self.document) + 1):
            try:
                with closing(self.document[number - 1]) as page:
                    pages.append(self._read_page(Frame(page), number))
            except (pypdfium2.PdfiumError, ArithmeticError, ValueError):
                self.damaged.append(number)
                pages.append(arranged([], []))
        return self.scans.contents(as_markdown(pages), "PDF", self._remarks())

    def _read_page(self, frame: Frame, number: int) -> Page:
        drawing = Drawing(frame, objects := objects_on(frame))
        found = VisibleWords(frame, objects, drawing, bars_on(frame))
        words, areas = found.each, _joined(drawing.pictures, frame.whole)
        is_garbled = found.unknown_share > UNKNOWN_SHARE
        is_only_drawn = not (words or areas) and bool(drawing.pictures or drawing.rules or drawing.curved_paths)
        if is_garbled or is_only_drawn or drawing.curved_paths > OUTLINED_LETTERS > len(words):
            words, areas = [] if is_garbled else words, [frame.whole]
        added = Annotations(frame, self.document.formenv, words)
        mark_struck(words, drawing.strokes(), added.struck)
        words = drawing.squares.with_boxed_characters_joined(words)
        drawing.squares.mark_typed_ticks(words)
        words += [tick for tick in drawing.squares.ticks(words) if not any(tick.touches(each) for each in added.values)]
        words += added.values

        blocks = []
        shown = partial(frame.picture, frame.whole, LONGEST_SIDE / max(frame.whole.right, frame.whole.bottom), True)
        for area in areas:
            over = [word for word in words if area.holds(word)]
            if sum(map(found.is_text_layer, over)) * 2 > len(over) or _is_background(frame, area, over):
                continue
            is_scan = area.width * area.height > frame.whole.width * frame.whole.height * SCAN_SHARE or not words
            drawn = partial(frame.picture, area, PIXELS_A_POINT)
            if text := self.scans.read(number, drawn, shown, is_scan, area, over):
                blocks.append(Block(*bounds_of([area]), text))
                words = [word for word in words if not area.holds(word)]

        if added.has_unread:
            self.with_unread_marks.append(number)
        if any(UNKNOWN in word.text and len(word.text) > 1 for word in words):
            self.with_unknown_signs.append(number)
        plots = plots_in(drawing.fills, drawing.outlines)
        notes = added.comments
        if slip := drawing.slip(words):
            torn = [word for word in words if slip.holds(word)]
            words = [word for word in words if not slip.holds(word)]
            notes = [*filter(None, as_markdown([arranged(torn, drawing.rules, fields=added.fields)])), *notes]
        page = arranged(words, drawing.rules, blocks, added.fields, drawing.panels(), notes, plots)
        if page.has_chart:
            self.scans.missed(CHARTS, number, shown)
        return page._replace(height=frame.whole.height)

    def _remarks(self) -> list[Phrase]:
        remarks = []
        if pages := page_list(self.damaged):
            remarks.append(_("Pages that are damaged, and were not read: %(pages)s.", pages=pages))
        if pages := page_list(self.with_unread_marks):
            remarks.append(
                _("Stamps, drawings or files that were added to pages were not read: %(pages)s.", pages=pages)
            )
        if pages := page_list(self.with_unknown_signs):
            remarks.append(
                _(
                    "Pages with characters that their font does not map to Unicode, shown as “�”: %(pages)s.",
                    pages=pages,
                )
            )
        if self.document.count_attachments():
            remarks.append(_("Files that are attached to the PDF were not read."))
        if self.document.get_formtype() == pdfium.FORMTYPE_XFA_FULL:
            remarks.append(_("It is an XFA form, whose fields were not read. Print it to PDF, and use that."))
        return remarks


def _is_background(frame: Frame, area: Box, over: list[Text]) -> bool:
    """A letterhead has less detail than the text on it. A scan has more than its stamp, however long that is."""
    if len(over) < BACKGROUND_WORDS:
        return False
    outside, within = frame.detail_in(area, over)
    return outside < within * 0.3


def _joined(pictures: list[Box], page: Box) -> list[Box]:
    """The areas that may hold text. Scanners save a page in strips or in layers."""
    areas: list[Box] = []
    for picture in pictures:
        touching = [area for area in areas if area.touches(picture, 1)]
        areas = [*(area for area in areas if area not in touching), Box(*bounds_of([picture, *touching]))]
    cut = (area.within(page) for area in areas)
    return [
        area for area in cut if area.width > 0 and area.width * area.height > page.width * page.height * PICTURE_SHARE
    ]
