"""What a chat shows of a graph's entry: its fields, its greeting and its suggestions."""

from typing import Any

from graphs.engine.plan import Plan
from graphs.nodes.support.fields import Field

_HARMLESS = ("number", "boolean", "choice")


def chat_form(plan: Plan, for_its_editors: bool) -> dict[str, Any]:
    if not plan.entry:
        return {}
    settings = plan.entry.settings
    return {
        "fields": [_field(field, for_its_editors) for field in settings["variables"]],
        "is_form": settings["form"],
        "greeting": settings["greeting"],
        "suggestions": [] if settings["form"] else settings["suggestions"],
    }


def _field(field: Field, for_its_editors: bool) -> Field:
    """A default that is text may be part of a prompt, so a published page is not shown it."""
    has_default = field["default"] not in (None, "")
    is_shown = has_default and (for_its_editors or field["type"] in _HARMLESS)
    return field | {"default": field["default"] if is_shown else "", "required": field["required"] and not has_default}
