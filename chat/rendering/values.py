"""An object or a list, as a person would lay it out."""

import json

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from graphs.engine import limits
from graphs.engine.values import Value, as_text, is_nested_deeper

LAID_OUT_CHARS = 100_000
TABLE_COLUMNS = 8


def render(text: str) -> str:
    """`text` is the value's JSON."""
    if len(text) > LAID_OUT_CHARS or is_nested_deeper(value := json.loads(text), limits.NESTING):
        return format_html("<pre>{}</pre>", text)
    return format_html('<div class="laid-out">{}</div>', _html(value))


def _html(value: Value) -> SafeString:
    if value and isinstance(value, dict):
        pairs = ((name, _html(each)) for name, each in value.items())
        return format_html("<dl>{}</dl>", format_html_join("", "<dt>{}</dt><dd>{}</dd>", pairs))
    if value and isinstance(value, list):
        return _table(value) if _are_alike(value) else format_html("<ul>{}</ul>", _each("<li>{}</li>", value))
    return format_html("<span>{}</span>", "–" if value in (None, "", [], {}) else as_text(value))


def _are_alike(rows: list[Value]) -> bool:
    first = rows[0]
    if len(rows) < 2 or not isinstance(first, dict) or not 0 < len(first) <= TABLE_COLUMNS:
        return False
    return all(isinstance(row, dict) and row.keys() == first.keys() for row in rows)


def _table(rows: list[dict[str, Value]]) -> SafeString:
    names = list(rows[0])
    body = format_html_join("", "<tr>{}</tr>", ((_each("<td>{}</td>", [row[name] for name in names]),) for row in rows))
    return format_html("<table><thead><tr>{}</tr></thead><tbody>{}</tbody></table>", _each("<th>{}</th>", names), body)


def _each(tag: str, values: list[Value]) -> SafeString:
    return format_html_join("", tag, ((_html(value),) for value in values))
