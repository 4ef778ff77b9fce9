"""Signing in to a connection by browser: leaving for its authorization server, and coming back."""

import json
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from asgiref.sync import async_to_sync
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.encoding import iri_to_uri
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from graphs import access
from graphs.access import Request
from graphs.connections import sign_ins
from graphs.connections.holders import Holder
from graphs.credentials.oauth import Authorization, OAuthSettings, Site, Token, client_for
from graphs.engine.phrases import Failure
from graphs.infra.addresses import absolute
from graphs.models import Connection
from graphs.models.fields import seal, unseal
from graphs.pages.confirming import Confirmation, is_to_be_asked, used_by

# What has begun is kept in the browser's session, so an address that is passed on finishes nothing elsewhere.
_BEGUN = "sign_ins"
_MOST_BEGUN = 5


def site_of(request: Request, team_id: int | None) -> Site:
    return_address = absolute(request, reverse("sign_in_return", args=["MARK"])).replace("/MARK/", "/{mark}/")
    is_public = settings.PUBLIC_URL.startswith("https://")
    return Site(return_address, f"team-{team_id}", absolute(request, reverse("oauth_client")) if is_public else "")


@require_POST
def begin(request: Request, connection_id: int) -> HttpResponse:
    connection = access.connection_to_sign_in(request.user, connection_id)
    back = reverse("connection", args=[connection.pk]) if "from_connection" in request.POST else reverse("account")
    return _begin(request, connection, Holder(request.user), back)


@login_not_required
def link(request: Request, ticket: str) -> HttpResponse:
    """From a run's question. A messenger may fetch a link to preview it, so there only a button begins."""
    holder, connection_id = Holder.named_by(ticket) or (Holder(), 0)
    if not (holder.bot or request.user.is_authenticated):
        return redirect_to_login(request.get_full_path())
    if not (connection := access.connection_of_a_link(connection_id)):
        return _gone(request)
    if not (holder.bot or holder.user == request.user):
        return _page(request, "failed", status=403, failure=_("This link is for somebody else."))
    if holder.bot and request.method != "POST":
        return _page(request, "from_a_messenger", connection=connection)
    return _begin(request, connection, holder, back="")


def _begin(request: Request, connection: Connection, holder: Holder, back: str) -> HttpResponse:
    try:
        if not connection.signs_in_by_browser:
            raise Failure(_("That connection no longer needs a sign-in."))
        begun = async_to_sync(sign_ins.begin)(connection, holder, site_of(request, connection.team_id))
    except Failure as failure:
        return _failed(request, failure, back, holder.link_to(connection))
    return leave_for(request, connection, holder, begun, back)


def leave_for(
    request: Request, connection: Connection, holder: Holder, begun: Authorization, back: str
) -> HttpResponse:
    """With a page, since the content security policy lets no form be redirected to another site."""
    kept = {"ticket": holder.ticket_for(connection), "terms": connection.terms, "back": back, "begun": begun}
    earlier = list(request.session.get(_BEGUN, {}).items())[1 - _MOST_BEGUN :]
    request.session[_BEGUN] = dict([*earlier, (begun.state, seal(json.dumps(kept)))])
    response = _page(request, "leaving", connection=connection, url=begun.url, host=urlsplit(begun.url).hostname)
    response["Refresh"] = f"0; url={iri_to_uri(begun.url)}"
    return response


@login_not_required
@require_GET
def come_back(request: Request, mark: str) -> HttpResponse:
    begun, state = dict(request.session.get(_BEGUN, {})), request.GET.get("state", "")
    if not (sealed := begun.pop(state, None)):
        sentence = _("This sign-in is over, or was begun in another browser. Begin it again from where you were asked.")
        return _page(request, "failed", status=400, failure=sentence)
    kept = json.loads(unseal(sealed, ""))
    if "finished" in kept:  # a phone may reload the page when its owner comes back from the messenger
        return _finished(request, **kept["finished"])
    request.session[_BEGUN] = begun
    holder, connection_id = Holder.named_by(kept["ticket"]) or (Holder(), 0)
    is_from_a_link = not kept["back"]
    find = access.connection_of_a_link if is_from_a_link else partial(access.connection_to_sign_in, request.user)
    if not (connection := find(connection_id)):
        return _gone(request)
    try:
        if connection.terms != kept["terms"] or not (holder.bot or holder.user == request.user):
            raise Failure(sign_ins.just_changed(connection))
        token = async_to_sync(_finish)(
            connection.for_oauth(), Authorization(*kept["begun"]), request.build_absolute_uri()
        )
        code = sign_ins.store(connection, holder, token)
    except Failure as failure:
        return _failed(request, failure, kept["back"], holder.link_to(connection))
    finished = {"name": connection.name, "code": code}
    request.session[_BEGUN] = begun | {state: seal(json.dumps({"finished": finished}))}
    if is_from_a_link:
        return _finished(request, **finished)
    messages.success(request, _("You have signed in to “%(name)s”.") % {"name": connection.name})
    request.session["saved_connection"] = connection.pk
    return redirect(kept["back"])


async def _finish(oauth: OAuthSettings, begun: Authorization, callback_url: str) -> Token:
    return await (await client_for(oauth)).finish(begun, callback_url)


@require_POST
def remove(request: Request, sign_in_id: int) -> HttpResponse:
    rows = request.user.sign_ins.filter(pk=sign_in_id)
    if is_to_be_asked(request) and (shared := rows.filter(is_shared=True).first()):
        question = Confirmation(
            _("Sign the whole team out of “%(name)s”?") % {"name": shared.connection.name}, _("Remove")
        )
        question.add(*used_by(request.user, shared.connection.team_id, "service", shared.connection.name))
        return question.page(request, "account")
    rows.delete()
    return redirect("account")


@login_not_required
def client_document(request: Request) -> HttpResponse:
    """Stands in for a registration, at an authorization server that takes a URL as a client's ID."""
    site = site_of(request, None)
    if not site.client_document:
        raise Http404
    document = {
        "client_id": site.client_document,
        "client_name": "Provod",
        "redirect_uris": [site.return_address.format(mark="cimd")],  # the SDK's mark for such a client
        "grant_types": ["authorization_code", "refresh_token"],
        "token_endpoint_auth_method": "none",
    }
    return JsonResponse(document)


def _failed(request: Request, failure: Failure, back: str, again: str) -> HttpResponse:
    if not back:
        return _page(request, "failed", status=422, failure=failure, again=again)
    messages.error(request, str(failure))
    return redirect(back)


def _finished(request: Request, name: str, code: str) -> HttpResponse:
    return _page(request, "code" if code else "done", connection={"name": name}, code=code)


def _gone(request: Request) -> HttpResponse:
    sentence = _("That connection has been deleted or changed. Go back to the question, and press “Not now”.")
    return _page(request, "failed", status=404, failure=sentence)


def _page(request: Request, name: str, status: int = 200, **context: Any) -> HttpResponse:
    return render(request, f"sign_ins/{name}.html", context, status=status)
