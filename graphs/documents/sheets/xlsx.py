"""Reads XLSX and XLSM.

openpyxl decodes the rows one at a time. Its `load_workbook` is not used: that keeps either a formula or its value,
makes a cell for each place in a merged range, drops text boxes, and refuses a file over a style that it does not know.
"""

from collections.abc import Iterator
from datetime import date, time, timedelta
from typing import Any
from xml.etree.ElementTree import iterparse

from openpyxl.packaging.relationship import get_rels_path
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.xml.constants import SHEET_MAIN_NS

from graphs.documents import marks
from graphs.documents.archives import Package
from graphs.documents.contents import Unreadable
from graphs.documents.elements import attribute, name_of, text_in
from graphs.documents.grids import Span
from graphs.documents.office.drawings import main_part, prepare_drawings
from graphs.documents.prepared import CHARTS_UNREAD, OBJECTS_UNREAD
from graphs.documents.sheets.cells import CELLS, PICTURES_UNREAD, UNSAVED, Cell, SheetBuilder
from graphs.documents.sheets.common import BUILT_IN_CODES, as_result, number_cell, printed_text, struck, text_cell
from graphs.documents.sheets.number_formats import readable

_MAIN = f"{{{SHEET_MAIN_NS}}}"
_ROW, _FORMULA, _INLINE_TEXT = f"{_MAIN}row", f"{_MAIN}f", f"{_MAIN}is"
_ON = ("1", "true")
_SHIFTS = {"superscript": marks.raised, "subscript": marks.lowered}


def sheets_in(package: Package) -> Iterator[SheetBuilder]:
    book = package.xml(main := main_part(package))
    parts = {each.id: each.part for each in package.relationships(main)}
    decoder = _CellDecoder(package, main)
    people = (person for part in package.related(main, "person") for person in package.xml(part))
    authors = {attribute(person, "id"): attribute(person, "displayName") for person in people}
    for listed in book.iterfind("{*}sheets/{*}sheet"):
        sheet = SheetBuilder(unescape(attribute(listed, "name")))
        sheet.is_hidden = attribute(listed, "state", "visible") != "visible"
        if not sheet.is_hidden and attribute(listed, "id"):
            part = parts[attribute(listed, "id")]
            _check_size(package, part)
            root = decoder.read_rows(package, part, sheet)
            _read_layout(root, sheet)
            _read_links(root, package, part, sheet)
            _read_comments(package, part, authors, sheet)
            _read_drawings(package, part, sheet)
        yield sheet


def _check_size(package: Package, part: str) -> None:
    """Counting the ends of cells takes a fiftieth of the time that decoding them does."""
    with package.archive.open(part) as file:
        if sum(block.count(b"</c>") for block in iter(lambda: file.read(1 << 20), b"")) > CELLS:
            raise Unreadable("too_large")


