"""Signing in through the company's provider, and connecting that to an account that one has."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from graphs import access
from graphs.accounts import identities
from graphs.accounts.views.connecting import hold_for_connecting
from graphs.accounts.views.signing_in import to_team
from graphs.infra.addresses import absolute
from graphs.models import Invitation
from graphs.pages.errors import failure_as_message


def connecting_proof(request: HttpRequest) -> str:
    """Shows that a link came from one's own account page. It is no form, since a form may not lead to another site."""
    return salted_hmac("provod.connect", request.session.session_key or "", algorithm="sha256").hexdigest()


@login_not_required
def begin(request: HttpRequest) -> HttpResponse:
    _check_it_is_on()
    from graphs.accounts import openid

    wanted = request.GET.get("next", "")
    is_ours = url_has_allowed_host_and_scheme(wanted, {request.get_host()}, request.is_secure())
    connects = constant_time_compare(request.GET.get("connect", ""), connecting_proof(request))
    request.session["sign-on"] = {"next": wanted if is_ours else "", "connects": connects and request.user.pk}
    with failure_as_message(request):
        return openid.send_to_provider(request, absolute(request, reverse("sign_on_return")))
    return redirect("account" if connects else "login")


@login_not_required
def come_back(request: HttpRequest) -> HttpResponse:
    _check_it_is_on()
    from graphs.accounts import openid

    begun, user = request.session.pop("sign-on", {}), request.user
    if isinstance(user, User) and begun.get("connects") and begun["connects"] == user.pk:
        with failure_as_message(request):
            hold_for_connecting(request, openid.claims_of(request))
            return redirect("sign_on_connect")
        return redirect("account")
    if not begun and user.is_authenticated:  # as by Back
        return redirect("home")
    invitation = _invitation_at(begun.get("next", ""))
    with failure_as_message(request):
        account = identities.account_for(openid.claims_of(request), invitation)
        if account.last_login is None and settings.PASSWORD_SIGN_IN:
            sentence = _(
                "“%(name)s” is a new account. If you have another, sign in to it and press Connect in Account."
            )
            messages.info(request, sentence % {"name": account.username})
        login(request, account)
        if invitation and not access.invitation(invitation.secret):  # the new account has used it
            return to_team(account, invitation.team_id)
        return HttpResponseRedirect(begun.get("next") or reverse("home"))
    return redirect("join", invitation.secret) if invitation else redirect("login")


def _invitation_at(path: str) -> Invitation | None:
    """The open invitation whose page this is, if it is one."""
    invitation = access.invitation(path.rstrip("/").rpartition("/")[2])
    return invitation if invitation and path == reverse("join", args=[invitation.secret]) else None


def _check_it_is_on() -> None:
    """The first account is the administrator's, and is made at setup."""
    if not (settings.OIDC_ISSUER and User.objects.exists()):
        raise Http404
