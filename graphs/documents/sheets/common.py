"""What the kinds of workbook have in common."""

import re
from datetime import datetime, time
from functools import lru_cache

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils.datetime import from_excel

from graphs.documents.sheets.cells import Cell
from graphs.documents.sheets.number_formats import readable, readable_result

# The format codes that a file need not spell out. openpyxl's own 44 lacks its semicolons.
BUILT_IN_CODES: dict[int, str] = BUILTIN_FORMATS | {44: BUILTIN_FORMATS[43].replace("* ", '"$"* ')}
BUILT_IN_CODES |= dict.fromkeys((*range(27, 32), 36, *range(50, 59)), "yyyy-mm-dd")  # East Asian dates
BUILT_IN_CODES |= dict.fromkeys(range(32, 36), "h:mm")

FIELD = "\ufdd3"  # stands for what is filled in when a page is printed: its number, the date, the file's name

_LINK_FORMULA = re.compile(r'(?:of:=)?HYPERLINK\("([^"]+)"\s*[,;)]', re.IGNORECASE)
_HEADER_CODE = re.compile(r'&(?:"[^"]*"|K[0-9A-Fa-f+-]{6}|\d+|.)', re.DOTALL)
_HEADER_SIGNS = {"&&": "&"} | {f"&{letter}": FIELD for letter in "PNDTFZA"}
_FIELD_WITH_WORDS = re.compile(rf"(?:\b(?:page|of|страница|стр|лист|из)\b\.?\s*)?{FIELD}", re.IGNORECASE)
_HEADER_SECTION = re.compile(r"(?<!&)&[LCR]|\n")


def text_cell(text: str) -> Cell:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return Cell(text, text.strip())


def as_result(cell: Cell, formula: str) -> Cell:
    """The cell of a formula, which may have made a link, or a price with too many digits."""
    if found := _LINK_FORMULA.match(formula):
        return cell._replace(link=found[1])
    return cell._replace(text=readable_result(cell.value, cell.format)) if isinstance(cell.value, float) else cell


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
    """A page's header or footer without its codes."""
    sections = []
    for section in _HEADER_SECTION.split(header):
        text = _HEADER_CODE.sub(lambda code: _HEADER_SIGNS.get(code[0], ""), section)
        sections.append(without_fields(text))
    return " · ".join(filter(None, sections))


def without_fields(text: str) -> str:
    """Also without the words that go with a page's number, as in "Page 1 of 2"."""
    kept = " ".join(_FIELD_WITH_WORDS.sub(" ", text).split())
    return kept if FIELD not in text or any(map(str.isalnum, kept)) else ""


def struck(text: str) -> str:
    return text.replace(text.strip(), f"~~{text.strip()}~~", 1) if text.strip() else text
