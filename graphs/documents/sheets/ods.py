"""Reads OpenDocument spreadsheets, a row at a time."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

from lxml import etree

from graphs.documents import marks
from graphs.documents.archives import Package
from graphs.documents.contents import Unreadable
from graphs.documents.elements import Element, attribute, name_of
from graphs.documents.grids import Span
from graphs.documents.prepared import CHARTS_UNREAD
from graphs.documents.sheets.cells import CELLS, PICTURES_UNREAD, UNSAVED, Cell, SheetBuilder
from graphs.documents.sheets.common import FIELD, as_result, text_cell, without_fields
from graphs.documents.sheets.number_formats import readable
from graphs.documents.sheets.ods_styles import Styles

_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_DRAW = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
_PARTS = (f"{_OFFICE}automatic-styles", *(_TABLE + name for name in ("table", "table-column", "table-row")))
_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
_FILLED_IN_PRINT = ("page-number", "page-count", "date", "time", "sheet-name", "file-name", "title")
_MANIFEST = "META-INF/manifest.xml"
_MOST_ROWS, _MOST_COLUMNS = 2**20, 2**14


def sheets_in(package: Package) -> Iterator[SheetBuilder]:
    if _MANIFEST in package.names and package.xml(_MANIFEST).find(".//{*}encryption-data") is not None:
        raise Unreadable("encrypted")
    styles = Styles()
    if "styles.xml" in package.names:
        styles.add(package.xml("styles.xml"))
    reader = _SheetReader(styles)
    content = package.archive.open("content.xml")
    for _event, element in etree.iterparse(content, tag=_PARTS, resolve_entities=False, huge_tree=True):
        match name_of(element):
            case "automatic-styles":
                styles.add(element)
                continue
            case "table-column":
                reader.read_columns(element)
            case "table-row":
                reader.read_row(element)
            case "table":
                yield reader.finished(element)
                reader = _SheetReader(styles)
        element.clear()


class _SheetReader:
    def __init__(self, styles: Styles) -> None:
        self.styles = styles
        self.sheet = SheetBuilder("")
        self.column_styles: list[str] = []
        self.row = self.cells = 0

    def read_columns(self, element: Element) -> None:
        start = len(self.column_styles)
        count = min(int(element.get(f"{_TABLE}number-columns-repeated", 1)), _MOST_COLUMNS - start)
        self.column_styles += [element.get(f"{_TABLE}default-cell-style-name", "")] * count
        if element.get(f"{_TABLE}visibility") == "collapse":
            self.sheet.hidden_columns.update(range(start, start + count))

    def read_row(self, row: Element) -> None:
        """A run of equal rows or cells is written once, with its length."""
        height, column = int(row.get(f"{_TABLE}number-rows-repeated", 1)), 0
        for element in row:
            width = int(element.get(f"{_TABLE}number-columns-repeated", 1))
            if element.tag == f"{_TABLE}table-cell" and (cell := self._cell(element, column)):
                self.cells += height * width
                if self.cells > CELLS:
                    raise Unreadable("too_large")
                for number in range(self.row, self.row + height):
                    self.sheet.cells[number].update(dict.fromkeys(range(column, column + width), cell))
                rows, columns = (int(element.get(f"{_TABLE}number-{each}-spanned", 1)) for each in ("rows", "columns"))
                if rows * columns > 1:
                    self.sheet.spans.append(Span(self.row, column, rows, columns))
            column += width
        is_in_group = next(row.iterancestors(f"{_TABLE}table-row-group"), None) is not None
        if row.get(f"{_TABLE}visibility") == "collapse" and not is_in_group:
            self.sheet.hidden_rows.update(range(self.row, min(self.row + height, _MOST_ROWS)))
        self.row += height

    def finished(self, table: Element) -> SheetBuilder:
        sheet, style = self.sheet, table.get(f"{_TABLE}style-name", "")
        sheet.name, sheet.is_hidden = table.get(f"{_TABLE}name", ""), self.styles.is_hidden(style)
        for shape in table.iterfind(f"{_TABLE}shapes/*"):
            self._read_shape(shape)
        if (page := self.styles.page_of(style)) is not None:
            sheet.page_header, sheet.page_footer = (self._printed(page, kind) for kind in ("header", "footer"))
        return sheet

    def _cell(self, element: Element, column: int) -> Cell | None:
        lines, comments, link = [], "", ""
        for child in element:
            if child.tag == f"{_TEXT}p":
                lines.append(self._text(child))
                link = link or (attribute(child.find(f".//{_TEXT}a"), "href") if len(child) else "")
            elif child.tag == f"{_OFFICE}annotation":
                comments += marks.comment("", " ".join(map(self._text, child.iter(f"{_TEXT}p"))))
            else:
                self._read_shape(child)
        kind = element.get(f"{_OFFICE}value-type", "string")
        if not lines and f"{_OFFICE}value-type" not in element.attrib and element.get(f"{_TABLE}formula"):
            return UNSAVED if f"{_OFFICE}string-value" not in element.attrib else None
        style = element.get(f"{_TABLE}style-name") or "".join(self.column_styles[column : column + 1])
        if kind == "float" and lines in (["TRUE"], ["FALSE"]):  # as LibreOffice saves those that came from Excel
            cell = Cell(lines == ["TRUE"], lines[0])
        elif kind in ("string", "void"):
            cell = text_cell("\n".join(lines) or element.get(f"{_OFFICE}string-value", ""))
        else:
            code = self.styles.format_code(style) or ("0%" if kind == "percentage" else "")
            value = _value(element, kind, code)
            cell = Cell(value, readable(value, code), code)
        if formula := element.get(f"{_TABLE}formula"):
            cell = as_result(cell, formula)
        if self.styles.is_struck(style):
            cell = cell._replace(is_struck=True)
        if comments or link:
            return cell._replace(link=link, comments=comments)
        return cell if cell.text else None

    def _read_shape(self, shape: Element) -> None:
        if shape.find(f".//{_DRAW}object") is not None:
            self.sheet.remarks.append(CHARTS_UNREAD)
        elif shape.find(f".//{_DRAW}image") is not None:
            self.sheet.remarks.append(PICTURES_UNREAD)
        self.sheet.text_boxes.append("\n".join(map(self._text, shape.iter(f"{_TEXT}p"))))

    def _text(self, element: Element) -> str:
        text = element.text or ""
        for child in element:
            if (name := name_of(child)) == "s":
                text += " " * min(int(attribute(child, "c", "1")), 100)
            elif name == "span":
                text += self.styles.marked(self._text(child), attribute(child, "style-name"))
            elif name in _FILLED_IN_PRINT and next(child.iterancestors("{*}master-page"), None) is not None:
                text += FIELD
            else:
                text += {"tab": "\t", "line-break": "\n"}.get(name) or self._text(child)
            text += child.tail or ""
        return text

    def _printed(self, page: Element, kind: str) -> str:
        areas = (each for each in page if name_of(each).startswith(kind) and attribute(each, "display") != "false")
        sections = (without_fields(self._text(line)) for area in areas for line in area.iter(f"{_TEXT}p"))
        return " · ".join(dict.fromkeys(filter(None, sections)))


def _value(element: Element, kind: str, code: str) -> bool | float | date | time | timedelta:
    if kind == "boolean":
        return element.get(f"{_OFFICE}boolean-value") == "true"
    if kind == "date":
        moment = datetime.fromisoformat(element.get(f"{_OFFICE}date-value", "")).replace(tzinfo=None)
        return moment.date() if moment.time() == time() else moment
    if kind == "time" and (found := _DURATION.fullmatch(element.get(f"{_OFFICE}time-value", ""))):
        days, hours, minutes, seconds = (float(part or 0) for part in found.groups()[1:])
        length = timedelta(days, round(seconds, 3), hours=hours, minutes=minutes) * (-1 if found[1] else 1)
        return length if length.days or "[h" in code else (datetime.min + length).time()
    number = float(element.get(f"{_OFFICE}value", ""))
    return int(number) if number % 1 == 0 and abs(number) < 2**53 else number
