"""Teams, their members and invitations."""

from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import BadRequest
from django.db import transaction
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from graphs import access
from graphs.access import Request
from graphs.engine.phrases import Failure
from graphs.models import MemberRole, Membership, Team
from graphs.models.fields import one_line
from graphs.pages.confirming import Confirmation
from graphs.pages.errors import failure_as_message
from graphs.teams import membership
from graphs.teams.views import losses


class TeamForm(ModelForm):
    class Meta:
        model = Team
        fields = ["name"]

    def clean_name(self) -> str:
        """Deleting a team takes typing its name, so the name must be one that can be typed."""
        name = self.cleaned_data["name"]
        return self.fields["name"].clean(one_line(name, len(name)))


def navigation(request: HttpRequest) -> dict[str, Any]:
    """A context processor. Its queries run only on pages that list the teams."""
    return {
        "my_teams": lambda: access.teams_of(request.user) if request.user.is_authenticated else [],
        "may_build": lambda: request.user.is_authenticated and access.may_build(request.user),
    }


def remember_team(request: HttpRequest, team_id: int) -> None:
    if request.session.get("team") != team_id:
        request.session["team"] = team_id


def posted_role(request: HttpRequest) -> MemberRole:
    try:
        return MemberRole(int(request.POST.get("role", "")))
    except ValueError:
        raise BadRequest from None


def new(request: Request) -> HttpResponse:
    access.builder(request.user)
    form = TeamForm(request.POST or None)
    if form.is_valid():
        return redirect("members", membership.create_team(form.cleaned_data["name"], request.user).pk)
    return render(request, "teams/new.html", {"form": form})


def members(request: Request, team_id: int) -> HttpResponse:
    team = access.team(request.user, team_id)
    context = {
        "team": team,
        "members": team.memberships.select_related("user").order_by("-role", "user__username"),
        "invitations": team.invitations.filter(expires_at__gt=timezone.now()).order_by("-pk"),
        "roles": list(MemberRole),
    }
    return render(request, "teams/members.html", context)


@require_POST
def rename(request: Request, team_id: int) -> HttpResponse:
    form = TeamForm(request.POST, instance=access.team(request.user, team_id, MemberRole.OWNER))
    if form.is_valid():
        form.save()
    return redirect("members", team_id)


@require_POST
def invite(request: Request, team_id: int) -> HttpResponse:
    access.team(request.user, team_id, MemberRole.OWNER).invitations.create(
        invited_by=request.user, role=posted_role(request)
    )
    return redirect("members", team_id)


@require_POST
def revoke(request: Request, team_id: int, invitation_id: int) -> HttpResponse:
    access.team(request.user, team_id, MemberRole.OWNER).invitations.filter(pk=invitation_id).delete()
    return redirect("members", team_id)


@require_POST
def member(request: Request, team_id: int, user_id: int) -> HttpResponse:
    team = access.team(request.user, team_id, MemberRole.OWNER)
    with failure_as_message(request), transaction.atomic():
        membership.lock_team(team_id)
        other = get_object_or_404(team.memberships, user=get_object_or_404(User, pk=user_id))
        if team.home_of_id == user_id != request.user.pk and other.user.is_active:
            raise Failure(_("This is their own team. Only they can step down from it."))
        if (question := _question_about(request, other)) and question.is_unanswered(request):
            return question.page(request, "members", team_id)
        if "remove" in request.POST:
            membership.remove(other)
        elif "hand_over" in request.POST:
            membership.hand_over(team.memberships.get(user=request.user), other)
        else:
            membership.set_role(other, posted_role(request))
    return redirect("members", team_id)


def _question_about(request: Request, other: Membership) -> Confirmation | None:
    names = {"name": other.user.username}
    if "hand_over" in request.POST:
        return Confirmation(
            _("Make %(name)s the owner, and become an editor yourself?") % names, _("Hand over"), is_harmful=False
        )
    if "remove" in request.POST:
        question = Confirmation(_("Remove %(name)s from the team?") % names, _("Remove from the team"))
        return _with_losses(question, request.user, other, None)
    if (role := posted_role(request)) == other.role:
        return None
    heading = _("Give %(name)s the role “%(role)s”?") % {**names, "role": role.label}
    question = Confirmation(heading, _("Change the role"), is_harmful=role < other.role)
    return _with_losses(question, request.user, other, role)


def _with_losses(question: Confirmation, reader: User, member: Membership, role: MemberRole | None) -> Confirmation:
    lost = membership.losses_of(member, role)
    losses.add_graphs(question, [fate for fate in lost.graphs if not fate.graph.deleted_at], reader)
    losses.add_triggers(question, lost.stopped_triggers, reader)
    if role is None or role < MemberRole.EDITOR:
        losses.add_sign_ins(question, member.user.sign_ins.filter(connection__team=member.team_id))
    return question


@require_POST
def leave(request: Request, team_id: int) -> HttpResponse:
    team = access.team(request.user, team_id, MemberRole.CHAT)
    with failure_as_message(request), transaction.atomic():
        membership.lock_team(team_id)
        own = get_object_or_404(team.memberships, user=request.user)
        question = Confirmation(_("Leave the team %(team)s?") % {"team": team.name}, _("Leave the team"))
        may_leave = own.role != MemberRole.OWNER or membership.other_owners(own).exists()
        if may_leave and _with_losses(question, request.user, own, None).is_unanswered(request):
            back = ("assistants",) if own.role == MemberRole.CHAT else ("members", team_id)
            return question.page(request, *back)
        membership.remove(own)
        return redirect("home")
    return redirect("members", team_id)


@require_POST
def delete(request: Request, team_id: int) -> HttpResponse:
    team = access.team(request.user, team_id, MemberRole.OWNER)
    with failure_as_message(request), transaction.atomic():
        if request.POST.get("name", "").strip() != team.name:
            raise Failure(_("To delete the team, type its name."))
        membership.lock_team(team_id)
        question = losses.before_deleting(team, membership.losses_by_deleting(team), request.user)
        if question.is_unanswered(request):
            return question.page(request, "members", team_id)
        membership.delete_team(team)
        return redirect("home")
    return redirect("members", team_id)
