"""A published graph's runs, for its editors."""

import json
from typing import Any
from uuid import UUID

from django import forms
from django.contrib.auth.models import User
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from chat import access as chat_access
from chat import origins
from chat.activity import charts, export, listing, rows
from chat.journal import stored_transcript
from chat.models import Run, Takeover
from chat.rendering.turns import item_context
from chat.runs import takeovers
from chat.runs.questions import transcript_so_far
from chat.traces.visibility import Visibility
from graphs import access
from graphs.access import Request
from graphs.models import Graph, MemberRole, Publication
from graphs.models.fields import storable
from graphs.pages.files import as_download

TURNS_AROUND = 20

# Those of a published graph. Both APIs go by one title.
_ORIGINS = [each for each in origins.ORIGINS.values() if each not in (origins.EDITOR, origins.TEST, origins.API)]


class FilterForm(forms.Form):
    search = forms.CharField(label=_("Text or error reference"), required=False, max_length=200)
    outcome = forms.ChoiceField(
        label=_("Outcome"),
        required=False,
        choices={"": _("Any"), "failed": _("Failed"), "down": _("Rated down"), "up": _("Rated up")},
    )
    origin = forms.ChoiceField(
        label=_("Origin"), required=False, choices=[("", _("Any")), *((each.key, each.title) for each in _ORIGINS)]
    )
    version = forms.IntegerField(label=_("Version"), required=False, min_value=1, max_value=10**9, widget=forms.Select)
    since = forms.DateField(label=_("From the day"), required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label=_("To the day"), required=False, widget=forms.DateInput({"type": "date"}))

    def offer_versions_of(self, graph: Graph) -> None:
        self.fields["version"].widget.choices = [("", _("Any")), *version_choices(graph)]

    def wanted(self) -> listing.RunFilter:
        """What is not valid is marked, and filters nothing."""
        self.full_clean()
        given: dict[str, Any] = dict(self.cleaned_data)
        return listing.RunFilter(origin_keys=origins.keys_with_title_of(given.pop("origin", "")), **given)


def version_choices(graph: Graph) -> list[tuple[int, str]]:
    live = Publication.objects.filter(graph=graph).values_list("version", flat=True).first()
    named = graph.versions.exclude(name="").order_by("-revision").values_list("pk", "revision", "name")
    return [(revision, f"{revision} · {name}" + f" · {_('Live')}" * (key == live)) for key, revision, name in named]


def activity(request: Request, graph_id: UUID) -> HttpResponse:
    graph, filters = access.graph(request.user, graph_id, MemberRole.EDITOR), FilterForm(request.GET)
    filters.offer_versions_of(graph)
    entries, after = listing.page_of(graph, filters.wanted(), listing.Place.read(request.GET.get("after", "")))
    context = {
        "graph": graph,
        "published": Publication.objects.filter(graph=graph).first(),
        "charts": charts.charts_of(graph),
        "ratings": charts.ratings_of(graph),
        "filters": filters,
        "rows": rows.rows_of(entries, graph, request.user),
        "after": after and str(after),
    }
    return render(request, "activity/page.html", context)


def as_csv(request: Request, graph_id: UUID) -> HttpResponseBase:
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR)
    return as_download(f"{graph.name}.csv", export.as_csv(listing.pages_of(graph, FilterForm(request.GET).wanted())))


def review(request: Request, run_id: UUID) -> HttpResponse:
    """A run within its conversation, with its trace."""
    run = chat_access.reviewed_run(request.user, run_id)
    turns = Run.objects.filter(chat_access.open_to_editors(), conversation=run.conversation_id, replaced=False)
    before = turns.filter(number__lt=run.number).reverse().values_list("pk", flat=True)[:TURNS_AROUND]
    later = turns.filter(number__gt=run.number).values_list("pk", flat=True)[:TURNS_AROUND]
    entries = listing.entries_of(Run.objects.filter(pk__in=[*before, run.pk, *later]))
    graph = access.graph(request.user, run.conversation.graph_id)
    conversation = run.conversation
    may_take_over = chat_access.may_be_taken_over(conversation) and not takeovers.has_ended(conversation)
    context = {
        "graph": graph,
        "shown": next(entry for entry in entries if entry.run.pk == run.pk),
        "turns": [(row, _items_of(row.entry.run, request.user)) for row in rows.rows_of(entries, graph, request.user)],
        "evaluation": run.evaluation_context.get("evaluation"),
        "may_take_over": may_take_over,
        "is_paused": may_take_over and Takeover.objects.filter(conversation=conversation).exists(),
        "given_earlier": run.earlier[-2 * TURNS_AROUND :],
    }
    return render(request, "activity/review.html", context)


def _items_of(run: Run, reader: User) -> list[dict[str, Any]]:
    stored = run.reply
    if run.status == Run.WAITING:  # its open questions are shown apart, since these cards would have buttons
        so_far = transcript_so_far(run)
        so_far.items = {key: item for key, item in so_far.items.items() if item.done}
        stored = stored_transcript.write(so_far)
    reply = json.loads(storable(json.dumps(stored, ensure_ascii=False)))  # a page cannot hold half a character
    visible = Visibility.of(run, reader).transcript(stored_transcript.read(reply))
    return list(map(item_context, visible.in_order()))
