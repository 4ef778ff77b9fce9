"""Reads HTML."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import urljoin

from html_to_markdown import ConversionOptions, PreprocessingOptions, convert
from selectolax.lexbor import LexborHTMLParser, LexborNode

from graphs.documents import marks
from graphs.documents.contents import Contents, Unreadable
from graphs.documents.decoding import require_text
from graphs.documents.grids import Span
from graphs.documents.layouts import NO_NAME, table_as_markdown
from graphs.documents.styles import apply_styles
from graphs.engine.phrases import Phrase, _

TABLE_CELLS = 2_000_000  # with those that merged cells cover
LARGE_PICTURE = 300  # pixels each way, as the page gives them

_NOT_CONTENT = "script, style, template, noscript, nav, [role=navigation], dialog:not([open]), datalist"
_MAYBE_NAVIGATION = (
    ":is(header, footer, aside) :is(ul, ol), "
    ":is(div, ul, ol, aside):is(.nav, .navbar, .navigation, .menu, .sidebar, .breadcrumb, .breadcrumbs, .pagination)"
)
_CELL_ROLES = ("cell", "gridcell", "columnheader", "rowheader")
_NO_VALUE = ("hidden", "password", "submit", "reset", "button", "image", "file")
_LETTERED = {"a": "lower_alpha", "A": "upper_alpha", "i": "lower_roman", "I": "upper_roman"}
# Unicode noncharacters carry through the converter what it would change.
_BACKSLASH = "\ufdd0"
_TABLE = re.compile("\ufdd1(\\d+)\ufdd1")
_LETTERS = "\ufdd2"  # before the label of a list's item, which replaces the number that the converter gives it


def read_html(content: bytes, address: str = "") -> Contents:
    """Its links are completed with `address`."""
    text, encoding = require_text(content)
    return read_page(text, f"HTML, {encoding}", address)


def read_page(html: str, read_as: str, address: str = "", style_sheets: Iterable[str] = ()) -> Contents:
    page = LexborHTMLParser(html)
    title = next((each.text() for each in page.css("title:not(svg title)")), "")
    if base := page.css_first("base[href]"):
        address = address and urljoin(address, base.attrs.get("href"))
    apply_styles(page, style_sheets)
    for node in (*page.css(_NOT_CONTENT), *filter(_is_navigation, page.css(_MAYBE_NAVIGATION))):
        node.decompose(recursive=False)
    remarks = list(_remarks_on(page))
    _write_fields(page)
    _write_tables(page)
    _write_marks(page)
    text = _Converter(address).markdown_of(page.body) if page.body else ""
    text = re.sub("[\xad\u200b]", "", text)  # places where a word may be broken
    return Contents([(None, text)], read_as, remarks, " ".join(title.split()))


def _is_navigation(node: LexborNode) -> bool:
    """Whether all its words are links to pages. A restaurant's menu or a footer's address has others."""
    links = node.css("a[href]:not([href^='mailto:'], [href^='tel:'])")
    return len(links) > 1 and len(re.findall(r"\w", node.text())) == len(
        re.findall(r"\w", "".join(each.text() for each in links))
    )


def _remarks_on(page: LexborHTMLParser) -> Iterator[Phrase]:
    """Most pictures and frames of a page are decoration, so only those that it sets apart or shows large count."""
    large = (each for each in page.css("img") if min(_number(each, "width"), _number(each, "height")) >= LARGE_PICTURE)
    if pictures := {*large, *page.css("figure img")}:
        yield _("Pictures that were not read: %(count)s.", count=len(pictures))
    if any(_number(each, "height", default=150) > 1 for each in page.css("iframe, frame, object[data], embed")):
        yield _("Frames and other embedded content were not read.")


def _write_fields(page: LexborHTMLParser) -> None:
    """Each field of a form becomes its value."""
    for field in page.css("input, select, textarea"):
        kind = (field.attrs.get("type") or "").lower()
        if field.tag == "select":
            first = [] if "multiple" in field.attrs else field.css("option")[:1]
            value = ", ".join(option.text().strip() for option in field.css("option[selected]") or first)
        elif kind in ("checkbox", "radio"):
            value = marks.tick("checked" in field.attrs)
        else:
            value = "" if kind in _NO_VALUE else field.text() or field.attrs.get("value") or ""
        field.replace_with(f" {value} ")
    page.unwrap_tags(["label"])  # the converter would join two of them into one word


def _write_tables(page: LexborHTMLParser) -> None:
    """Blocks that are laid out as a table, and say so by their roles, become one."""
    for block in reversed(page.css(":is([role=table], [role=grid]):not(table)")):  # inner ones first
        rows = _rows_of(block)
        if not any(rows):
            continue
        html = "".join("<tr>" + "".join(map(_as_cell, row)) for row in rows)
        for cell in (cell for row in rows for cell in row):
            cell.inner_html = ""
        block.insert_after(LexborHTMLParser(f"<table>{html}</table>").css("table")[0])


def _rows_of(block: LexborNode) -> list[list[LexborNode]]:
    """Its own cells. Whatever stands within a cell is that cell's content, whichever role it has."""
    rows: list[list[LexborNode]] = []
    pending: list[tuple[LexborNode, list[LexborNode]]] = [(block, [])]  # each with the row that it is in
    while pending:
        node, row = pending.pop()
        role = node.attributes.get("role")
        if role == "row" and node.tag != "tr":
            row = []
            rows.append(row)
        if role in _CELL_ROLES:
            row.append(node)
        elif node is block or role not in ("table", "grid"):
            pending += [(child, row) for child in node.iter() if child.is_element_node][::-1]
    return rows


