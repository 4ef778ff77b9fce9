"""An object or a list, as a person would lay it out."""

import json
from decimal import Decimal
from typing import NamedTuple

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from graphs.engine import limits
from graphs.engine.values import Value, as_text, is_nested_deeper
from graphs.tables.rows import Row, days_in, is_long_number, is_table, names_in

LAID_OUT_CHARS = 100_000
SHOWN_ROWS = 100
ROWS_IN_SIGHT = 12  # before the table scrolls, which a phone does not show
MOST_COLUMNS = 200
INNER_COLUMNS = 8  # of a table within another value, which has little room
MOST_PADDED_DECIMALS = 4
SHORT_CELL_CHARS = 24


class Rendered(NamedTuple):
    html: str
    is_table: bool = False  # and so can be downloaded as one


def render(text: str) -> Rendered:
    """`text` is the value's JSON."""
    value = json.loads(text)
    rows = [row for row in value if row is not None] if is_table(value) else []
    if shown := _rows_to_show(rows):
        count = _("Rows: %(count)s. The first %(shown)s are shown.") if len(shown) < len(rows) else ""
        count = count or (_("Rows: %(count)s.") if len(rows) > ROWS_IN_SIGHT else "")
        note = format_html('<p class="help">{}</p>', count % {"count": len(rows), "shown": len(shown)}) if count else ""
        scrolling = format_html('<div class="laid-out scrolling" tabindex="0">{}</div>', _table(shown, names_in(rows)))
        return Rendered(format_html("{}{}", scrolling, note), is_table=True)
    if len(text) > LAID_OUT_CHARS or is_nested_deeper(value, limits.NESTING):
        return Rendered(format_html("<pre>{}</pre>", text), bool(rows))
    return Rendered(format_html('<div class="laid-out">{}</div>', _html(value)))


def _rows_to_show(rows: list[Row]) -> list[Row]:
    shown, chars = list[Row](), 0
    for row in rows[:SHOWN_ROWS] if len(names_in(rows)) <= MOST_COLUMNS else ():
        if (chars := chars + len(as_text(row))) > LAID_OUT_CHARS and shown:
            break
        shown.append(row)
    is_too_large = len(rows) == 1 and chars > LAID_OUT_CHARS
    return [] if is_too_large or is_nested_deeper(shown, limits.NESTING) else shown


def _html(value: Value) -> SafeString:
    if value and isinstance(value, dict):
        pairs = ((name, _html(each)) for name, each in value.items())
        return format_html("<dl>{}</dl>", format_html_join("", "<dt>{}</dt><dd>{}</dd>", pairs))
    if value and isinstance(value, list):
        if _are_alike(value):
            return _table(value, list(value[0]))
        return format_html("<ul>{}</ul>", format_html_join("", "<li>{}</li>", ((_html(each),) for each in value)))
    return format_html("<span>{}</span>", "–" if value in (None, "", [], {}) else as_text(value))


def _are_alike(rows: list[Value]) -> bool:
    first = rows[0]
    if len(rows) < 2 or not isinstance(first, dict) or not 0 < len(first) <= INNER_COLUMNS:
        return False
    return all(isinstance(row, dict) and row.keys() == first.keys() for row in rows)


def _table(rows: list[Row], names: list[str]) -> SafeString:
    looks, columns = zip(*(_column([row.get(name) for row in rows]) for name in names), strict=True)

    def line(tag: str, cells: Value) -> SafeString:
        pairs = ((tag, look, _html(cell), tag) for look, cell in zip(looks, cells, strict=True))
        return format_html("<tr>{}</tr>", format_html_join("", '<{} class="{}">{}</{}>', pairs))

    body = format_html_join("", "{}", ((line("td", cells),) for cells in zip(*columns, strict=True)))
    return format_html("<table><thead>{}</thead><tbody>{}</tbody></table>", line("th", names), body)


def _column(cells: list[Value]) -> tuple[str, list[Value]]:
    """Its class, and its cells as they are shown: amounts with the same decimals, and days without midnight."""
    filled = [cell for cell in cells if cell is not None]
    if filled and all(type(cell) in (int, float) or is_long_number(cell) for cell in filled):
        decimals = max(-int(Decimal(str(cell)).as_tuple().exponent) for cell in filled)
        if 0 < decimals <= MOST_PADDED_DECIMALS:
            return "amount", [cell if cell is None else f"{Decimal(str(cell)):.{decimals}f}" for cell in cells]
        return "amount", cells
    if days := days_in(cells):
        return "short", [day and str(day) for day in days]
    return "short" if all(len(as_text(cell)) <= SHORT_CELL_CHARS for cell in filled) else "long", cells
