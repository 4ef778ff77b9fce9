"""Reads the XML workbooks of Excel 2003, which banks and web shops still export under the name XLS."""

from collections.abc import Iterator
from datetime import datetime

from lxml import etree
from openpyxl.utils.datetime import WINDOWS_EPOCH, to_excel

from graphs.documents import marks
from graphs.documents.contents import Unreadable
from graphs.documents.decoding import require_text
from graphs.documents.elements import Element, attribute, text_in
from graphs.documents.grids import Span
from graphs.documents.sheets import loose_xml
from graphs.documents.sheets.cells import CELLS, UNSAVED, Cell, SheetBuilder
from graphs.documents.sheets.common import number_cell, text_cell
from graphs.documents.sheets.number_formats import readable

_NAMED_FORMATS = {"Fixed": "0.00", "Standard": "0.00", "Currency": "0.00", "Percent": "0.00%"}
_NAMED_FORMATS |= {"Euro Currency": "0.00 €", "Scientific": "0.00E+00"}
_NAMED_FORMATS |= {f"{length} Time": "h:mm" for length in ("Short", "Medium", "Long")}
_NAMED_FORMATS |= {f"{length} Date": "yyyy-mm-dd" for length in ("Short", "Medium", "Long")}
_NAMED_FORMATS |= dict.fromkeys(("General", "General Number", "General Date", "Yes/No", "True/False", "On/Off"), "")


def sheets_in(content: bytes) -> Iterator[SheetBuilder]:
    try:
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, huge_tree=True)
        book = etree.fromstring(content.lstrip(), parser)
    except etree.XMLSyntaxError:
        book = loose_xml.root_of(require_text(content, "damaged")[0])
    styles = book.iterfind("{*}Styles/{*}Style")
    codes = {attribute(style, "ID"): attribute(style.find("{*}NumberFormat"), "Format") for style in styles}
    for found in book.iterfind("{*}Worksheet"):
        sheet = SheetBuilder(attribute(found, "Name"))
        sheet.is_hidden = "Hidden" in text_in(found.find("{*}WorksheetOptions/{*}Visible"))
        for name, hidden in (("Column", sheet.hidden_columns), ("Row", sheet.hidden_rows)):
            for places, each in _placed(found.iterfind(f"{{*}}Table/{{*}}{name}"), "Span"):
                hidden.update(places if attribute(each, "Hidden") == "1" else ())
        if found.find("{*}AutoFilter") is not None:
            sheet.hidden_rows.clear()
        for rows, row in _placed(found.iterfind("{*}Table/{*}Row"), "Span"):
            for columns, cell in _placed(row.iterfind("{*}Cell"), "MergeAcross"):
                _add_cell(sheet, cell, rows.start, columns, codes.get(attribute(cell, "StyleID"), ""))
        yield sheet


def _placed(elements: Iterator[Element], extent: str) -> Iterator[tuple[range, Element]]:
    """Each follows the one before it, unless it gives its own place."""
    places = range(0)
    for element in elements:
        start = int(attribute(element, "Index", str(places.stop + 1))) - 1
        places = range(start, start + 1 + int(attribute(element, extent, "0")))
        if places.stop > CELLS:
            raise Unreadable("too_large")
        yield places, element


def _add_cell(sheet: SheetBuilder, cell: Element, row: int, columns: range, code: str) -> None:
    data = cell.find("{*}Data")
    if text_in(data).strip():
        value = _value(text_in(data), attribute(data, "Type"), _NAMED_FORMATS.get(code, code))
        sheet.cells[row][columns.start] = value._replace(link=attribute(cell, "HRef"))
    elif attribute(cell, "Formula") and attribute(data, "Type") != "String":
        sheet.cells[row][columns.start] = UNSAVED
    if (height := 1 + int(attribute(cell, "MergeDown", "0"))) * len(columns) > 1:
        sheet.spans.append(Span(row, columns.start, height, len(columns)))
    for note in cell.iterfind("{*}Comment"):
        sheet.add_comment(row, columns.start, marks.comment(attribute(note, "Author"), text_in(note)))


def _value(text: str, kind: str, code: str) -> Cell:
    try:
        match kind:
            case "Number":
                return number_cell(float(text), code, WINDOWS_EPOCH)
            case "DateTime":
                days = to_excel(datetime.fromisoformat(text).replace(tzinfo=None))
                return number_cell(days, code or ("yyyy-mm-dd h:mm" if days % 1 else "yyyy-mm-dd"), WINDOWS_EPOCH)
            case "Boolean":
                return Cell(text == "1", readable(text == "1", ""))
    except ValueError:
        pass  # a program wrote the wrong type, and the text is still the cell's value
    return text_cell(text)