def _as_cell(block: LexborNode) -> str:
    tag = "th" if (block.attrs.get("role") or "").endswith("header") else "td"
    spans = f"colspan={_number(block, 'aria-colspan', default=1)} rowspan={_number(block, 'aria-rowspan', default=1)}"
    return f"<{tag} {spans}>{block.inner_html or ''}</{tag}>"


def _write_marks(page: LexborHTMLParser) -> None:
    for shift, write in (("sup", marks.raised), ("sub", marks.lowered)):
        for node in reversed(page.css(f"{shift}, [data-shown-as={shift}]:not(td, th, tr, p, div)")):
            node.replace_with(write(node.text()))
    for node in page.css("strike, [data-shown-as=s]:not(s, del, strike)"):
        for piece in [each for each in node.traverse(include_text=True) if each.is_text_node]:
            if core := (text := piece.text_content or "").strip():
                piece.replace_with(text.replace(core, f"~~{core}~~"))
    for picture in page.css("td img[alt], th img[alt]"):  # an icon may be a cell's value, such as "Yes"
        if picture.parent and not picture.parent.text().strip() and _number(picture, "width") < 50:
            picture.replace_with(picture.attrs.get("alt") or "")
    for cell in page.css("td"):
        if not cell.text().strip() and (icon := cell.css_first(":is(svg, i, span):is([aria-label], [title])")):
            icon.insert_before(icon.attrs.get("aria-label") or icon.attrs.get("title") or "")
    for link in page.css("a[href]"):
        if link.text().strip() in ("", "#", "¶"):  # a picture's, or a heading's to itself
            link.replace_with(" ")
    for listing in reversed(page.css("ol")):  # inner ones first
        if "type" in listing.attrs or "reversed" in listing.attrs or listing.css_first("li[value]"):
            _write_labels(listing)
    for drawing in page.css("svg"):
        drawing.replace_with(" ".join(each.text() for each in drawing.css("text")))


def _write_labels(listing: LexborNode) -> None:
    """The converter only counts upwards, and in digits."""
    kind = _LETTERED.get(listing.attrs.get("type") or "", "decimal")
    items = [each for each in listing.iter() if each.tag == "li"]
    step = -1 if "reversed" in listing.attrs else 1
    number = _number(listing, "start", default=len(items) if step < 0 else 1)
    for item in items:
        number = _number(item, "value", default=number)
        item.inner_html = f"{_LETTERS}{marks.list_label(kind, number)} {item.inner_html}"
        number += step


