"""Provod's clients and grants, in the form in which the SDK's OAuth handlers ask for them."""

from dataclasses import dataclass

from mcp.server.auth.provider import AccessToken, AuthorizationCode, RefreshToken, RegistrationError, TokenError
from mcp.shared.auth import OAuthClientInformationFull as Client
from mcp.shared.auth import OAuthToken
from pydantic import AnyUrl

from chat.models import OAuthClient
from chat.oauth import addresses, clients, grants
from chat.oauth.grants import SCOPE, Kind
from graphs.engine.phrases import Failure
from graphs.infra.database import in_database, in_transaction
from graphs.models.fields import unseal


@dataclass
class OAuthStore:
    """For one request."""

    asked_scope: str = ""

    async def register_client(self, client: Client) -> None:
        uris = [str(AnyUrl(str(uri))) for uri in client.redirect_uris or ()]  # parsed again, an empty path becomes "/"
        if not 0 < len(uris) <= clients.REDIRECT_URIS or max(map(len, uris)) > clients.URI_CHARS:
            limits = f"Give 1 to {clients.REDIRECT_URIS} redirect URIs, each of at most {clients.URI_CHARS} characters."
            raise RegistrationError("invalid_redirect_uri", limits)
        if not all(map(addresses.may_be_registered, uris)):
            rule = "A redirect URI must use https, http on loopback, or the app's own scheme, with no user or fragment."
            raise RegistrationError("invalid_redirect_uri", rule)
        # The reply tells the client what it was registered with, whatever it asked for.
        client.scope, client.grant_types = SCOPE, ["authorization_code", "refresh_token"]
        name, method = (client.client_name or "").strip() or "MCP client", client.token_endpoint_auth_method or "none"
        await in_transaction(clients.register, client.client_id, name, uris, method, client.client_secret or "")

    async def get_client(self, client_id: str) -> Client | None:
        if not (row := await in_database(OAuthClient.objects.filter(pk=client_id).first)):
            return None
        try:
            secret = unseal(row.sealed_secret, row.name)
        except Failure:  # the server's key has changed, so the client must register again
            return None
        return Client(client_id=row.pk, client_secret=secret, token_endpoint_auth_method=row.auth_method)

    async def load_authorization_code(self, client: Client, code: str) -> AuthorizationCode | None:
        if not (found := await in_database(grants.find, code, Kind.CODE)):
            return None
        return AuthorizationCode(
            code=code,
            scopes=[SCOPE],
            expires_at=found.expires_at.timestamp(),
            client_id=found.grant.client_id,
            code_challenge=found.grant.code_challenge,
            redirect_uri=AnyUrl(found.grant.redirect_uri),
            redirect_uri_provided_explicitly=found.grant.names_redirect_uri,
        )

    async def load_refresh_token(self, client: Client, token: str) -> RefreshToken | None:
        found = await in_database(grants.find, token, Kind.REFRESH)
        # Some clients repeat a scope of their own, which consent ignored. It gains them nothing here either.
        scopes = [SCOPE, *self.asked_scope.split()]
        return RefreshToken(token=token, client_id=found.grant.client_id, scopes=scopes) if found else None

    async def load_access_token(self, token: str) -> AccessToken | None:
        found = await in_database(grants.find, token, Kind.ACCESS)
        return AccessToken(token=token, client_id=found.grant.client_id, scopes=[SCOPE]) if found else None

    async def exchange_authorization_code(self, client: Client, code: AuthorizationCode) -> OAuthToken:
        return await _exchange(code.code, Kind.CODE)

    async def exchange_refresh_token(self, client: Client, token: RefreshToken, scopes: list[str]) -> OAuthToken:
        return await _exchange(token.token, Kind.REFRESH)

    async def revoke_token(self, token: AccessToken | RefreshToken) -> None:
        kind = Kind.ACCESS if isinstance(token, AccessToken) else Kind.REFRESH
        await in_transaction(grants.revoke, token.token, kind)


async def _exchange(secret: str, kind: Kind) -> OAuthToken:
    if not (tokens := await in_transaction(grants.exchange, secret, kind)):
        raise TokenError("invalid_grant", "It was used before, or its account is disabled. Sign in again.")
    seconds = int(grants.LIFETIMES[Kind.ACCESS].total_seconds())
    return OAuthToken(access_token=tokens.access, refresh_token=tokens.refresh, expires_in=seconds, scope=SCOPE)
