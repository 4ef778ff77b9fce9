"""A cell of a sheet, as it is shown and as it is stored.

A workbook leaves its short dates and the separators of its numbers to the computer that opens it. Here they follow the
active language.
"""

import locale
import re
from datetime import datetime, time, timedelta
from typing import NamedTuple

from django.utils import dateformat, formats, translation

from graphs.documents.sheets.cells import FORMULAS_UNSAVED, RawCell
from graphs.engine.phrases import Failure

DAY_ZERO = datetime(1899, 12, 30)  # from which a workbook counts

# What openpyxl calls the built-in formats that depend on the computer
_SHORT_DATE, _SHORT_DATE_AND_TIME = "mm-dd-yy", "m/d/yy h:mm"
_SHORT_DATES = {"en": "m/d/yyyy", "ru": "dd.mm.yyyy"}
_GENITIVE_RUSSIAN = "[$-fc19]"
_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|am/pm|y+|m+|d+|h+|s+|(?<=s)\.0+|.', re.IGNORECASE)
_LOCALE = re.compile(r"\[\$[^\]-]*-([0-9a-f]+)\]", re.IGNORECASE)
# Django's letter for each code of a format, where it has one
_DATE_CODES = {"yy": "y", "yyyy": "Y", "m": "n", "mm": "m", "mmm": "M", "mmmm": "F"}
_DATE_CODES |= {"d": "j", "dd": "d", "ddd": "D", "dddd": "l", "h": "G", "hh": "H", "am/pm": "A"}
_SECONDS_IN = {"h": 3600, "m": 60, "s": 1}


class CaseCell(NamedTuple):
    shown: str
    stored: str  # a number with no format, or a date or time as ISO writes it


def cell_of(raw: RawCell) -> CaseCell:
    """Raises Failure."""
    if isinstance(raw, str):
        return CaseCell(raw.strip(), raw.strip())
    match raw["kind"]:
        case "formula":
            raise Failure(FORMULAS_UNSAVED)
        case "number":
            return CaseCell(_with_local_separators(raw["shown"]), raw["stored"])
        case "duration":
            moment = DAY_ZERO + timedelta(seconds=float(raw["stored"]))
            return CaseCell(_shown(moment, raw["format"]), _shown(moment, "[hh]:mm:ss"))
        case "time":
            moment = datetime.combine(DAY_ZERO, time.fromisoformat(raw["stored"]))
            return CaseCell(_shown(moment, raw["format"]), raw["stored"])
        case "date":
            return CaseCell(_shown(datetime.fromisoformat(raw["stored"]), raw["format"]), raw["stored"])
    return CaseCell(raw["shown"], raw["stored"])


def _with_local_separators(number: str) -> str:
    local = {",": formats.get_format("THOUSAND_SEPARATOR"), ".": formats.get_format("DECIMAL_SEPARATOR")}
    return re.sub(r"(?<=\d)[,.](?=\d)", lambda separator: local[separator[0]], number)


def _shown(moment: datetime, form: str) -> str:
    """By a spreadsheet's format for dates and times."""
    language = translation.get_language() or "en"
    short = _SHORT_DATES.get(language, _SHORT_DATES["en"])
    form = {_SHORT_DATE: short, _SHORT_DATE_AND_TIME: f"{short} h:mm"}.get(form, form)
    if named := _LOCALE.search(form):
        language = locale.windows_locale.get(0x400 | int(named[1], 16) & 0xFF, language).partition("_")[0]
    tokens = _TOKEN.findall(form)
    tokens = tokens[: tokens.index(";")] if ";" in tokens else tokens
    with translation.override(language):
        return "".join(_part(moment, tokens, place) for place in range(len(tokens))).strip()


def _part(moment: datetime, tokens: list[str], place: int) -> str:
    token, codes = tokens[place], [each.lower() for each in tokens]
    code = codes[place]
    if elapsed := re.fullmatch(r"\[(h+|m+|s+)\]", code):
        return f"{int((moment - DAY_ZERO).total_seconds()) // _SECONDS_IN[elapsed[1][0]]:0{len(elapsed[1])}}"
    if code in ("m", "mm") and _means_minutes(codes, place):
        return f"{moment.minute:0{len(code)}}"
    if code in ("s", "ss"):
        return f"{moment.second:0{len(code)}}"
    if code.startswith(".0"):
        return f".{moment.microsecond:06}"[: len(code)]
    if code in ("h", "hh") and "am/pm" in codes:
        return f"{moment.hour % 12 or 12:0{len(code)}}"
    if code == "mmmm" and _GENITIVE_RUSSIAN in codes:
        return dateformat.format(moment, "E")
    if letter := _DATE_CODES.get(code):
        return dateformat.format(moment, letter)
    return {'"': token[1:-1], "\\": token[1:], "_": " ", "*": "", "[": ""}.get(token[0], token)


def _means_minutes(codes: list[str], place: int) -> bool:
    """`m` is the month, unless it follows hours or comes before seconds."""

    def nearest(others: list[str]) -> str:
        return next((found[1] for code in others if (found := re.fullmatch(r"\[?([ymdhs])+\]?", code))), "")

    return nearest(codes[:place][::-1]) == "h" or nearest(codes[place + 1 :]) == "s"
