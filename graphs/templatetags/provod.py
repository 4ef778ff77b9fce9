"""Tags and filters that every template has."""

import json
import re
from functools import cache
from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from lucide import IconDoesNotExist
from lucide.templatetags.lucide import lucide

from graphs import access
from graphs.costs.totals import as_money
from graphs.documents import plain
from graphs.engine import limits
from graphs.infra import addresses
from graphs.inputs import files
from graphs.inputs.files import too_large
from graphs.models import MemberRole
from graphs.models.fields import storable

register = template.Library()

SHOWN_CHARS = 50_000
MIDDLING_WORD, LONG_WORD = 8, 10


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    try:
        return mark_safe(lucide(name, size=16, **{"class": "icon", "aria_hidden": "true"}))
    except IconDoesNotExist:  # an installed node type may name any, and must not take the editor down
        return icon("puzzle")


@register.filter
def as_json(value: Any) -> str:
    return json.dumps(value, default=str)


@register.filter
def shown(value: Any) -> str:
    """A value for people to read: text as it is, the rest as indented JSON."""
    text = value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False)
    return storable(text if len(text) <= SHOWN_CHARS else f"{text[:SHOWN_CHARS]}…")


@register.filter
def blocks(passage: str) -> list[plain.Block]:
    return list(plain.blocks_of(passage))


@register.filter
def breakable(title: object) -> str:
    """So that A_NAME_LIKE_THIS wraps between its words."""
    return str(title).replace("_", "_\N{ZERO WIDTH SPACE}")


@register.filter
def word_length(title: object) -> str:
    """From afar, a title with a long word is set smaller, so that the word is not broken."""
    longest = max(map(len, re.split(r"[\W_]", str(title))))
    return "long" if longest > LONG_WORD else "middling" if longest > MIDDLING_WORD else "short"


@register.filter
def duration(ms: float) -> str:
    return (
        _("%(number)s ms") % {"number": round(ms)} if ms < 1000 else _("%(number)s s") % {"number": f"{ms / 1000:.1f}"}
    )


register.filter("money", as_money)


@register.simple_tag(takes_context=True)
def tab(context: template.RequestContext, route: str, subject: Any, label: str) -> SafeString:
    url = reverse(route, args=[subject.pk])
    is_first = route in ("editor", "graphs")  # the other tabs' addresses lie under theirs
    is_current = context.request.path == url if is_first else context.request.path.startswith(url)
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, "page" if is_current else "false", label)


@register.filter
def editable(loaded: Any) -> bool:
    return access.role_in(loaded) >= MemberRole.EDITOR


@register.filter
def pairs(mapping: dict[str, Any]) -> list[tuple[str, Any]]:
    """`mapping.items` in a template would find a key named "items" first."""
    return list(mapping.items())


@register.filter
def owned(loaded: Any) -> bool:
    return access.role_in(loaded) is MemberRole.OWNER


@register.simple_tag(takes_context=True)
def absolute(context: template.RequestContext, route: str, *arguments: object) -> str:
    return addresses.absolute(context.request, reverse(route, args=arguments))


@register.simple_tag
def attachment_limits() -> dict[str, object]:
    bulk: dict[str, object] = {"suffixes": " ".join(files.BULK_SUFFIXES), "bytes": files.BULK_FILE_BYTES}
    bulk["too_large"] = too_large(files.BULK_FILE_BYTES).sentence
    return {"bytes": files.FILE_BYTES, "count": files.FILES_PER_MESSAGE, "bulk": bulk}


@register.simple_tag
def size_limit(limit: int) -> SafeString:
    """For a page to refuse a file before sending it. A body past the server's own limit would get no page back."""
    return format_html('data-limit="{}" data-text-too-large="{}"', limit, too_large(limit).sentence)


@register.simple_tag
def message_limit() -> int:
    return limits.MESSAGE_CHARS


@register.simple_tag
def comment_limit() -> int:
    return limits.COMMENT_CHARS
