"""Turns a provider's error, in whichever form it comes, into a sentence."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from math import inf
from typing import Any

from graphs.engine.phrases import Failure, Phrase, _
from graphs.providers import overflow
from graphs.providers.connection import Connection
from graphs.providers.masking import mask

WRONG_MODEL = (400, 403, 404, 422, 501)  # how servers say that a model cannot do what was asked
READ_CHARS = 10_000
QUOTED_CHARS = 400

_FILTERED = ("content_filter", "content_policy_violation")
_USED_UP = re.compile(r"""insufficient_quota|quotaId['"]: ['"]\w*PerDay""")
_DELAY_IN_BODY = re.compile(r"""retryDelay['"]: ['"](\d+(?:\.\d+)?)s""")


class ProviderError(Failure):
    """The provider has answered a request with an error."""


class Refusal(ProviderError):
    """`said` is the provider's own words, with the name of the parameter that it blames."""

    def __init__(self, sentence: Phrase, status: int, retry_after: float | None = None, said: str = "") -> None:
        super().__init__(sentence)
        self.status = status
        self.retry_after = retry_after
        self.said = said

    def limit_below(self, count: int) -> int:
        """For a request that held too many of something: the limit that the provider names, or else half as many."""
        numbers = map(int, re.findall(r"(?<![\w.-])\d{1,6}(?![\w-]|\.\d)", self.said))
        return max((number for number in numbers if number < count), default=count // 2)


class ContextOverflow(ProviderError):
    """The request is longer than the model can read."""

    def __init__(self, sentence: Phrase | str, context_size: int | None = None) -> None:
        super().__init__(sentence)
        self.context_size = context_size  # in tokens, if the provider told it


def error_in(content: bytes, content_type: str, reason: str) -> Any:
    """The error in the body of a response."""
    try:
        body = json.loads(content)
    except (ValueError, RecursionError):
        is_a_page = "html" in content_type or content.lstrip().startswith(b"<")
        return reason if is_a_page else content[:READ_CHARS].decode(errors="replace").strip() or reason
    body = body[0] if isinstance(body, list) and body else body  # Gemini wraps its error in a list
    return body.get("error") or body if isinstance(body, dict) else body


def refusal(connection: Connection, error: Any, status: int, headers: Mapping[str, str] | None = None) -> Failure:
    fields = error if isinstance(error, dict) else {}
    said, whole = _words_of(error), str(error)[:READ_CHARS]
    words = {"name": connection.name, "status": status, "said": quoted(connection, said)}
    if fields.get("code") in _FILTERED:
        return ProviderError(_("The provider's content filter refused the request: %(said)s.", **words))
    if overflow.is_told_by(f"{fields.get('code')} {fields.get('type')} {said[:READ_CHARS]}", status):
        sentence = _("The request is longer than the model can read: %(said)s.", **words)
        return ContextOverflow(sentence, overflow.context_size_in(said[:READ_CHARS]))
    if status in (401, 403):
        sentence = _("The connection “%(name)s” refused its key (%(status)s): %(said)s.", **words)
    elif status == 404:
        sentence = _(
            "The connection “%(name)s” answered 404: %(said)s. Check its address, and the model's name.", **words
        )
    elif status == 429:
        sentence = _("The connection “%(name)s” is over its rate limit or quota: %(said)s.", **words)
    else:
        sentence = _("The connection “%(name)s” answered with an error (%(status)s): %(said)s.", **words)
    blamed = f"{fields.get('param') or ''} {said}"[:READ_CHARS]
    return Refusal(sentence, status, _retry_after(headers or {}, whole), blamed)


def quoted(connection: Connection, said: str) -> str:
    """A provider's words, fit to stand in a sentence of ours."""
    for secret in connection.secrets:
        said = mask(secret, said, is_error=True)
    return " ".join(said.split())[:QUOTED_CHARS].rstrip(".") or "–"


def _words_of(error: Any) -> str:
    if isinstance(error, list):
        return "; ".join(map(_words_of, error))
    if not isinstance(error, dict):
        return str(error)
    if "msg" in error and isinstance(error.get("loc"), list):  # a field that failed FastAPI's validation
        return f"{'.'.join(map(str, error['loc']))}: {error['msg']}"
    words = _words_of(error.get("message") or error.get("detail") or str(error))
    # OpenRouter says only "Provider returned error", and adds what that provider said.
    raw = error["metadata"].get("raw") if isinstance(error.get("metadata"), dict) else None
    if isinstance(raw, str):
        raw = error_in(raw.encode(errors="replace"), "", "")
    return f"{words}: {_words_of(raw)}" if raw else words


def _retry_after(headers: Mapping[str, str], error: str) -> float | None:
    if _USED_UP.search(error):
        return inf  # Gemini names a short delay even for a day's quota
    with suppress(ValueError):
        return max(0.0, float(headers.get("retry-after-ms", "")) / 1000)
    header = headers.get("Retry-After", "")
    with suppress(ValueError):
        return max(0.0, float(header))
    with suppress(ValueError, TypeError):
        return max(0.0, (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds())
    found = _DELAY_IN_BODY.search(error)
    return float(found[1]) + 1 if found else None  # it is rounded down
