"""Filters for a text that a person is asked to approve, which must be shown whole and exactly."""

import re
import unicodedata

from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from graphs.engine.values import as_text, parse_json

register = template.Library()

_NOT_PLAIN_ASCII = re.compile(r"[^ -~\t\n]")
# Controls, format characters (zero widths, changes of direction), halves of surrogates, line and paragraph separators
_UNSEEN_CATEGORIES = {"Cc", "Cf", "Cs", "Zl", "Zp"}
_JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"


@register.filter
def exactly(text: str) -> SafeString:
    """Escaped HTML, in which a character that would be invisible, or would reorder others, shows as its code."""
    return mark_safe(_NOT_PLAIN_ASCII.sub(_revealed, escape(text.replace("\r\n", "\n"))))


@register.filter
def arguments(text: str) -> list[tuple[str, str]]:
    """The names and values in the JSON of a tool call. A text is given as the tool will get it, with no escapes."""
    try:
        parsed = parse_json(text)
    except ValueError:
        return []
    pairs = parsed.items() if isinstance(parsed, dict) else ()
    return [(name, "null" if value is None else as_text(value)) for name, value in pairs]


def _revealed(found: re.Match[str]) -> str:
    character, before = found[0], found.string[found.start() - 1 : found.start()]
    is_spelling = character in _JOINERS and not before.isascii()  # emoji and Persian are written with these
    if is_spelling or unicodedata.category(character) not in _UNSEEN_CATEGORIES:
        return character
    return f"<mark>U+{ord(character):04X}</mark>"
