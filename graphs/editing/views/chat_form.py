"""What a chat shows of a graph's entry: its fields, its greeting and its suggestions."""

from typing import Any

from graphs.engine.plan import Plan
from graphs.inputs.fields import as_offered


def chat_form(plan: Plan, for_its_editors: bool) -> dict[str, Any]:
    if not plan.entry:
        return {}
    settings = plan.entry.settings
    return {
        "fields": [as_offered(field, for_its_editors) for field in settings["variables"]],
        "is_form": settings["form"],
        "greeting": settings["greeting"],
        "suggestions": [] if settings["form"] else settings["suggestions"],
    }
