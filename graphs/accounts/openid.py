"""The exchange with an OpenID Connect provider, which Authlib does. Import it only when somebody uses it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.django_client import OAuth
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from joserfc.errors import JoseError
from requests import RequestException

from graphs.accounts.identities import Claims
from graphs.engine.phrases import Failure, _
from graphs.infra.postgresql import release_connection

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 10


def send_to_provider(request: HttpRequest, return_address: str) -> HttpResponse:
    with _as_a_sentence():
        return _client().authorize_redirect(request, return_address)


def claims_of(request: HttpRequest) -> Claims:
    """Of the person whom the provider has just sent back. Raises Failure."""
    with _as_a_sentence():
        client = _client()
        token = client.authorize_access_token(request)
        claims = dict(token["userinfo"])
        if "email" not in claims and "userinfo_endpoint" in client.load_server_metadata():
            return dict(client.userinfo(token=token)) | claims
        return claims


def _client() -> Any:
    release_connection()  # the provider may be slow
    client = _registered(settings.OIDC_ISSUER, settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET)
    issuer = client.load_server_metadata()["issuer"]
    if issuer.rstrip("/") != settings.OIDC_ISSUER.rstrip("/"):
        raise ValueError(f"the provider calls itself {issuer!r}, which is not PROVOD_OIDC_ISSUER")
    return client


@cache
def _registered(issuer: str, client_id: str, secret: str) -> Any:
    return OAuth().register(
        "provider",
        client_id=client_id,
        client_secret=secret or None,
        server_metadata_url=f"{issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={
            "scope": "openid profile email",
            "code_challenge_method": "S256",
            "default_timeout": TIMEOUT_SECONDS,
        },
    )


@contextmanager
def _as_a_sentence() -> Iterator[None]:
    """Anybody can write the address that one comes back by, so none of its words reach the page."""
    try:
        yield
    except (AuthlibBaseError, JoseError, RequestException, KeyError, ValueError) as error:
        logger.warning("Single sign-on failed: %r", error)
        if isinstance(error, RequestException):
            raise Failure(_("The sign-in provider does not answer. Try again later.")) from None
        match getattr(error, "error", None):
            case "access_denied":
                raise Failure(_("The provider did not let you in.")) from None
            case "mismatching_state":
                raise Failure(_("That sign-in has expired. Try again.")) from None
        raise Failure(_("The provider's answer could not be used. Ask the administrator.")) from None
