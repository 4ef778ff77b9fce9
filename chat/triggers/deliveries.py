"""Reads the request that a webhook's sender has made: its message, its files and its headers."""

import mimetypes
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from django.http import HttpRequest, QueryDict
from django.utils.http import parse_header_parameters

from graphs.engine import limits
from graphs.engine.phrases import Failure, _
from graphs.engine.settings import json_or_text
from graphs.engine.values import Value, as_text, parse_json
from graphs.inputs.files import check_count

BODY_BYTES = limits.MESSAGE_CHARS
UPLOAD_BYTES = 30_000_000  # of a body with files

_CREDENTIAL = re.compile(
    r"auth(?!or\b)|cookie|credential|hmac|jwt|passw|secret|session|sign|token|(?<!idempotency-)key"
)
_FILE_TYPE = re.compile(r"(image|audio|video)/|application/(pdf|zip|msword|rtf|vnd\.(ms-|openxml|oasis))")


class TooLarge(Failure):
    pass


class SentFile(NamedTuple):
    field: str
    name: str
    content: bytes


@dataclass(frozen=True)
class Delivery:
    message: str
    headers: dict[str, str] = field(default_factory=dict)  # by their names in lower case, less credentials
    files: list[SentFile] = field(default_factory=list)

    @cached_property
    def value(self) -> Value:
        """As the graph will be given it."""
        return json_or_text(self.message) if self.message.lstrip().startswith(("{", "[")) else self.message

    @property
    def fields(self) -> dict[str, Value]:
        return self.value if isinstance(self.value, dict) else {}


def check_size(request: HttpRequest) -> None:
    may_hold_files = request.content_type == "multipart/form-data" or _name_as_a_file(request)
    if len(request.body) > (limit := UPLOAD_BYTES if may_hold_files else BODY_BYTES):
        raise TooLarge(_("The body is larger than the limit of %(limit)s bytes.", limit=limit))


def read(request: HttpRequest) -> Delivery:
    """Raises Failure."""
    headers = {name.lower(): value for name, value in request.headers.items() if not _CREDENTIAL.search(name.lower())}
    if request.content_type == "multipart/form-data":
        uploads = [(name, upload) for name, each in request.FILES.lists() for upload in each]
        check_count(len(uploads))
        files = [SentFile(name, upload.name or name, upload.read()) for name, upload in uploads]
        return Delivery(_as_json(request.POST) if request.POST or not files else "", headers, files)
    if name := _name_as_a_file(request):
        return Delivery("", headers, [SentFile("", name, request.body)])
    return Delivery(_message_in(request), headers)


def json_in(body: str) -> Value:
    try:
        return parse_json(body)
    except ValueError as error:
        raise Failure(_("The body is not valid JSON: %(cause)s.", cause=error)) from None


def _name_as_a_file(request: HttpRequest) -> str:
    """If the whole body is one."""
    kind = request.content_type or ""
    named = parse_header_parameters(request.headers.get("Content-Disposition", ""))[1].get("filename", "")
    return named or (f"file{mimetypes.guess_extension(kind) or ''}" if _FILE_TYPE.match(kind) else "")


def _message_in(request: HttpRequest) -> str:
    kind = request.content_type or ""
    text = _decoded(request)
    if kind.endswith("json"):
        value = json_in(text)
        return value if isinstance(value, str) else text
    # curl calls whatever it sends a form.
    is_a_form = kind == "application/x-www-form-urlencoded" and "=" in text and not text.lstrip().startswith(("{", "["))
    return _as_json(request.POST) if is_a_form else text


def _decoded(request: HttpRequest) -> str:
    charset = (request.content_params or {}).get("charset", "utf-8")
    try:
        return request.body.decode(charset).removeprefix("\N{BYTE ORDER MARK}")
    except (ValueError, LookupError):
        sentence = _("The body is not text in %(charset)s. Name its charset in Content-Type.", charset=charset[:40])
        raise Failure(sentence) from None


def _as_json(form: QueryDict) -> str:
    """GitHub, unless told otherwise, and Slack send their JSON as a form's only field."""
    fields: dict[str, Value] = {name: values[0] if len(values) == 1 else values for name, values in form.lists()}
    payload = fields["payload"] if list(fields) == ["payload"] else None
    return payload if isinstance(payload, str) and isinstance(json_or_text(payload), dict) else as_text(fields)