class _CellDecoder(WorkSheetParser):
    def __init__(self, package: Package, main: str) -> None:
        super().__init__(None, _shared_strings(package, main), data_only=True)
        self.is_strict = not str(package.xml(main).tag).startswith(_MAIN)
        is_1904 = attribute(package.xml(main).find("{*}workbookPr"), "date1904") in _ON
        self.epoch = MAC_EPOCH if is_1904 else WINDOWS_EPOCH
        self.awaits_calculation = attribute(package.xml(main).find("{*}calcPr"), "fullCalcOnLoad") in _ON
        self.codes, self.struck_styles = _format_codes(package, main), _struck_styles(package, main)
        self.numbers: dict[tuple[float, int], Cell] = {}  # most values recur, and formatting one takes long

    def read_rows(self, package: Package, part: str, sheet: SheetBuilder) -> Any:
        """Returns the rest of the sheet's XML."""
        self.sheet, self.row_counter = sheet, 0
        self.zero_results: list[tuple[int, int]] = []
        self.has_other_results = False
        for _event, element in iterparse(package.archive.open(part)):
            if self.is_strict:  # "Strict Open XML" differs in its namespace
                element.tag = _MAIN + name_of(element)
            if element.tag == _ROW:
                self.parse_row(element)
                if element.get("hidden") in _ON and element.get("outlineLevel", "0") == "0":
                    sheet.hidden_rows.add(self.row_counter - 1)
                self.row_dimensions.clear()
                element.clear()
        if self.awaits_calculation and not self.has_other_results:  # programs that cannot calculate write zeros
            for row, column in self.zero_results:
                sheet.cells[row][column] = UNSAVED
        return element

    def parse_cell(self, element: Any) -> None:
        if not len(element):  # it has only a style
            self.col_counter += 1
            return
        if (inline := element.find(_INLINE_TEXT)) is not None:
            element.remove(inline)
        found, formula = super().parse_cell(element), element.findtext(_FORMULA)
        row, column = found["row"] - 1, found["column"] - 1
        match value := found["value"] if inline is None else _rich_text(inline):
            case Cell():
                cell = value
            case None:  # a formula that gave an empty text has the type of a text
                if found["data_type"] != "n" or formula is None:
                    return
                cell = UNSAVED
            case str():
                cell = text_cell(unescape(value))
            case bool() | date() | time() | timedelta():
                cell = Cell(value, readable(value, code := self.codes.get(found["style_id"], "")), code)
            case _:
                cell = self._number(value, found["style_id"])
        if formula is not None and cell is not UNSAVED:
            cell = as_result(cell, formula)
            if value == 0:
                self.zero_results.append((row, column))
            else:
                self.has_other_results = True
        if found["style_id"] in self.struck_styles and cell.text:
            cell = cell._replace(is_struck=True)
        if cell.text or cell is UNSAVED:
            self.sheet.cells[row][column] = cell

    def _number(self, value: float, style: int) -> Cell:
        if not (cell := self.numbers.get((value, style))):
            if len(self.numbers) > 100_000:
                self.numbers.clear()
            cell = self.numbers[value, style] = number_cell(value, self.codes.get(style, ""), self.epoch)
        return cell


def _shared_strings(package: Package, main: str) -> list[Cell]:
    strings = []
    # 1C writes the part's name with a capital, and refers to it without.
    named = [name for name in package.names if name.lower() == "xl/sharedstrings.xml"]
    for part in (package.related(main, "sharedStrings") or named)[:1]:
        for _event, element in iterparse(package.archive.open(part)):
            if element.tag.endswith("}si"):
                strings.append(text_cell(unescape(_rich_text(element))))
                element.clear()
    return strings


def _rich_text(string: Any) -> str:
    """Without the phonetic guides of Japanese."""
    text = ""
    for child in string:
        if child.tag.endswith("}t"):
            text += child.text or ""
        elif child.tag.endswith("}r"):
            shift = _SHIFTS.get(attribute(child.find("{*}rPr/{*}vertAlign"), "val"), str)
            run = shift(child.findtext("{*}t", ""))
            text += struck(run) if _is_on(child.find("{*}rPr/{*}strike")) else run
    return text


def _is_on(switch: Any) -> bool:
    return switch is not None and attribute(switch, "val", "1") in _ON


