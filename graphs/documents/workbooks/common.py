"""What the kinds of workbook have in common."""

import re
from datetime import datetime, time
from functools import lru_cache

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils.datetime import from_excel

from graphs.documents.number_formats import readable
from graphs.documents.sheets import Cell

PAGE_LABEL_LETTERS = 10  # as in "Страница 1 из 2"

# A file does not spell these out. The currency of 5 to 8, 42 and 44 is that of the computer, so none is named.
BUILT_IN_CODES: dict[int, str] = {number: code.replace('"$"', "") for number, code in BUILTIN_FORMATS.items()}
BUILT_IN_CODES[44] = BUILT_IN_CODES[43]
BUILT_IN_CODES |= dict.fromkeys((*range(27, 32), 36, *range(50, 59)), "yyyy-mm-dd")  # East Asian dates
BUILT_IN_CODES |= dict.fromkeys(range(32, 36), "h:mm")

_LINK_FORMULA = re.compile(r'(?:of:=)?HYPERLINK\("([^"]+)"\s*[,;)]', re.IGNORECASE)
_HEADER_CODE = re.compile(r'&(?:"[^"]*"|K[0-9A-Fa-f+-]{6}|\d+|.)', re.DOTALL)
_FILLED_IN_PRINT = re.compile(r"&[PNDTFZA]")  # the page, the date, the names of the file and the sheet
_HEADER_SECTION = re.compile(r"(?<!&)&[LCR]|\n")


def text_cell(text: str) -> Cell:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return Cell(text, text.strip())


def with_link(cell: Cell, formula: str) -> Cell:
    found = _LINK_FORMULA.match(formula)
    return cell._replace(link=found[1]) if found else cell


def number_cell(number: float, code: str, epoch: datetime) -> Cell:
    """Dates and times are numbers of days, which only their format tells from other numbers."""
    is_date, is_duration = _kind_of(code)
    if is_date:
        try:
            moment = from_excel(number, epoch, timedelta=is_duration)
        except (OverflowError, ValueError):
            code = ""
        else:
            day = moment.date() if isinstance(moment, datetime) and moment.time() == time() else moment
            return Cell(day, readable(moment, code), code)
    number = int(number) if number % 1 == 0 and abs(number) < 2**53 else number
    return Cell(number, readable(number, code), code)


@lru_cache(maxsize=1000)
def _kind_of(code: str) -> tuple[bool, bool]:
    return is_date_format(code), is_timedelta_format(code)


def printed_text(header: str) -> str:
    """A page's header or footer without its codes. A section that only numbers or dates the page is left out."""
    sections = []
    for section in _HEADER_SECTION.split(header):
        text = " ".join(_HEADER_CODE.sub(lambda code: "&" * (code[0] == "&&"), section).split())
        if text and not (_FILLED_IN_PRINT.search(section.replace("&&", "")) and is_page_label(text)):
            sections.append(text)
    return " · ".join(sections)


def is_page_label(text: str) -> bool:
    """Whether the words around a page's number are only such as "Page" and "of"."""
    return sum(map(str.isalnum, text)) <= PAGE_LABEL_LETTERS