class _Converter:
    def __init__(self, address: str) -> None:
        self.options = ConversionOptions(
            extract_metadata=False,
            skip_images=True,
            highlight_style="none",
            hidden_content="all",  # what is hidden has been removed
            base_url=address or None,
            preprocessing=PreprocessingOptions(enabled=False),  # it would drop forms, and a header that holds a menu
        )
        self.tables: list[str] = []

    def markdown_of(self, body: LexborNode) -> str:
        body.unwrap_tags(["font", "span"])  # old pages leave thousands open, and the converter's depth is limited
        for table in reversed(body.css("table")):  # inner ones first
            self.tables.append(self._table(table))
            table.inner_html = ""
            table.insert_before(LexborHTMLParser(f"<p>\ufdd1{len(self.tables) - 1}\ufdd1</p>").css("p")[0])
            table.decompose()
        return self._content(body)

    def _content(self, node: LexborNode) -> str:
        if next(node.iter(), None) is None:
            return " ".join(node.text().split())
        html = (node.inner_html or "").replace("\\", _BACKSLASH)
        converted = convert(html, self.options)
        if any("depth" in warning.message.lower() for warning in converted.warnings):
            raise Unreadable(
                _("The page's elements are nested too deeply to be read. Save it as a PDF in your browser.")
            )
        # With the page's own backslashes out of the way, each that is left is an escape.
        text = (converted.content or "").replace("\\", "").replace(_BACKSLASH, "\\")
        text = re.sub(rf"(?:\d{{1,9}}[.)] )?{_LETTERS}", "", text)
        return _TABLE.sub(lambda found: f"\n\n{self.tables[int(found[1])]}\n\n", text).strip()

    def _table(self, table: LexborNode) -> str:
        holds_blocks = "\ufdd1" in table.text() or bool(table.css_first("h1, h2, h3"))
        if table.attrs.get("role") in ("presentation", "none"):  # mails give that role to tables of figures too
            holds_blocks |= bool(table.css_first("p + p, ul, ol"))
        is_layout = holds_blocks and not table.css_first("thead, th + th, th + td")
        if not is_layout and len(table.css("td, th")) > len(table.css("tr")) > 1:
            table.unwrap_tags(["b", "strong", "i", "em"])  # so that a value reads as it does in a sheet
        groups = [group.css("tr") for name in ("thead", "tbody", "tfoot") for group in table.css(name)]
        rows: list[list[str]] = []
        spans: list[Span] = []
        for group in groups:
            self._add_rows(group, rows, spans)
        captions = [self._content(caption) for caption in table.css("caption")]
        header_rows = _header_rows([row for group in groups for row in group])
        if header_rows == 1 and not is_layout and sum(map(bool, rows[0])) > 1 and not rows[0][-1]:
            last = len(rows[0]) - 1
            if any(any(row[last : last + 1]) for row in rows[1:]):
                rows[0][last] = NO_NAME  # as the column of each row's buttons has
        return "\n\n".join([*captions, table_as_markdown(rows, spans, header_rows, is_layout)])

    def _add_rows(self, group: list[LexborNode], rows: list[list[str]], spans: list[Span]) -> None:
        covered: set[tuple[int, int]] = set()
        end = len(rows) + len(group)
        for down, row in enumerate(group, len(rows)):
            cells: list[str] = []
            for cell in row.css("td, th"):
                while (down, len(cells)) in covered:
                    cells.append("")
                # The limits are those of browsers, where a height of 0 reaches the end of the group.
                height = min(_number(cell, "rowspan", default=1) or end, end - down)
                width = min(_number(cell, "colspan") or 1, 1_000)
                if height * width > 1:
                    if len(covered) + height * width > TABLE_CELLS:
                        raise Unreadable("too_large")
                    spans.append(Span(down, len(cells), height, width))
                    covered.update((down + y, len(cells) + x) for y in range(height) for x in range(width))
                cells += [self._content(cell), *[""] * (width - 1)]
            if len(cells) * end > TABLE_CELLS:
                raise Unreadable("too_large")
            rows.append(cells)


def _header_rows(rows: list[LexborNode]) -> int | None:
    """How many rows the page marks as the header, or None if it does not tell."""
    for count, row in enumerate(rows):
        is_in_head = row.parent is not None and row.parent.tag == "thead"
        leads_alone = not any(cell.text().strip() for cell in row.css("td, th")[1:])
        names_a_section = count > 0 and leads_alone and not rows[count - 1].css_first("[rowspan]:not([rowspan='1'])")
        if not is_in_head and (names_a_section or any(cell.text().strip() for cell in row.css("td"))):
            return count if count or all(each.css_first("th") for each in rows) else None
    return None


def _number(node: LexborNode, name: str, default: int = 0) -> int:
    found = re.match(r"\s*(\d{1,9})", node.attrs.get(name) or "")
    return int(found[1]) if found else default
