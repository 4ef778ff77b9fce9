"""Reads CSV and TSV. A cell keeps its text, and its value is a number or a date where its column leaves no doubt."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, time
from itertools import islice, zip_longest

from graphs.documents.contents import TEXT_CHARS, Unreadable
from graphs.documents.sheets.cells import Cell, Sheet, Value
from graphs.documents.sheets.number_formats import STORED_DIGITS

DELIMITERS = "\t;,|"  # where two fit alike, the later is likelier to be part of a cell, as a decimal comma is
ROWS_THAT_TELL = 200
VALUES_THAT_TELL = 5_000  # of a column
CELLS = 15_000_000  # with the empty ones: more than the longest text that is read can hold in a table

_HINT = re.compile(r'\A"?sep=(.)"?\n')  # for Excel
_COMMA_NUMBER = re.compile(r"[-−+]?\d[\d .\xa0\u202f]*,\d+(?:\s?(?:%|[^\w\s,]|руб\.?))?")
_FIGURE = re.compile(r"[-−]?\d")
_NUMBERS = {  # by their decimal mark. A leading zero makes a code, and so do more digits than a spreadsheet keeps.
    mark: re.compile(
        rf"[-−]?(?:0|[1-9]\d{{0,14}}|[1-9]\d{{0,2}}(?:[{group} \xa0\u202f']\d{{3}})+)(?:[{mark}]\d+)?[ \xa0]?%?"
    )
    for mark, group in (".,", ",.")
}
_AS_PYTHON = {mark: str.maketrans(f"−{mark}", "-.", f"{group} \xa0\u202f'%") for mark, group in (".,", ",.")}
_TIME = r"(?:[ T](?P<time>\d\d?:\d\d(?::\d\d)?))?"
_YEAR_FIRST = re.compile(rf"(?P<year>\d{{4}})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?){_TIME}")
_DOTTED = re.compile(rf"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{{4}}){_TIME}")
_DAY_FIRST = re.compile(rf"(?P<day>\d\d?)[-/](?P<month>\d\d?)[-/](?P<year>\d{{4}}){_TIME}")
_MONTH_FIRST = re.compile(rf"(?P<month>\d\d?)[-/](?P<day>\d\d?)[-/](?P<year>\d{{4}}){_TIME}")
_BOOLEANS = {"true": True, "false": False, "истина": True, "ложь": False}


def sheet_in(text: str, is_for_text: bool = True) -> Sheet:
    """Its rows are as long as they are in the file. For text, it must not be too long as Markdown."""
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    if text.count('"') % 2 and re.search(r'(^|[,;\t])"[^"]*\Z', text, re.MULTILINE):
        raise Unreadable("open_quote")  # all the rows after it would become one cell
    hint = _HINT.match(text)
    text, delimiter = (text[hint.end() :], hint[1]) if hint else (text, _delimiter_of(text))
    if is_for_text and _least_characters(text, delimiter) > TEXT_CHARS:  # typing its cells would take far longer
        raise Unreadable("too_large")
    if text.count(delimiter) > 2 * CELLS:
        raise Unreadable("too_large")
    if '"' in text and _has_swallowed_rows(text, delimiter):
        raise Unreadable("open_quote")
    rows = {number: row for number, row in enumerate(_reader(text, delimiter)) if any(map(str.strip, row))}
    if len(rows) * max(map(len, rows.values()), default=0) > CELLS:
        raise Unreadable("too_large")
    mark = "," if delimiter == ";" else "."
    columns = [typed_column(column, mark) for column in zip_longest(*rows.values(), fillvalue="")]
    typed = [list(cells[: len(row)]) for cells, row in zip(zip(*columns, strict=True), rows.values(), strict=True)]
    return Sheet(rows=typed, row_numbers=list(rows))


def _has_swallowed_rows(text: str, delimiter: str) -> bool:
    """Whether a stray quotation mark has begun a cell that ends, rows later, at a mark in the middle of another."""
    if delimiter not in text[: text.find("\n")]:  # the stray mark may have misled the choice of it
        delimiter = _delimiter_of(text.replace('"', ""))
    text = re.sub(f'" +(?=[{re.escape(delimiter)}\\n])', '"', text)  # a space after a closing mark does no harm
    rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        before = rows.line_num
        try:
            next(rows)
        except StopIteration:
            return False
        except csv.Error:
            if rows.line_num > before + 1:
                return True


def _least_characters(text: str, delimiter: str) -> int:
    """Of the file as a Markdown table, in which a bar and two spaces follow each cell."""
    if 3 * len(text) < TEXT_CHARS:
        return 0
    return sum(len(cell) + 3 for row in _reader(text, delimiter) for cell in map(str.strip, row) if cell)


def _reader(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _delimiter_of(text: str) -> str:
    sample = {each: list(islice(_reader(text, each), ROWS_THAT_TELL)) for each in DELIMITERS}

    def rows_of_one_width(delimiter: str) -> int:
        return max(Counter(len(row) for row in sample[delimiter] if len(row) > 1).values(), default=0)

    best = max(DELIMITERS, key=rows_of_one_width)
    rival = max(DELIMITERS.replace(",", ""), key=rows_of_one_width)
    is_near = rows_of_one_width(rival) > 1 and rows_of_one_width(rival) * 2 >= rows_of_one_width(best)
    if best == "," and is_near and _holds_its_commas(sample[rival]):
        return rival
    return ";" if best == "," and _has_only_decimal_commas(sample[";"]) else best


def _holds_its_commas(rows: list[list[str]]) -> bool:
    """Whether each is part of a number or of a sentence. Lines around a table may have them as often as its rows."""
    cells = (cell.strip() for row in rows for cell in row if "," in cell)
    return all(_COMMA_NUMBER.fullmatch(cell) or ", " in cell for cell in cells)


def _has_only_decimal_commas(rows: list[list[str]]) -> bool:
    """Whether it is one column of numbers. Above them, a comma with a space after it is part of a name."""
    lines = [row[0].strip() for row in rows if row and "," in row[0]]
    numbers = lines[1:] if lines and ", " in lines[0] else lines
    return bool(numbers) and all(map(_COMMA_NUMBER.fullmatch, numbers))


def typed_column(column: Sequence[str], usual_mark: str) -> list[Cell]:
    """1,500 is read by the column's other numbers, and 03/04/2026 by its other dates."""
    distinct = dict.fromkeys(column)
    with_marks = (text.strip() for text in distinct if "," in text or "." in text)
    marked = list(islice(with_marks, VALUES_THAT_TELL))
    mark = max(dict.fromkeys(usual_mark + ",."), key=lambda each: sum(map(bool, map(_NUMBERS[each].fullmatch, marked))))
    dates = list(islice(filter(_DAY_FIRST.match, distinct), VALUES_THAT_TELL))
    day_first, month_first = (sum(bool(_date(text, form)) for text in dates) for form in (_DAY_FIRST, _MONTH_FIRST))
    forms = [_YEAR_FIRST, _DOTTED]
    if day_first != month_first:
        forms.append(_DAY_FIRST if day_first > month_first else _MONTH_FIRST)
    cells = [Cell(_value(text, mark, forms), text) for text in map(str.strip, distinct)]
    if len(cells) == len(column):
        return cells
    return list(map(dict(zip(distinct, cells, strict=True)).__getitem__, column))


def _value(text: str, mark: str, date_forms: list[re.Pattern[str]]) -> Value:
    if text.isdecimal():
        return int(text) if len(text) <= STORED_DIGITS and (text[0] != "0" or text == "0") else text
    if not _FIGURE.match(text):
        return _BOOLEANS.get(text.lower(), text)
    if _NUMBERS[mark].fullmatch(text):
        digits = text.translate(_AS_PYTHON[mark])
        return float(f"{digits}e-2") if text.endswith("%") else float(digits) if "." in digits else int(digits)
    return next(filter(None, (_date(text, form) for form in date_forms)), text)


def _date(text: str, form: re.Pattern[str]) -> date | None:
    if found := form.fullmatch(text):
        with suppress(ValueError):
            day = date(int(found["year"]), int(found["month"]), int(found["day"]))
            return (
                datetime.combine(day, time.fromisoformat(re.sub(r"^\d:", r"0\g<0>", found["time"])))
                if found["time"]
                else day
            )
    return None
