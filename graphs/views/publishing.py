"""A graph's publication and its public link."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.validators import MaxValueValidator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from graphs.costs import budgets
from graphs.editing import versions
from graphs.editing.dependents import published_plans
from graphs.models import Graph, MemberRole, Publication
from graphs.models.sharing import new_secret
from graphs.teams import access
from graphs.teams.access import Request
from graphs.teams.moving import note_publisher
from graphs.views.confirming import Question, is_to_be_asked, names_for
from graphs.views.costs import BAD_BUDGET, BudgetForm
from graphs.views.snippets import snippets_for
from graphs.views.teams import failure_as_message

# SQLite would take more than PostgreSQL does, and its backup could then not be restored there.
HIGHEST_LIMIT = 2**31 - 1
RELEASES_SHOWN = 10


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
    changed = versions.changed_since(published, request.user) if published else []
    nodes = [node for plan in published_plans(published) for node in plan.nodes.values()] if published else []
    releases = graph.releases.select_related("version", "user").defer("version__document").order_by("-pk")
    context = {
        "graph": graph,
        "published": published,
        "draft_changed": graph in changed,
        "changed_callees": names_for(request.user, [each for each in changed if each != graph]),
        "asks_about_tools": any(node.used and node.settings.get("needs_approval") for node in nodes),
        "snippets": published and snippets_for(request, published),
        "form": LimitsForm(instance=published),
        "link_spent": published and published.link and budgets.spent_by_link(graph.pk),
        "releases": releases[:RELEASES_SHOWN],
    }
    return render(request, "sharing/publication.html", context)


@require_POST
def publish(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR)
    if request.POST.get("tested", str(graph.revision)) != str(graph.revision):
        messages.warning(request, _("The draft has changed since this page showed its tests, so it was not published."))
        return redirect("publication", graph.pk)
    with failure_as_message(request):
        versions.publish(graph, request.user)
    return redirect("publication", graph.pk)


@require_POST
def roll_back(request: Request, graph_id: UUID, release_id: int) -> HttpResponse:
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR)
    if release := graph.releases.filter(pk=release_id).first():
        with failure_as_message(request):
            versions.roll_back(graph, request.user, release)
            messages.success(request, _("That version is live again. The draft has not changed."))
    else:
        messages.warning(request, _("Something has been published meanwhile. Look at the list again."))
    return redirect("publication", graph.pk)


@require_POST
def keep_for_review(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id, MemberRole.OWNER)
    Graph.objects.filter(pk=graph.pk).update(keeps_for_review="keep" in request.POST)
    messages.success(request, _("Saved."))
    return redirect("publication", graph.pk)


@require_POST
def unpublish(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR)
    if is_to_be_asked(request) and (published := Publication.objects.filter(graph=graph).first()):
        question = Question(_("Unpublish “%(name)s”?") % {"name": graph.name}, _("Unpublish"))
        question.say(_("Its chat page and its API close until it is published again."))
        if published.link:
            question.say(_("Its public link ends for good. To update it and keep the link, publish again instead."))
        return question.page(request, "publication", graph.pk)
    versions.unpublish(graph)
    return redirect("publication", graph_id)


@require_POST
def public_link(request: Request, graph_id: UUID) -> HttpResponse:
    """Opens the link or sets its limits. A link that was revoked never comes back: the next is a new one."""
    graph = access.graph(request.user, graph_id, MemberRole.OWNER)
    published = get_object_or_404(Publication, graph=graph)
    row, form = Publication.objects.filter(pk=published.pk), LimitsForm(request.POST, instance=published)
    if request.POST.get("revoke") and published.link not in ("", request.POST["revoke"]):
        messages.warning(request, _("That link had been revoked already. This is a newer one."))
    elif "revoke" in request.POST:
        row.update(link="")
        messages.success(request, _("The link has been revoked for good."))
    elif not form.is_valid():
        messages.error(request, BAD_BUDGET if "budget" in form.errors else _("The limits must be whole numbers."))
    elif "limits" in request.POST:
        row.update(**form.cleaned_data)
        messages.info(request, _("Saved.") if published.link else _("The link has been revoked meanwhile."))
    else:
        note_publisher(graph, request.user)
        row.update(**form.cleaned_data)
        row.filter(link="").update(link=new_secret(), linked_at=timezone.now())
    budgets.review_link(graph.pk)
    access.graph_changed(graph.pk)
    return redirect("publication", graph.pk)
