"""OAuth with an MCP server: discovery, registration and signing in, each a step of the official SDK."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import httpx2
from mcp.client import oauth as sdk

from graphs.credentials.oauth import Authorization, GrantEnded, NoRegistration, OAuthSettings, Site, Token, failure_for
from graphs.credentials.oauth_transport import Transport
from graphs.engine.phrases import Failure, _

CLIENT_NAME = "Provod"

_steps = sdk.OAuthSteps()


class Client:
    def __init__(self, settings: OAuthSettings) -> None:
        self._settings = settings

    async def begin(self, site: Site, challenge: dict[str, str] | None, earlier: Token | None) -> Authorization:
        """Each sign-in registers anew: a server that has forgotten a client tells only the person's browser."""
        address = self._settings.address
        with self._explained():
            context = replace(
                self._context(self._settings.issuer, site),
                challenge=None if challenge is None else sdk.Challenge(server_url=address, params=challenge),
                tokens=_tokens_of(earlier) if earlier else None,
            )
            discovery = await _steps.discover(context)
            server = discovery.authorization_server
            context = replace(
                context,
                settings=self._context(server.issuer, site).settings,
                # Only if need be, since an authorization server cannot fetch that document from an intranet.
                client_metadata_url=None if server.registration_endpoint else site.client_document or None,
            )
            scopes = await _steps.select_scopes(context, discovery)
            client = await _steps.get_client(context, discovery, scopes)
            pending = await _steps.start_authorization(context, discovery, client, scopes)
        details = {"pending": pending.model_dump_json(), "client_document": context.client_metadata_url}
        return Authorization(pending.url, pending.state, details)

    async def finish(self, begun: Authorization, callback_url: str) -> Token:
        pending = sdk.PendingAuthorization.model_validate_json(begun.details["pending"])
        with self._explained():
            context = self._context(pending.discovery.authorization_server.issuer)
            context = replace(context, client_metadata_url=begun.details["client_document"])
            return _token_of(await _steps.finish_authorization(context, pending, callback_url))

    async def renew(self, token: Token | None) -> Token:
        with self._explained():
            if token and self._settings.by_browser:
                return _token_of(await _steps.refresh(self._context(token.issuer), _tokens_of(token)))
            discovery = await _steps.discover(self._context(self._settings.issuer))
            context, scopes = self._context(discovery.authorization_server.issuer), self._settings.scope.split()
            client, grant = context.settings.client, "client_credentials"
            return _token_of(await _steps.request_tokens(context, discovery, client, scopes, grant_type=grant))

    def _context(self, issuer: str, site: Site | None = None) -> sdk.StepContext:
        """The SDK sends the connection's own client, if it has one, to that issuer alone."""
        own, client = self._settings, None
        if own.client_id and issuer:
            client = sdk.RegisteredClient(
                issuer=issuer, client_id=own.client_id, client_secret=own.client_secret or None
            )
        settings = sdk.ServerSettings(
            client=client,
            scopes=own.scope.split() or None,
            redirect_uri=site and site.return_address.format(mark="{issuer_hash}"),
            allow_insecure_http=True,  # for the addresses that were typed. Those that are discovered must be HTTPS
        )
        return sdk.StepContext(
            server_url=own.address,
            settings=settings,
            client_name=CLIENT_NAME,
            http_client_factory=lambda: httpx2.AsyncClient(transport=Transport(own), trust_env=False),
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        settings = self._settings
        try:
            yield
        except sdk.PreRegistrationRequiredError as error:
            raise NoRegistration(error.redirect_uri) from None
        except sdk.OAuthUnavailableError:
            raise failure_for(settings, "temporarily_unavailable", "") from None
        except sdk.OAuthError as error:
            if error.reason == "issuer_not_listed":
                sentence = _(
                    "“%(name)s” now names another sign-in server. If you trust that, enter the client's secret again.",
                    name=settings.name,
                )
                raise Failure(sentence) from None
            if error.reason == "metadata_not_found":
                sentence = _(
                    "“%(name)s” offers no sign-in by OAuth. Turn off “Each person signs in for themselves”, and "
                    "choose “Automatic, or a key in a header”.",
                    name=settings.name,
                )
                raise Failure(sentence) from None
            # What follows the SDK's first sentence is advice to programmers.
            failure = failure_for(settings, error.error_code, str(error).partition(". ")[0])
            raise (
                GrantEnded(failure.sentence) if isinstance(error, sdk.AuthorizationRequiredError) else failure
            ) from None


def _token_of(tokens: sdk.Tokens) -> Token:
    details, issuer = json.loads(tokens.model_dump_json()), tokens.authorization_server.issuer
    return Token(tokens.access_token, tokens.issued_at, tokens.expires_at, bool(tokens.refresh_token), details, issuer)


def _tokens_of(token: Token) -> sdk.Tokens:
    return sdk.Tokens.model_validate_json(json.dumps(token.details))
