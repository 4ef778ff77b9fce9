"""A graph's publication and its public link."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.validators import MaxValueValidator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from django.views.decorators.http import require_POST

from graphs import access
from graphs.access import Request
from graphs.costs import budgets
from graphs.costs.views import BAD_BUDGET, BudgetForm
from graphs.editing import snapshots, versions
from graphs.editing.dependents import published_plans
from graphs.editing.views import differences
from graphs.engine.plan import PlannedNode
from graphs.models import Graph, MemberRole, Publication
from graphs.models.sharing import new_secret
from graphs.nodes import references
from graphs.nodes.support.services import SERVICE_PORT, service_named_by
from graphs.nodes.support.tools import asks_first
from graphs.nodes.tool_openapi import changes_something
from graphs.pages.confirming import Confirmation, names_for
from graphs.pages.errors import failure_as_message
from graphs.publishing import launches
from graphs.publishing.launches import Launch, Withdrawal, note_publisher
from graphs.publishing.views.release_list import recent_releases
from graphs.publishing.views.snippets import snippets_for
from graphs.teams.triggers import running_triggers
from graphs.teams.views.losses import trigger_names
from graphs.web.request import only_reads

# SQLite would take more than PostgreSQL does, and its backup could then not be restored there.
HIGHEST_LIMIT = 2**31 - 1


class LimitsForm(BudgetForm):
    class Meta:
        model = Publication
        fields = ["per_minute", "per_day", "budget", "takes_files"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in (self.fields["per_minute"], self.fields["per_day"]):
            field.validators.append(MaxValueValidator(HIGHEST_LIMIT))
            field.widget.attrs["max"] = HIGHEST_LIMIT


def publication(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id)
    published = Publication.objects.filter(graph=graph).select_related("version").first()
    draft = snapshots.of_draft(graph, request.user)  # first, so that the page shows at least what it says it has seen
    changed = versions.changed_since(published, request.user) if published else []
    nodes = [node for plan in published_plans(published) for node in plan.nodes.values()] if published else []
    missing = snapshots.missing_from(snapshots.of_release(published), request.user) if published else []
    has_open_bots = graph.triggers.filter(bot__is_open=True).exists()
    context = {
        "graph": graph,
        "published": published,
        "seen": differences.as_seen(draft),
        "missing": [references.unknown(*each) for each in missing],
        "draft_changed": graph in changed,
        "changed_callees": names_for(request.user, [each for each in changed if each != graph]),
        "asks_about_tools": any(node.used and _may_ask(node) for node in nodes),
        "own_accounts": _per_person(graph, nodes),
        "calls_a_person": any(node.used and node.stored.type in ("hand_over", "tool_hand_over") for node in nodes),
        "shares_state": any(
            row["scope"] == "graph" for node in nodes if node.stored.type == "entry" for row in node.settings["state"]
        ),
        "has_bots": graph.triggers.exclude(bot=None).exists(),
        "has_open_bots": has_open_bots,
        "snippets": published and snippets_for(request, published),
        "form": LimitsForm(instance=published),
        "link_spent": published and (published.link or has_open_bots) and budgets.spent_by_link(graph.pk),
        "releases": recent_releases(graph, request.user),
    }
    return render(request, "sharing/publication.html", context)


@require_POST
def publish(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR)
    with failure_as_message(request):
        launch = launches.launch_of(graph, request.user)
        question = _launch_question(
            launch, _("Publish “%(name)s”?") % {"name": launch.name}, pgettext("button", "Publish")
        )
        # With test cases, the page has vouched for one draft, so even the user's own later edits are news.
        unseen = differences.tell_unseen(question, request, launch.snapshot, own_too=graph.cases.exists())
        if question.consequences and question.is_unanswered(request):
            return differences.question_page(question, request, "publication", graph, unseen)
        launches.go_live(launch)
    return redirect("publication", graph.pk)


@require_POST
def roll_back(request: Request, graph_id: UUID, release_id: int) -> HttpResponse:
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR)
    if not (release := graph.releases.filter(pk=release_id).first()):
        messages.warning(request, _("Something has been published meanwhile. Look at the list again."))
        return redirect("publication", graph.pk)
    with failure_as_message(request):
        launch = launches.launch_of(graph, request.user, release)
        question = _launch_question(launch, _("Make this version the live one?"), _("Roll back to it"))
        changes = []
        if live := launch.replaces:
            question.keys += [live.version_id, live.called]
            changes = snapshots.differences(snapshots.of_release(live), launch.snapshot, request.user)
        question.say(_("The draft stays as it is."))
        if changes:
            question.say(_("The live version changes in this way:"))
        if question.is_unanswered(request):
            return differences.question_page(question, request, "publication", graph, changes)
        launches.go_live(launch)
        if not launch.missing:  # otherwise the page says why it will fail
            messages.success(request, _("That version is live again. The draft has not changed."))
    return redirect("publication", graph.pk)


def _launch_question(launch: Launch, heading: str, button: str) -> Confirmation:
    question = Confirmation(heading, button, is_harmful=bool(launch.missing))
    question.add(_("It will fail until the team has what it lacks:"), list(map(str, launch.missing)))
    question.add(
        _("It no longer reads what people have stored in this state. To keep reading it, keep its name and scope:"),
        launch.dropped_state,
    )
    question.add(
        _("It no longer takes these variables. Change the schedules, webhooks' senders and programs that give them:"),
        launch.dropped_variables,
    )
    if launch.replaces and launch.replaces.name != launch.name:
        sentence = _(
            "Its published name changes from “%(old)s” to “%(new)s”. "
            "Programs that call it by the old name will no longer find it."
        )
        question.say(sentence % {"old": launch.replaces.name, "new": launch.name})
    return question


@require_POST
def keep_for_review(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id, MemberRole.OWNER)
    if "keep" not in request.POST and (
        paused := graph.conversations.filter(reviewable=True).exclude(takeover=None).count()
    ):
        question = Confirmation(_("Stop keeping conversations for review?"), _("Stop keeping them"))
        sentence = _(
            "The assistant is paused in %(count)s of them. Editors can no longer answer there, and it has them back."
        )
        question.say(sentence % {"count": paused})
        if question.is_unanswered(request):
            return question.page(request, "publication", graph.pk)
    Graph.objects.filter(pk=graph.pk).update(keeps_for_review="keep" in request.POST)
    messages.success(request, _("Saved."))
    return redirect("publication", graph.pk)


@require_POST
def unpublish(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR)
    if withdrawal := launches.withdrawal_of(graph):
        question = _withdrawal_question(withdrawal, request)
        if question.is_unanswered(request):
            return question.page(request, "publication", graph.pk)
        launches.withdraw(withdrawal)
    return redirect("publication", graph_id)


def _revoke(request: Request, graph: Graph) -> HttpResponse:
    if withdrawal := launches.withdrawal_of(graph, only_the_link=True):
        if request.POST["revoke"] not in ("", withdrawal.publication.link):
            messages.warning(request, _("That link had been revoked already. This is a newer one."))
            return redirect("publication", graph.pk)
        question = _withdrawal_question(withdrawal, request)
        if question.is_unanswered(request):
            return question.page(request, "publication", graph.pk)
        launches.withdraw(withdrawal)
    messages.success(request, _("The link has been revoked permanently."))
    return redirect("publication", graph.pk)


def _withdrawal_question(withdrawal: Withdrawal, request: Request) -> Confirmation:
    live = withdrawal.publication
    if withdrawal.only_the_link:
        question = Confirmation(_("Revoke the public link of “%(name)s”?") % {"name": live.name}, _("Revoke"))
        question.say(_("The team's chat page, the API and triggers go on working."))
    else:
        question = Confirmation(_("Unpublish “%(name)s”?") % {"name": live.name}, _("Unpublish"))
        question.say(_("Its chat page and its API close until it is published again."))
        triggers = running_triggers(Graph.objects.filter(pk=live.graph_id))
        question.add(_("These triggers stop until then:"), trigger_names(triggers, request.user))
        if live.graph.triggers.filter(bot__is_open=True).exists():
            question.say(_("Its bots close to strangers, until an owner opens them again."))
    if live.link:
        question.keys.append(live.link)
        question.say(
            _(
                "Its public link stops working permanently, and so does the chat on every site that embeds it. "
                "Visitors lose their conversations and files."
            )
        )
        question.say(_("A new link will have another address, with the same budget and limits."))
        if not withdrawal.only_the_link:
            question.say(_("To update the graph and keep the link, publish again instead."))
    return question


@require_POST
def public_link(request: Request, graph_id: UUID) -> HttpResponse:
    """Opens the link, sets its limits or revokes it. A revoked link never comes back: the next is a new one."""
    graph = access.graph(request.user, graph_id, MemberRole.OWNER)
    if "revoke" in request.POST:
        return _revoke(request, graph)
    published = get_object_or_404(Publication, graph=graph)
    row, form = Publication.objects.filter(pk=published.pk), LimitsForm(request.POST, instance=published)
    if not form.is_valid():
        messages.error(request, BAD_BUDGET if "budget" in form.errors else _("The limits must be whole numbers."))
    elif "limits" in request.POST:
        row.update(**form.cleaned_data)
        is_in_use = published.link or request.POST["limits"] == "of-bots"
        messages.info(request, _("Saved.") if is_in_use else _("The link has been revoked meanwhile."))
    else:
        note_publisher(graph, request.user)
        row.update(**form.cleaned_data)
        row.filter(link="").update(link=new_secret(), linked_at=timezone.now())
    budgets.review_link(graph.pk)
    access.graph_changed(graph.pk)
    return redirect("publication", graph.pk)


def _per_person(graph: Graph, nodes: list[PlannedNode]) -> list[str]:
    """The connections to which each person signs in."""
    names = {service_named_by(node) for node in nodes if node.used and SERVICE_PORT.name in node.inputs}
    return list(graph.team.connections.filter(name__in=names, per_person=True).values_list("name", flat=True))


def _may_ask(node: PlannedNode) -> bool:
    kind, settings = node.stored.type, node.settings
    if kind == "tool_openapi":
        return asks_first(settings, only_reads=not changes_something(settings))
    return asks_first(settings, only_reads=kind == "tool_http" and only_reads(settings))
