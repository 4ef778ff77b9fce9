"""OAuth with the endpoints that a connection names, by Authlib."""

import json
import re
import secrets
import time
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import httpx2
from authlib.integrations.httpx_client import AsyncOAuth2Client, OAuthError

from graphs.credentials.oauth import Authorization, GrantEnded, OAuthSettings, Site, Token, failure_for
from graphs.credentials.oauth_transport import Transport
from graphs.engine.phrases import Failure, _

_CLIENT_FAULTS = ("invalid_client", "unauthorized_client")
_OUTAGES = ("server_error", "temporarily_unavailable")


class Client:
    def __init__(self, settings: OAuthSettings) -> None:
        self._settings = settings

    async def begin(self, site: Site, challenge: dict[str, str] | None, earlier: Token | None) -> Authorization:
        details = {
            "redirect_uri": site.return_address.format(mark=site.mark),
            "code_verifier": secrets.token_urlsafe(64),
        }
        async with self._client("none") as client:
            url, state = client.create_authorization_url(
                self._settings.authorization_url, scope=self._settings.scope or None, **details
            )
        return Authorization(url, state, details)

    async def finish(self, begun: Authorization, callback_url: str) -> Token:
        parts = urlsplit(callback_url)
        given = dict(parse_qsl(parts.query))
        if parts.path != urlsplit(begun.details["redirect_uri"]).path:
            raise self._failure("redirect_uri_mismatch")
        if "error" in given or not given.get("code"):
            raise self._failure(given.get("error", "no_code"))
        try:
            return await self._fetch(None, grant_type="authorization_code", code=given["code"], **begun.details)
        except OAuthError as error:
            raise self._failure(error.error) from None

    async def renew(self, token: Token | None) -> Token:
        try:
            if token and self._settings.by_browser:
                return await self._fetch(
                    token, grant_type="refresh_token", refresh_token=token.details["refresh_token"]
                )
            return await self._fetch(token, grant_type="client_credentials", scope=self._settings.scope or None)
        except OAuthError as error:
            failure = self._failure(error.error)
            has_ended = self._settings.by_browser and error.error not in (*_CLIENT_FAULTS, *_OUTAGES)
            raise (GrantEnded(failure.sentence) if has_ended else failure) from None

    async def _fetch(self, earlier: Token | None, **parameters: Any) -> Token:
        """A service takes the client's secret in a header or in the body, and only a refusal tells which."""
        methods = ["client_secret_basic", "client_secret_post"] if self._settings.client_secret else ["none"]
        if earlier and earlier.details["method"] == methods[-1]:
            methods.reverse()
        refusals = []
        for method in methods:
            issued_at = time.time()
            try:
                async with self._client(method) as client:
                    given = await client.fetch_token(self._settings.token_url, **parameters)
            except OAuthError as error:
                if error.error in ("invalid_grant", "invalid_scope", *_OUTAGES):
                    raise
                refusals.append(error)
            else:
                return self._token(given, issued_at, method, earlier)
        raise next(
            (each for each in refusals if each.error not in _CLIENT_FAULTS and self._settings.by_browser), refusals[0]
        )

    def _token(self, given: dict[str, Any], issued_at: float, method: str, earlier: Token | None) -> Token:
        access = given.get("access_token")
        if not (isinstance(access, str) and re.fullmatch(r"[!-~]+", access)):
            raise self._no_token()
        refresh_token = given.get("refresh_token") or (earlier and earlier.details["refresh_token"])
        expires_at = issued_at + int(given["lifetime"]) if given["lifetime"] else None
        details = {"refresh_token": refresh_token, "method": method}
        return Token(access, issued_at, expires_at, bool(refresh_token), details)

    def _client(self, method: str) -> Any:
        settings = self._settings
        client = AsyncOAuth2Client(
            settings.client_id,
            settings.client_secret or None,
            token_endpoint_auth_method=method,
            code_challenge_method="S256",
            transport=Transport(settings),
            trust_env=False,
        )
        client.register_compliance_hook("access_token_response", self._checked)
        return client

    def _checked(self, response: httpx2.Response) -> httpx2.Response:
        """Authlib takes any reply for a JSON object, and any expiry for a whole number."""
        if response.status_code >= 500 or response.status_code in (408, 429):
            raise OAuthError("server_error")
        try:
            body = response.json()
        except ValueError:
            body = None
        if response.status_code == 401 and not (isinstance(body, dict) and "error" in body):
            raise OAuthError("invalid_client")
        if not isinstance(body, dict):
            raise self._no_token()
        body.pop("expires_at", None)
        if not re.fullmatch(r"[1-9][0-9]{0,9}", lifetime := str(body.pop("expires_in", "")).partition(".")[0]):
            lifetime = ""
        return httpx2.Response(response.status_code, text=json.dumps(body | {"lifetime": lifetime}))

    def _failure(self, code: object) -> Failure:
        """Only a code is quoted, since some servers copy the request's secrets into their errors."""
        known = code if isinstance(code, str) and re.fullmatch(r"[A-Za-z_]{1,48}", code) else "unknown_error"
        return failure_for(self._settings, known, known)

    def _no_token(self) -> Failure:
        return Failure(
            _("The token URL of “%(name)s” gave no token. Check it in the connection.", name=self._settings.name)
        )
