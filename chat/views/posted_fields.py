"""What a plain form posts for typed fields, which `chat/variable.html` draws."""

from django.http import HttpRequest

from graphs.nodes.support.fields import Field


def posted_values(request: HttpRequest, fields: list[Field]) -> dict[str, str]:
    values = {}
    for field in fields:
        text = request.POST.get(f"field-{field['name']}")
        if field["type"] == "boolean":
            values[field["name"]] = "false" if text is None else "true"
        elif text is not None:
            values[field["name"]] = text.replace("\r\n", "\n")
    return values