def _struck_styles(package: Package, main: str) -> set[int]:
    for styles in map(package.xml, package.related(main, "styles")):
        fonts = {str(at) for at, font in enumerate(styles.iterfind("{*}fonts/*")) if _is_on(font.find("{*}strike"))}
        return {at for at, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")) if style.get("fontId") in fonts}
    return set()


def _format_codes(package: Package, main: str) -> dict[int, str]:
    """By the number of a cell's style."""
    for styles in map(package.xml, package.related(main, "styles")):
        own = styles.iterfind("{*}numFmts/{*}numFmt")
        codes = BUILT_IN_CODES | {int(attribute(each, "numFmtId")): attribute(each, "formatCode") for each in own}
        used = (int(attribute(each, "numFmtId", "0")) for each in styles.iterfind("{*}cellXfs/{*}xf"))
        return {style: codes.get(number, "") for style, number in enumerate(used)}
    return {}


def _span(reference: str) -> Span:
    left, top, right, bottom = range_boundaries(reference)
    left, top = left or 1, top or 1  # whole rows or columns name only two edges
    return Span(top - 1, left - 1, (bottom or 2**20) - top + 1, (right or 2**14) - left + 1)


def _read_layout(root: Any, sheet: SheetBuilder) -> None:
    sheet.spans += (_span(each.get("ref")) for each in root.iterfind("{*}mergeCells/{*}mergeCell"))
    for columns in root.iterfind("{*}cols/{*}col"):
        if columns.get("hidden") in _ON or float(columns.get("width", 1)) == 0:
            sheet.hidden_columns.update(range(int(columns.get("min")) - 1, min(int(columns.get("max")), 2**14)))
    has_filter = attribute(root.find("{*}sheetPr"), "filterMode") in _ON or root.find("{*}autoFilter") is not None
    if has_filter or root.find("{*}tableParts/*") is not None:  # a table has a filter of its own
        sheet.hidden_rows.clear()

    def printed(kind: str) -> str:
        found = (root.findtext(f"{{*}}headerFooter/{{*}}{page}{kind}", "") for page in ("first", "odd", "even"))
        return "\n".join(dict.fromkeys(filter(None, (printed_text(unescape(text)) for text in found))))

    sheet.page_header, sheet.page_footer = printed("Header"), printed("Footer")
    if root.find("{*}oleObjects") is not None:
        sheet.remarks.append(OBJECTS_UNREAD)


def _read_links(root: Any, package: Package, part: str, sheet: SheetBuilder) -> None:
    if (listing := get_rels_path(part)) not in package.names:
        return
    addresses = {each.get("Id"): attribute(each, "Target") for each in package.xml(listing)}
    for link in root.iterfind("{*}hyperlinks/{*}hyperlink"):
        if address := addresses.get(attribute(link, "id")):
            fragment = link.get("location")
            sheet.add_link(*_span(link.get("ref"))[:2], f"{address}#{fragment}" if fragment else address)


def _read_comments(package: Package, part: str, authors: dict[str, str], sheet: SheetBuilder) -> None:
    """Excel also saves each thread of comments as a note, for older programs."""
    threads = set()
    for comments in map(package.xml, package.related(part, "threadedComment")):
        for comment in comments.iterfind("{*}threadedComment"):
            threads.add(reference := attribute(comment, "ref"))
            author, text = authors.get(attribute(comment, "personId"), ""), text_in(comment.find("{*}text"))
            sheet.add_comment(*_span(reference)[:2], marks.comment(author, text))
    for notes in map(package.xml, package.related(part, "comments")):
        for text in notes.iterfind("{*}commentList/{*}comment/{*}text"):
            if (reference := attribute(text.getparent(), "ref")) not in threads:  # a note begins with its author
                sheet.add_comment(*_span(reference)[:2], marks.comment("", unescape(_rich_text(text))))


def _read_drawings(package: Package, part: str, sheet: SheetBuilder) -> None:
    for drawing in map(package.xml, package.related(part, "drawing")):
        for unseen in drawing.xpath("//*[local-name()='Fallback'] | //*[*/*[local-name()='cNvPr'][@hidden='1']]"):
            unseen.clear()
        sheet.remarks += prepare_drawings(drawing)
        if drawing.find(".//{*}pic") is not None:
            sheet.remarks.append(PICTURES_UNREAD)
        if drawing.find(".//{*}chart") is not None:
            sheet.remarks.append(CHARTS_UNREAD)
        for box in drawing.iter("{*}txBody"):
            lines = ("".join(text_in(each) or " " for each in line.iter("{*}t", "{*}br")) for line in box.iter("{*}p"))
            sheet.text_boxes.append("\n".join(lines))
    if any(name.startswith("xl/richData/") for name in package.names):  # pictures placed in cells
        sheet.remarks.append(PICTURES_UNREAD)
