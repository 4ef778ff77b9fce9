"""How a client that has only the address of /mcp learns where to sign in."""

from typing import Any
from urllib.parse import quote

from chat.oauth.grants import SCOPE

RESOURCE = "/.well-known/oauth-protected-resource"
SERVER = "/.well-known/oauth-authorization-server"
OPENID = "/.well-known/openid-configuration"
KEYS = "/.well-known/jwks.json"
AUTH_METHODS = ["client_secret_post", "client_secret_basic", "none"]


def challenge(site: str, has_token: bool) -> str:
    """The `WWW-Authenticate` of a 401. Its address is under the site's path, which any proxy passes on."""
    address = quote(f"{site}{RESOURCE}/mcp", safe=":/[]%")
    return f'Bearer resource_metadata="{address}", scope="{SCOPE}"' + ', error="invalid_token"' * has_token


def document_at(route: str, site: str, prefix: str) -> dict[str, Any] | None:
    """If the site has a path, `prefix`, the standards put it after the well-known name, at the root of the host."""
    if route in (RESOURCE, f"{RESOURCE}/mcp", f"{RESOURCE}{prefix}/mcp"):
        return {
            "resource": f"{site}/mcp",
            "resource_name": "Provod",
            "authorization_servers": [site],
            "scopes_supported": [SCOPE],
            "bearer_methods_supported": ["header"],
        }
    if route in (SERVER, f"{SERVER}{prefix}"):
        return _server(site)
    if route == OPENID:
        # The only place under the site's path where clients look, for a proxy that passes nothing else on.
        # The TypeScript SDK insists on these fields there. Provod issues no ID tokens, so it has no keys.
        required = {"subject_types_supported": ["public"], "id_token_signing_alg_values_supported": []}
        return _server(site) | required | {"jwks_uri": site + KEYS}
    return {"keys": []} if route == KEYS else None


def _server(site: str) -> dict[str, Any]:
    return {
        "issuer": site,
        "authorization_endpoint": f"{site}/mcp/authorize",
        "token_endpoint": f"{site}/mcp/oauth/token",
        "registration_endpoint": f"{site}/mcp/oauth/register",
        "revocation_endpoint": f"{site}/mcp/oauth/revoke",
        "scopes_supported": [SCOPE],
        "response_types_supported": ["code"],
        "grant_types_supported": ["authorization_code", "refresh_token"],
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": AUTH_METHODS,
        "revocation_endpoint_auth_methods_supported": AUTH_METHODS,
        "authorization_response_iss_parameter_supported": True,
    }
