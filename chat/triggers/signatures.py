"""The five ways in which a webhook's sender proves who it is."""

import base64
import hmac
import re
import time
from collections.abc import Mapping

from django.utils.crypto import constant_time_compare

from chat.models import Trigger
from graphs.engine.phrases import Failure, _
from graphs.models.fields import unseal

TOLERANCE_SECONDS = 300  # as all three senders that sign a time advise
TOKEN_HEADERS = ("Authorization", "X-Webhook-Token", "X-Api-Key", "X-Gitlab-Token")

Headers = Mapping[str, str]  # whose names may be in any case


class BadSignature(Failure):
    pass


def check(trigger: Trigger, headers: Headers, body: bytes) -> None:
    """Raises BadSignature."""
    if trigger.sealed_key:
        _CHECKS[trigger.signature](unseal(trigger.sealed_key, trigger.name or trigger.kind), headers, body)
    elif lacks_its_secret(trigger):
        raise BadSignature(_("The webhook has no signing secret yet, so it takes no delivery."))


def lacks_its_secret(trigger: Trigger) -> bool:
    """Stripe shows the secret only once it has the address, so a webhook can be saved without one."""
    return trigger.signature != Trigger.Signature.GITHUB and not trigger.sealed_key


def standard_key(secret: str) -> bytes:
    """Raises ValueError."""
    encoded = secret.strip().removeprefix("whsec_")
    return base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)


def _github(secret: str, headers: Headers, body: bytes) -> None:
    header = "X-Hub-Signature-256"
    _expect(f"sha256={_digest(secret, body)}", [headers.get(header, "").lower()], header)


def _stripe(secret: str, headers: Headers, body: bytes) -> None:
    """While a secret is being replaced, the header holds a signature for each."""
    pairs = [pair.strip().partition("=")[::2] for pair in headers.get("Stripe-Signature", "").split(",")]
    sent_at, signatures = dict(pairs).get("t", ""), [value for name, value in pairs if name == "v1"]
    _expect(_digest(secret.strip(), f"{sent_at}.".encode() + body), signatures, "Stripe-Signature")
    _check_time(sent_at)


def _slack(secret: str, headers: Headers, body: bytes) -> None:
    sent_at, header = headers.get("X-Slack-Request-Timestamp", ""), "X-Slack-Signature"
    _expect(f"v0={_digest(secret.strip(), f'v0:{sent_at}:'.encode() + body)}", [headers.get(header, "")], header)
    _check_time(sent_at)


def _standard(secret: str, headers: Headers, body: bytes) -> None:
    prefix = "svix" if "svix-id" in headers else "webhook"
    delivery, sent_at, signatures = (headers.get(f"{prefix}-{name}", "") for name in ("id", "timestamp", "signature"))
    digest = hmac.digest(standard_key(secret), f"{delivery}.{sent_at}.".encode() + body, "sha256")
    _expect(f"v1,{base64.b64encode(digest).decode()}", signatures.split(), f"{prefix}-signature")
    _check_time(sent_at)


def _token(secret: str, headers: Headers, body: bytes) -> None:
    given = (re.sub(r"(?i)^bearer +", "", headers.get(header, "").strip()) for header in TOKEN_HEADERS)
    if not any(constant_time_compare(token, secret.strip()) for token in given if token):
        raise BadSignature(_("The token is missing or wrong. Send it as: Authorization: Bearer TOKEN"))


_CHECKS = {"github": _github, "stripe": _stripe, "slack": _slack, "standard": _standard, "token": _token}


def _digest(secret: str, signed: bytes) -> str:
    return hmac.digest(secret.encode(), signed, "sha256").hex()


def _expect(signature: str, given: list[str], header: str) -> None:
    if not any(constant_time_compare(each, signature) for each in given):
        raise BadSignature(_("The header %(header)s is missing, or does not sign this body.", header=header))


def _check_time(sent_at: str) -> None:
    """Or whoever has once seen a delivery could send it again for ever."""
    if not re.fullmatch(r"[0-9]{1,12}", sent_at) or abs(time.time() - int(sent_at)) > TOLERANCE_SECONDS:
        raise BadSignature(_("It was signed more than five minutes from this server's time. Check both clocks."))
