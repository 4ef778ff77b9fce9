"""Getting in: the first account, invitations, sign-up, sign-in and password resets."""

from datetime import timedelta
from typing import Any, cast
from unicodedata import normalize

from django.conf import settings
from django.contrib.auth import login, logout
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm, PasswordResetForm, UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView, PasswordResetConfirmView, PasswordResetView
from django.contrib.messages.views import SuccessMessageMixin
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from graphs import access
from graphs.accounts import building
from graphs.editing import library
from graphs.engine.phrases import Failure
from graphs.infra.postgresql import release_connection
from graphs.infra.rate_limits import Quota, visitor
from graphs.models import Graph, Invitation, MemberRole, own_team
from graphs.models.fields import storable
from graphs.teams import membership

QUARTER_HOUR = timedelta(minutes=15)
SECOND_CLICK = timedelta(seconds=30)
NAME_CHARS = 150


def setup_token() -> str:
    """It is good until the first account exists."""
    return salted_hmac("provod.setup", "", algorithm="sha256").hexdigest()[:32]


@login_not_required
@sensitive_post_parameters()
def setup(request: HttpRequest) -> HttpResponse:
    if _signs_in_again(request) or User.objects.exists():
        return redirect("home")
    if not (settings.OPEN_SETUP or constant_time_compare(request.GET.get("token", ""), setup_token())):
        return render(request, "accounts/setup_closed.html", status=403)
    form: UserCreationForm[User] = UserCreationForm(request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/setup.html", {"form": form})
    form.instance.is_superuser = form.instance.is_staff = True
    with transaction.atomic():
        return redirect("home" if User.objects.exists() else _welcome(request, form))


@login_not_required
@sensitive_post_parameters()
def sign_up(request: HttpRequest) -> HttpResponse:
    if not (settings.OPEN_SIGNUP and settings.PASSWORD_SIGN_IN and User.objects.exists()):
        raise Http404
    if _signs_in_again(request):
        return redirect("home")
    form: UserCreationForm[User] = UserCreationForm(request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/sign_up.html", {"form": form})
    if not _by_address(request, "sign-up", 10).take():
        return _slow_down(request)
    try:
        with transaction.atomic():
            return redirect(_welcome(request, form))
    except IntegrityError:  # the name was taken meanwhile, as by a second click
        if _signs_in_again(request):
            return redirect("home")
        return render(request, "accounts/sign_up.html", {"form": UserCreationForm(request.POST)})


@login_not_required
@sensitive_post_parameters()
def join(request: HttpRequest, secret: str) -> HttpResponse:
    if settings.PASSWORD_SIGN_IN and _signs_in_again(request):
        return _to_newest_team(request)
    if (invitation := access.invitation(secret)) is None:
        return render(request, "accounts/invitation_gone.html", status=404)
    user = request.user
    if not (settings.PASSWORD_SIGN_IN or user.is_authenticated):
        return _invitation_page(request, invitation, None)
    form: UserCreationForm[User] | None = None if user.is_authenticated else UserCreationForm(request.POST or None)
    if request.method != "POST" or (form and not form.is_valid()):
        return _invitation_page(request, invitation, form)
    try:
        with transaction.atomic():
            person = form.save() if form else cast(User, user)
            membership.accept(invitation, person)
            if form and invitation.role == MemberRole.CHAT:
                building.forbid(person)
    except Failure:
        return render(request, "accounts/invitation_gone.html", status=404)
    except IntegrityError:  # the name was taken meanwhile, as by a second click
        if _signs_in_again(request):
            return _to_newest_team(request)
        return _invitation_page(request, invitation, UserCreationForm(request.POST))
    login(request, person)
    return to_team(person, invitation.team_id)


def _invitation_page(
    request: HttpRequest, invitation: Invitation, form: "UserCreationForm[User] | None"
) -> HttpResponse:
    member = invitation.team.memberships.filter(user=request.user.pk or 0, role__gte=invitation.role).first()
    provider = settings.OIDC_ISSUER and settings.OIDC_NAME
    context = {"invitation": invitation, "form": form, "member": member, "provider": provider}
    return render(request, "accounts/join.html", context)


def to_team(user: User, team_id: int) -> HttpResponse:
    """Its graphs, or for who may only chat there, the assistants."""
    return redirect("graphs", team_id) if access.teams_of(user).filter(pk=team_id).exists() else redirect("assistants")


def _signs_in_again(request: HttpRequest) -> bool:
    """A form that is sent twice has made its account already, and the browser has dropped the first reply."""
    fresh = User.objects.filter(date_joined__gt=timezone.now() - SECOND_CLICK, is_active=True).exclude(last_login=None)
    user = fresh.filter(username=_posted_name(request)).first() if request.POST else None
    if not user or not Quota(("second click", user.pk), 3, QUARTER_HOUR).take():
        return False
    if is_theirs := user.check_password(request.POST.get("password1", "")):
        login(request, user)
    return is_theirs


def _to_newest_team(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    return to_team(user, user.memberships.latest("pk").team_id)


def _posted_name(request: HttpRequest) -> str:
    """As the forms read it."""
    return storable(normalize("NFKC", request.POST.get("username", "").strip()[:NAME_CHARS]))


class SignInForm(AuthenticationForm):
    def get_invalid_login_error(self) -> ValidationError:
        """Only who knows the password learns that the account is disabled."""
        disabled = User.objects.filter(username=self.cleaned_data["username"], is_active=False).first()
        if disabled and disabled.check_password(self.cleaned_data["password"]):
            return ValidationError(_("This account has been disabled. Ask the administrator."))
        return super().get_invalid_login_error()


class ResetConfirm(SuccessMessageMixin, PasswordResetConfirmView):
    template_name = "accounts/reset_confirm.html"
    success_url = reverse_lazy("login")
    success_message = _("Your password has been changed. Sign in with the new one.")


@login_not_required
def sign_in(request: HttpRequest) -> HttpResponseBase:
    if not User.objects.exists():
        return redirect("setup")
    if not settings.PASSWORD_SIGN_IN:
        return render(request, "accounts/login_by_provider.html", {"provider": settings.OIDC_NAME})
    name = _posted_name(request)
    # A new password brings new attempts, so that a reset lets in somebody who was locked out.
    passwords = User.objects.filter(username__iexact=name).order_by("pk").values_list("password", flat=True)
    account = (name.casefold(), *passwords)
    # One address cannot lock an account's owner out, and many together cannot guess for long.
    limits = [
        _by_address(request, "sign-in", 50),
        _by_address(request, f"sign-in {account}", 10),
        Quota(("sign-in", account), 100, QUARTER_HOUR),
    ]
    if request.method == "POST" and not all(limit.take() for limit in limits):
        return _slow_down(request)
    context = {"open_signup": settings.OPEN_SIGNUP, "provider": settings.OIDC_ISSUER and settings.OIDC_NAME}
    view = LoginView.as_view(template_name="accounts/login.html", form_class=SignInForm, extra_context=context)
    response = view(request)
    if request.method == "POST" and response.status_code == 302:
        for limit in limits:
            limit.give_back()
    return response


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    user_id = request.user.pk
    logout(request)
    membership.access_changed(user_id)
    return redirect("login")


class ResetForm(PasswordResetForm):
    def send_mail(self, *args: Any, **kwargs: Any) -> None:
        release_connection()  # the mail server may be slow
        super().send_mail(*args, **kwargs)


@login_not_required
def reset_password(request: HttpRequest) -> HttpResponseBase:
    if not settings.PASSWORD_SIGN_IN:
        return redirect("login")
    if not settings.MAIL_CONFIGURED:
        return render(request, "accounts/reset_by_administrator.html")
    if request.method == "POST" and not _by_address(request, "reset", 5).take():
        return _slow_down(request)
    view = PasswordResetView.as_view(
        form_class=ResetForm,
        template_name="accounts/reset.html",
        email_template_name="accounts/reset_mail.txt",
        subject_template_name="accounts/reset_subject.txt",
        # Not the request's Host, which whoever asks for the mail can choose.
        extra_email_context={"public_origin": settings.CSRF_TRUSTED_ORIGINS[0]},
    )
    return view(request)


def _welcome(request: HttpRequest, form: "UserCreationForm[User]") -> Graph:
    user = form.save()
    login(request, user)
    return library.create_graph(own_team(user), user, library.example("chat"))


def _by_address(request: HttpRequest, action: str, most: int) -> Quota:
    return Quota((action, visitor(request.META.get("REMOTE_ADDR", ""))), most, QUARTER_HOUR)


def _slow_down(request: HttpRequest) -> HttpResponse:
    response = render(request, "accounts/slow_down.html", status=429)
    response["Retry-After"] = int(QUARTER_HOUR.total_seconds())
    return response
