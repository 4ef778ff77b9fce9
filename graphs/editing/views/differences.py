"""Shows how two snapshots of a graph differ: on the Compare page, and in the question before publishing."""

import re
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.http import HttpResponse
from django.utils.translation import gettext as _

from graphs import access
from graphs.access import Request
from graphs.editing import versions
from graphs.editing.changes import SETTING, WHEREABOUTS, Change
from graphs.editing.snapshots import Difference, Snapshot
from graphs.engine.phrases import Phrase
from graphs.models import Graph
from graphs.pages.confirming import Confirmation


class ShownChange(NamedTuple):
    mark: str
    sentence: Phrase
    fields: list[tuple[str, Any, Any]]  # a name, and its values before and after


class ShownGraph(NamedTuple):
    heading: str  # empty for the graph that the page is about
    changes: list[ShownChange]


def shown(differences: list[Difference], graph: Graph, reader: User) -> list[ShownGraph]:
    """Of a called graph that the reader cannot open, only that it differs."""
    rows = access.graphs_of(reader).filter(pk__in=[each.graph.pk for each in differences])
    readable = set(rows.values_list("pk", flat=True))
    return [
        ShownGraph("" if each.graph == graph else _heading(each), list(map(_shown_change, each.changes)))
        if each.graph.pk in readable
        else ShownGraph(_("A called graph that you cannot open differs."), [])
        for each in differences
    ]


def mark_of(change: Change) -> str:
    return "added" if change.before is None else "removed" if change.after is None else "changed"


def as_seen(snapshot: Snapshot) -> str:
    """For a form's field `seen`, by which a page says which revisions it was drawn from."""
    return " ".join(f"{key}:{revision}" for key, revision in snapshot.revisions.items())


def tell_unseen(
    question: Confirmation, request: Request, snapshot: Snapshot, own_too: bool = False
) -> list[Difference]:
    """Adds to the question who has edited since the posting page was drawn, and returns what they changed."""
    question.keys.append(snapshot.revisions)
    if "seen" not in request.POST:
        return []
    seen = {key: int(number) for key, number in re.findall(r"([0-9a-f]{32}):([0-9]{1,9})", request.POST["seen"])}
    if unseen := versions.unseen_in(snapshot, seen, request.user, own_too):
        question.say(_("The changes below were made after you opened the page, and will be included."))
        question.add(_("Edited by:"), _editors(unseen, request.user))
    return unseen


def question_page(
    question: Confirmation, request: Request, route_back: str, graph: Graph, differences: list[Difference]
) -> HttpResponse:
    details = shown(differences, graph, request.user)
    return question.page(request, route_back, graph.pk, template="versions/question.html", differences=details)


def _editors(differences: list[Difference], reader: User) -> list[str]:
    names: set[str] = set()
    for graph, old, new, _changes in differences:
        if old and new and access.graphs_of(reader).filter(pk=graph.pk).exists():
            names.update(
                versions.edits_between(graph, old, new).exclude(user=None).values_list("user__username", flat=True)
            )
    return sorted(names)


def _heading(difference: Difference) -> str:
    words = {"name": difference.graph.name, "old": difference.old_revision, "new": difference.new_revision}
    if difference.old_revision is None:
        return _("Now calls “%(name)s”") % words
    if difference.new_revision is None:
        return _("No longer calls “%(name)s”") % words
    return _("In the called graph “%(name)s”, from revision %(old)s to %(new)s") % words


def _shown_change(change: Change) -> ShownChange:
    before, after = change.before, change.after
    fields = []
    if before and after:
        fields = [(name.removeprefix(SETTING), before[name], after[name]) for name in after if name not in WHEREABOUTS]
    return ShownChange(mark_of(change), versions.describe(change), fields)
