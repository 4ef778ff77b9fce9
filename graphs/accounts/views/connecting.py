"""Asks whether an identity is one's own, before it is connected to one's account.

The provider answers for whoever is signed in there, which on a shared computer may be a colleague.
"""

import time

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from graphs.access import Request
from graphs.accounts import identities, merging
from graphs.accounts.identities import Claims
from graphs.pages.confirming import Confirmation, names_for
from graphs.pages.errors import failure_as_message

HELD_SECONDS = 600
_SESSION_KEY = "connecting"
_CLAIMS_HELD = ("iss", "sub", "email", "email_verified", "preferred_username", "name")


def hold_for_connecting(request: HttpRequest, claims: Claims) -> None:
    held = {name: claims[name] for name in _CLAIMS_HELD if name in claims}
    request.session[_SESSION_KEY] = {"claims": held, "since": time.time()}


def connect(request: Request) -> HttpResponse:
    held = request.session.get(_SESSION_KEY)
    if not held or abs(time.time() - held["since"]) > HELD_SECONDS:
        if held:
            messages.warning(request, _("That sign-in has expired. Try again."))
        return redirect("account")
    if request.method != "POST":
        # It is asked once. After Cancel, the next person at this computer must not find the question again.
        if held.get("was_asked"):
            del request.session[_SESSION_KEY]
            return redirect("account")
        request.session[_SESSION_KEY] = held | {"was_asked": True}
    claims = held["claims"]
    with failure_as_message(request), transaction.atomic():
        former, merges = connecting = identities.connecting(request.user, claims)
        question = _question(request.user, claims, connecting)
        if "shown" not in request.POST or question.is_unanswered(request):
            return question.page(request, "account")
        identities.connect(request.user, claims)
        if former and merges:
            sentence = _("The account “%(name)s” is now part of this one, with its work and its teams.")
            messages.info(request, sentence % {"name": former.username})
        messages.success(request, _("You can now sign in with %(provider)s.") % {"provider": settings.OIDC_NAME})
    del request.session[_SESSION_KEY]
    return redirect("account")


def _question(user: User, claims: Claims, connecting: identities.Connecting) -> Confirmation:
    words = {"name": identities.name_in(claims), "provider": settings.OIDC_NAME, "account": user.username}
    question = Confirmation(_("Are you %(name)s?") % words, _("Connect"), is_harmful=connecting.merges)
    question.keys += [claims["iss"], claims["sub"]]
    question.say(_("Whoever signs in with %(provider)s as %(name)s will be in your account, “%(account)s”.") % words)
    if not (former := connecting.former):
        return question
    other = {"name": former.username}
    if not connecting.merges:
        question.say(_("That sign-in will no longer lead to the account “%(name)s”.") % other)
        return question
    sentence = _("The account “%(name)s” becomes part of yours, with all its work and rights. This cannot be undone.")
    question.say(sentence % other)
    question.add(
        _("It is in these teams:"),
        list(former.memberships.order_by("team__name", "pk").values_list("team__name", flat=True)),
    )
    if former.is_superuser:
        question.say(_("It is an administrator's."))
    sentence = _(
        "Programs of both accounts have sent their own user keys to these graphs. To keep those users' state "
        "apart, the merged account's API tokens are revoked, and its user keys in these graphs get the prefix "
        "“%(name)s:”:"
    )
    question.add(sentence % other, names_for(user, list(merging.graphs_with_customers_of_both(former, user))))
    return question
