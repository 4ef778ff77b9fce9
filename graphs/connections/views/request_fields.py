"""Form fields for what a connection adds to each request: headers, and fields of the body."""

import json
import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from graphs.engine.values import parse_json

LONGEST = 10_000

_HEADER = re.compile(r"([A-Za-z0-9_-]+)\s*:\s*([!-~][ -~]*)")
_OUR_HEADERS = ("host", "connection", "content-length", "content-type", "transfer-encoding", "upgrade", "expect")
_OUR_FIELDS = ("model", "messages", "input", "instructions", "system", "tools", "stream")


class HeadersField(forms.CharField):
    """Lines of `Name: value`, as a dict."""

    def clean(self, value: Any) -> dict[str, str]:
        headers: dict[str, str] = {}
        for number, line in enumerate(super().clean(value).splitlines(), 1):
            if not line.strip():
                continue
            if not (header := _HEADER.fullmatch(line.strip())):
                sentence = _("Line %(line)s is not “Name: value”, in Latin letters, digits and punctuation.")
                raise forms.ValidationError(sentence % {"line": number})
            if header[1].lower() in _OUR_HEADERS:
                raise forms.ValidationError(_("Provod sets “%(name)s” itself.") % {"name": header[1]})
            if header[1].lower() in map(str.lower, headers):
                raise forms.ValidationError(_("The name “%(name)s” is used twice.") % {"name": header[1]})
            headers[header[1]] = header[2]
        return headers


class SecretTextarea(forms.Textarea):
    """Like a password's field, it never sends back what was typed."""

    def format_value(self, value: Any) -> None:
        return None


class BodyFieldsField(forms.CharField):
    """A JSON object."""

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, dict):
            return json.dumps(value, indent=2, ensure_ascii=False) if value else ""
        return value

    def clean(self, value: Any) -> dict[str, Any]:
        try:
            fields = parse_json(super().clean(value) or "{}")
        except ValueError as error:
            sentence = _("This is not valid JSON at line %(line)s. Names and texts need straight double quotes.")
            raise forms.ValidationError(sentence % {"line": getattr(error, "lineno", 1)}) from None
        if not isinstance(fields, dict):
            raise forms.ValidationError(_("Write a JSON object, between { and }."))
        if ours := [name for name in fields if name in _OUR_FIELDS]:
            raise forms.ValidationError(_("Provod sets “%(name)s” itself.") % {"name": ours[0]})
        return fields
