"""The administrator's page: allowed networks, local MCP servers and accounts."""

from django.contrib import messages
from django.contrib.auth.forms import SetPasswordForm, UserCreationForm
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, QuerySet
from django.forms import ModelForm
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from graphs import access, removing
from graphs.access import Request
from graphs.accounts import building, departure
from graphs.accounts.views.administration_forms import LocalMcpServerForm, NetworkForm
from graphs.connections.views import builtin_model, local_servers
from graphs.models import AllowedNetwork, Graph, LocalMcpServer, MemberRole, Membership, own_team
from graphs.pages.confirming import Confirmation
from graphs.teams import membership
from graphs.teams.triggers import running_triggers
from graphs.teams.views import losses

_FORMS: dict[str, type[ModelForm]] = {"network": NetworkForm, "server": LocalMcpServerForm, "account": UserCreationForm}


@sensitive_post_parameters()
def page(request: Request) -> HttpResponse:
    access.administrator(request.user)
    if "teams" in request.POST:
        return local_servers.change_teams(request)
    posted = request.POST.get("add")
    forms = {name: form(request.POST if name == posted else None, prefix=name) for name, form in _FORMS.items()}
    forms["account"].fields["username"].widget.attrs.pop("autofocus", None)
    if posted in forms and forms[posted].is_valid():
        forms[posted].save()
        messages.success(request, _("Saved."))
        return redirect("administration")
    chat_only = Membership.objects.filter(team__home_of=F("user"), role=MemberRole.CHAT)
    listed = {
        "networks": AllowedNetwork.objects.all(),
        "accounts": _accounts().order_by("username"),
        "chat_only": set(chat_only.values_list("user", flat=True)),
        "ownerless": departure.teams_without_an_owner().prefetch_related("memberships__user"),
    }
    context = {"forms": forms, **listed, **local_servers.context(), **builtin_model.context()}
    return render(request, "administration/page.html", context)


@require_POST
def remove(request: Request, kind: str, key: int) -> HttpResponse:
    access.administrator(request.user)
    if kind not in ("network", "server"):
        raise Http404
    if kind == "network":
        AllowedNetwork.objects.filter(pk=key).delete()
    elif server := LocalMcpServer.objects.filter(pk=key).first():
        if (question := local_servers.before_deleting(request, server)).is_unanswered(request):
            return question.page(request, "administration")
        server.delete()
    return redirect("administration")


@sensitive_post_parameters()
def account(request: Request, user_id: int) -> HttpResponse:
    """Sets a password, or a flag."""
    user = _other_account(request, user_id)
    form = SetPasswordForm(user, request.POST or None)
    if flags := _posted_flags(request, user):
        if flags.get("is_active") is False and (question := _before_disabling(user)).is_unanswered(request):
            return question.page(request, "administration_account", user.pk)
        for flag, value in flags.items():
            setattr(user, flag, value)
        user.save(update_fields=list(flags))
        if user.is_superuser:
            building.allow(user)
        if not user.is_active and departure.teams_without_an_owner().filter(memberships__user=user).exists():
            messages.warning(request, _("A team is now left with no owner who can sign in. Choose one below."))
    elif request.POST.get("turn_on") == "building":
        building.allow(user)
    elif request.POST.get("turn_off") == "building" and not user.is_superuser:
        building.forbid(user)
        if access.may_build(user):
            messages.error(
                request, _("This account has started building in the meantime, and would lose access to its work.")
            )
            return redirect("administration_account", user.pk)
    elif form.is_valid():
        form.save()
        if "revoke_tokens" in request.POST:
            user.api_tokens.all().delete()
    else:
        rights = {"builds": access.may_build(user), "has_built": not building.is_unused(own_team(user))}
        return render(request, "administration/account.html", {"account": user, "form": form, **rights})
    messages.success(request, _("Saved."))
    return redirect("administration")


def _before_disabling(user: User) -> Confirmation:
    question = Confirmation(_("Disable the account “%(name)s”?") % {"name": user.username}, _("Disable the account"))
    question.say(_("Its sign-ins and API tokens stop working until it is enabled again."))
    losses.add_triggers(question, running_triggers(Graph.objects.all(), user), None)
    question.add(
        _("The public links of these graphs stop answering, since nobody else could revoke them:"),
        [each.graph.name for each in access.links_resting_on(user).order_by("graph__name", "pk")],
    )
    return question


@transaction.atomic
def remove_account(request: Request, user_id: int) -> HttpResponse:
    user = _other_account(request, user_id)
    departure.lock_teams(user)
    question = losses.before_removing(user, departure.departure_of(user))
    if request.method != "POST":
        return render(request, "administration/departure.html", {"account": user, "question": question})
    if question.is_unanswered(request):
        messages.warning(request, _("Nothing was done, because something has changed meanwhile. Look again."))
        return redirect("account_remove", user.pk)
    if request.POST.get("name", "").strip() != user.username:
        messages.error(request, _("To remove the account, type its name."))
        return redirect("account_remove", user.pk)
    departure.remove_account(user)
    messages.success(request, _("The account “%(name)s” has been removed.") % {"name": user.username})
    return redirect("administration")


@require_POST
def appoint_owner(request: Request, team_id: int) -> HttpResponse:
    """Only where no owner can sign in, and only from among the members: administering opens nobody's graphs."""
    access.administrator(request.user)
    team = departure.teams_without_an_owner().filter(pk=team_id).first()
    name = request.POST.get("username", "")
    if team and (member := team.memberships.filter(user__username=name, user__is_active=True).first()):
        membership.set_role(member, MemberRole.OWNER)
        messages.success(request, _("Saved."))
    return redirect("administration")


def _other_account(request: Request, user_id: int) -> User:
    """Administrators cannot lock themselves out."""
    access.administrator(request.user)
    return get_object_or_404(_accounts().exclude(pk=request.user.pk), pk=user_id)


def _accounts() -> QuerySet[User]:
    return User.objects.exclude(pk__in=removing.keys_being_removed(User))


def _posted_flags(request: Request, user: User) -> dict[str, bool]:
    """The page says which way a flag goes, so that an older page cannot turn it back."""
    for flag in ("is_active", "is_superuser"):
        for action, value in (("turn_on", True), ("turn_off", False)):
            if request.POST.get(action) == flag:
                return {flag: value}
    return {}
