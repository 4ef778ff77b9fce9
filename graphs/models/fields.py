import base64
import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from django.db import models
from django.utils.crypto import salted_hmac

from graphs.engine.phrases import Failure, _

if TYPE_CHECKING:
    from cryptography.fernet import Fernet

    _Text = models.TextField[Any, Any]
else:
    _Text = models.TextField


class ExactJson(_Text):
    """JSON kept as text, since PostgreSQL's jsonb reorders keys and refuses NUL."""

    _pyi_private_set_type: Any
    _pyi_private_get_type: Any

    def from_db_value(self, value: str | None, *context: Any) -> Any:
        return self.to_python(value)

    def to_python(self, value: Any) -> Any:
        return json.loads(value) if isinstance(value, str) else value

    def get_prep_value(self, value: Any) -> str:
        return json.dumps(value, separators=(",", ":"))

    def value_to_string(self, obj: models.Model) -> str:
        return self.get_prep_value(self.value_from_object(obj))


def storable(text: str) -> str:
    """Text without NUL and lone surrogates, which databases refuse."""
    if text.isascii() and "\0" not in text:
        return text
    return text.replace("\0", "\ufffd").encode(errors="replace").decode()


def with_storable_text(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: Any) -> Any:
    """Wraps every statement, so that no code needs to call `storable` on what it stores or looks up."""
    return execute(sql, _storable_values(params), many, context)


def _storable_values(values: Any) -> Any:
    if type(values) not in (list, tuple):
        return values
    return type(values)([storable(each) if isinstance(each, str) else _storable_values(each) for each in values])


def one_line(text: str, length: int) -> str:
    return " ".join("".join(char if char >= " " else " " for char in storable(text[: length * 4])).split())[:length]


def seal(secret: str) -> str:
    return _fernet().encrypt(secret.encode()).decode() if secret else ""


def unseal(sealed: str, name: str) -> str:
    from cryptography.fernet import InvalidToken

    try:
        return _fernet().decrypt(sealed).decode() if sealed else ""
    except InvalidToken:
        sentence = _("The secret of “%(name)s” was stored under another server key. Enter it again.", name=name)
        raise Failure(sentence) from None


def _fernet() -> "Fernet":
    from cryptography.fernet import Fernet

    return Fernet(base64.urlsafe_b64encode(salted_hmac("provod.secrets", "", algorithm="sha256").digest()))
