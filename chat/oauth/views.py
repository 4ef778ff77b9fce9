"""The consent page, which is OAuth's authorization endpoint.

Anybody can register an address, so the browser is sent to one only after a click. That rules out the SDK's own handler,
which redirects on every error. The SDK is large, and is imported on first use.
"""

import re
from typing import TYPE_CHECKING

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.encoding import iri_to_uri
from django.utils.translation import gettext as _

from chat.models import OAuthClient
from chat.oauth import addresses, grants
from graphs import access
from graphs.access import Request
from graphs.infra.addresses import absolute

if TYPE_CHECKING:
    from mcp.server.auth.handlers.authorize import AuthorizationRequest

STATE_CHARS = 2_000  # it goes into a header, and nginx takes 4 KB of those


def consent(request: Request) -> HttpResponse:
    """Its form is posted to the same address, so the client's request is checked again then."""
    if not (client := OAuthClient.objects.filter(pk=request.GET.get("client_id", "")).first()):
        return _refuse(request, _("Provod does not know this app. Remove Provod from the app, and add it again."))
    if not (uri := _redirect_uri(request, client)):
        sentence = _("The app asks to return to an address that it has not registered. Add Provod to the app again.")
        return _refuse(request, sentence)
    if not (asked := _authorization_request(request)):
        sentence = _("Provod cannot use the app's request. It must ask for a code, with PKCE by S256. Update the app.")
        return _refuse(request, sentence, uri, "invalid_request")
    if not addresses.is_our_resource(asked.resource, _site(request)):
        sentence = _("The app asks for access to another server. Give it this address: %(address)s")
        return _refuse(request, sentence % {"address": f"{_site(request)}/mcp"}, uri, "invalid_target")
    context = {"client": client, "destination": addresses.destination_of(uri)}
    if request.method != "POST":
        return render(request, "oauth/consent.html", context | {"reviewed": access.reviewed_names(request.user)})
    if is_allowed := "allow" in request.POST:
        code = grants.approve(request.user, client, uri, bool(asked.redirect_uri), asked.code_challenge)
        back = _way_back(request, uri, code=code)
    else:
        back = _way_back(request, uri, error="access_denied")
    # Under `form-action 'self'`, Chrome follows no redirect from a form to another site.
    response = render(request, "oauth/returning.html", context | {"back": back, "is_allowed": is_allowed})
    response["Refresh"] = f"0; url={back}"
    return response


def _redirect_uri(request: Request, client: OAuthClient) -> str | None:
    from pydantic import AnyUrl

    if not (given := request.GET.get("redirect_uri")):
        return client.redirect_uris[0] if len(client.redirect_uris) == 1 else None
    try:
        uri = str(AnyUrl(given))  # as a browser reads it, and as it was registered
    except ValueError:
        return None
    return uri if addresses.is_registered(uri, client.redirect_uris) else None


def _authorization_request(request: Request) -> "AuthorizationRequest | None":
    """Its `scope` is ignored: there is only one, and the token's reply names it."""
    from mcp.server.auth.handlers.authorize import AuthorizationRequest

    try:
        asked = AuthorizationRequest.model_validate({key: value for key, value in request.GET.items() if value})
    except ValueError:
        return None
    is_sound = re.fullmatch(r"[A-Za-z0-9_-]{43}", asked.code_challenge) and len(asked.state or "") <= STATE_CHARS
    return asked if is_sound else None


def _way_back(request: Request, uri: str, **outcome: str) -> str:
    from mcp.server.auth.provider import construct_redirect_uri

    state = request.GET.get("state", "")[:STATE_CHARS] or None
    return iri_to_uri(construct_redirect_uri(uri, **outcome, state=state, iss=_site(request)))


def _refuse(request: Request, sentence: str, uri: str = "", error: str = "") -> HttpResponse:
    context = {"sentence": sentence}
    if uri:
        context |= {"back": _way_back(request, uri, error=error), "destination": addresses.destination_of(uri)}
    return render(request, "oauth/refused.html", context, status=400)


def _site(request: Request) -> str:
    return absolute(request, reverse("home")).rstrip("/")
