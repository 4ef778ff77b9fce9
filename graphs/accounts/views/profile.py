"""One's own account: password, address for password resets, API tokens and connected apps."""

from datetime import timedelta
from uuid import uuid4

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.models import User
from django.core.exceptions import BadRequest
from django.db import transaction
from django.forms import modelform_factory
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from graphs import access
from graphs.access import Request
from graphs.accounts.views.single_sign_on import connecting_proof
from graphs.connections import sign_ins
from graphs.infra.rate_limits import Quota
from graphs.models import ApiToken
from graphs.models.fields import one_line
from graphs.models.sharing import LONGEST_TOKEN_DAYS

STAMP_KEPT = timedelta(days=30)
EmailForm = modelform_factory(User, fields=["email"])


class TokenForm(forms.Form):
    scope = forms.ChoiceField(choices=ApiToken.Scope.choices, required=False)
    days = forms.IntegerField(min_value=1, max_value=LONGEST_TOKEN_DAYS, required=False)


@sensitive_post_parameters()
def account(request: Request) -> HttpResponse:
    posted = request.POST.get("change")
    password = PasswordChangeForm(request.user, request.POST if posted == "password" else None)
    email = EmailForm(request.POST if posted == "email" else None, instance=request.user)
    if password.is_valid():
        update_session_auth_hash(request, password.save())
    elif email.is_valid():
        email.save()
    else:
        context = {
            "password": password,
            "email": email,
            "has_password": settings.PASSWORD_SIGN_IN and request.user.has_usable_password(),
            "provider": settings.OIDC_ISSUER and settings.OIDC_NAME,
            "is_connected": request.user.identities.exists,
            "proof": connecting_proof(request),
            "sign_ins": sign_ins.listed_for(request.user),
        }
        return render(request, "accounts/account.html", context)
    messages.success(request, _("Saved."))
    return redirect("account")


@never_cache
def tokens(request: Request) -> HttpResponse:
    issued = None
    if request.method == "POST":
        if not (form := TokenForm(request.POST)).is_valid():
            raise BadRequest
        # A reload sends the form again, with the same stamp.
        if (stamp := request.POST.get("stamp")) and not Quota(("token", stamp), 1, STAMP_KEPT).take():
            return redirect("tokens")
        name = one_line(request.POST.get("name", ""), 80) or _("Untitled")
        scope, days = form.cleaned_data["scope"] or ApiToken.Scope.RUN, form.cleaned_data["days"]
        issued = ApiToken.issue(request.user, name, scope, days)
    own = request.user.api_tokens.order_by("-pk")
    listed = own.filter(oauth_grant=None)
    apps = own.filter(oauth_grant__is_pending=False, expires_at__gt=timezone.now()).select_related("oauth_grant")
    context = {"issued": issued, "tokens": listed, "apps": apps, "stamp": uuid4(), "scopes": ApiToken.Scope.choices}
    return render(request, "accounts/tokens.html", context | {"reviewed": access.reviewed_names(request.user)})


@require_POST
def revoke_token(request: Request, token_id: int) -> HttpResponse:
    with transaction.atomic():
        # With the lock, an app that is refreshing adds no tokens to the grant that is being deleted.
        if token := request.user.api_tokens.select_for_update().filter(pk=token_id).first():
            token.delete()
    return redirect("tokens")
