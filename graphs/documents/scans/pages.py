"""The scanned pages of one file: reads each, and keeps account of those that could not be read."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from PIL import Image, ImageDraw

from graphs.documents import pictures
from graphs.documents.contents import SHOWN_PAGES, Contents, Pages, page_list
from graphs.documents.layout.geometry import Box, Text, lines_of, text_of
from graphs.documents.layout.markdown import as_markdown
from graphs.documents.layout.page import arranged
from graphs.documents.scans import PIXELS_A_POINT, allowance, language_data
from graphs.engine.phrases import Phrase, _

if TYPE_CHECKING:
    from graphs.documents.scans.recognition import Recognised

PAGE_PIXELS = (2_000, 3_500)  # a picture's longer side is brought within them
BLANK_SHARE = 0.00005  # of a page that is ink
DRAWING_SHARE = 0.05  # of a picture. Less is a logo
FEWEST_LETTERS = 8  # that are sure, in a picture that is no scan. Fewer are a photograph's chance marks

ILLEGIBLE = _("Pages whose text could not be made out, or only in part: %(pages)s.")
DOUBTFUL = _("Pages with numbers or words that were hard to recognise, and are marked “(?)”: %(pages)s.")
NOT_TEXT = _("Pages with pictures that were not read, since no text was found in them: %(pages)s.")
PAST_LIMIT = _("Text is recognised on at most %(limit)s pages of a file, so these were not read: %(pages)s.")
WITHOUT_DATA = _(
    "Pages with scans or pictures that were not read: %(pages)s. Text recognition needs its data, "
    "which this command installs on the server: %(command)s"
)
WITHOUT_MODEL = _(
    "Numbers and codes in scans were read once, since the model that checks them could not be loaded. "
    "PROVOD_OCR_MODEL on the server says where it is."
)
STAMPED = _("Pages with a stamp or a drawing, which was not read and may hide text: %(pages)s.")
CHARTS = _("Pages with charts, whose values were not read: %(pages)s.")
_REMARKS = (ILLEGIBLE, DOUBTFUL, STAMPED, CHARTS, NOT_TEXT, PAST_LIMIT, WITHOUT_DATA)

Drawn = Callable[[], Image.Image]


def read_picture(content: bytes) -> Contents:
    """A TIFF may have many pages."""
    opened, scans, texts = pictures.opened(content), ScannedPages(), []
    for number, page in enumerate(pictures.pages_of(opened), 1):
        scale = min(max(max(page.size), PAGE_PIXELS[0]), PAGE_PIXELS[1], max(page.size) * 3) / max(page.size)
        sized = page.resize([max(round(side * scale), 1) for side in page.size], Image.Resampling.LANCZOS)
        texts.append(scans.read(number, sized.copy, page.copy, is_scan=True))
    read = scans.contents(texts, str(opened.format).replace("MPO", "JPEG").replace("HEIF", "HEIC"), [])
    if len(texts) > 1:
        return read
    is_blank = not texts[0] and [each.template for each in read.remarks] == [ILLEGIBLE.template]
    remarks = [_("The picture has no text, or its text could not be made out.")] if is_blank else read.remarks
    return read._replace(pages=[(None, texts[0])], remarks=remarks)


class ScannedPages:
    def __init__(self) -> None:
        self._is_recognised = False
        self._counted = 0  # the last page that has counted towards the limit. It may have many pictures
        self._pages: dict[Phrase, list[int]] = {remark: [] for remark in _REMARKS}
        self._shown: dict[int, bytes] = {}

    def read(
        self, number: int, drawn: Drawn, shown: Drawn, is_scan: bool, area: Box | None = None, over: Sequence[Text] = ()
    ) -> str:
        """The Markdown of a picture, with the file's own words that stand `over` its `area`. Empty if it has no text.

        `drawn` gives the picture, and `shown` its page as a model would be given it.
        """
        from graphs.documents.scans import cleaning, figures
        from graphs.documents.scans.tesseract import DOUBT_MARK

        if number != self._counted and allowance.is_spent():
            return self.missed(PAST_LIMIT, number, shown)
        coloured = drawn().convert("RGB")
        scale = coloured.width / area.width if area else 1
        places = [_moved(word, -area.left, -area.top, scale) for word in over] if area else []
        picture, lightest = cleaning.evenly_lit(coloured)
        for place in places:
            ImageDraw.Draw(picture).rectangle((place.left - 3, place.top - 3, place.right + 3, place.bottom + 3), 255)
        if cleaning.ink_share(picture) < BLANK_SHARE:
            return ""
        recogniser, has_all_data, _lacks_model = allowance.tools()
        if not recogniser:
            return self.missed(WITHOUT_DATA, number, shown)
        found = recogniser.read(picture, lightest)
        if number != self._counted:
            self._counted = number
            allowance.count_page()
        is_text = found.sure_letters >= FEWEST_LETTERS or (is_scan and found.is_sure)
        if not (found.is_sure and is_text) and (is_text or (is_scan and len(over) < FEWEST_LETTERS * 2)):
            self.missed(ILLEGIBLE if has_all_data else WITHOUT_DATA, number, shown)
        elif not is_text:
            self._pages[NOT_TEXT].append(number)
        if not is_text or found.sure_letters * 4 < found.letters:
            return ""
        self._is_recognised = True
        if any(DOUBT_MARK in word.text for word in found.words):
            self._pages[DOUBTFUL].append(number)
        own = [_straightened(_moved(place, 0, 0, 1 / PIXELS_A_POINT), found, picture) for place in places]
        page = arranged(words := [*found.words, *own], found.rules)
        drawn_share, written_share = figures.shares_of(
            coloured, [_moved(word, 0, 0, PIXELS_A_POINT) for word in words if any(map(str.isalnum, word.text))]
        )
        if drawn_share > max(DRAWING_SHARE, written_share * 3):  # as a chart, whose numbers would read as a table
            self.missed(STAMPED, number, shown)
            return f"[A drawing, which was not read. Its words: {text_of(lines_of(words), '; ')}]"
        if page.has_chart or found.has_stamp or drawn_share > DRAWING_SHARE:
            self.missed(CHARTS if page.has_chart else STAMPED, number, shown)
        return as_markdown([page])[0]

    def contents(self, texts: list[str], read_as: str, remarks: list[Phrase]) -> Contents:
        fields = {"limit": allowance.most_pages, "command": language_data.install_command()}
        own = [Phrase(each.template, pages=page_list(pages), **fields) for each, pages in self._pages.items() if pages]
        own += [WITHOUT_MODEL] * (self._is_recognised and allowance.tools().lacks_model)
        pages: Pages = list(enumerate(texts, 1))
        return Contents(pages, read_as, remarks + own, is_recognised=self._is_recognised, unread_pages=self._shown)

    def missed(self, remark: Phrase, number: int, shown: Drawn) -> str:
        """Names the page in the remark, and keeps its picture for a model. Gives the text that was read: none."""
        self._pages[remark].append(number)
        if len(self._shown) < SHOWN_PAGES and number not in self._shown:
            self._shown[number] = pictures.as_jpeg(shown())
        return ""


def _moved(word: Text, right: float, down: float, scale: float) -> Text:
    sides = (word.left + right, word.top + down, word.right + right, word.bottom + down)
    left, top, right, bottom = (side * scale for side in sides)
    return replace(word, left=left, top=top, right=right, bottom=bottom, size=word.size * scale)


def _straightened(word: Text, found: "Recognised", picture: Image.Image) -> Text:
    """Where the word stands once the picture has been set straight about its centre."""
    x, y = word.x - picture.width / PIXELS_A_POINT / 2, word.y - picture.height / PIXELS_A_POINT / 2
    sine = math.sin(math.radians(found.skew))
    return replace(_moved(word, y * sine, -x * sine, 1), is_sideways=word.is_sideways or bool(found.turn))
