"""A graph's past: what each edit did, any earlier revision, and named versions."""

from collections.abc import Mapping

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone

from graphs.editing import drafts, edits, snapshots
from graphs.editing.changes import SETTING, WHEREABOUTS, Change, Records
from graphs.editing.snapshots import Difference, Snapshot, SnapshotGraph, with_names_of_today
from graphs.engine.graphfile import NAME_CHARS
from graphs.engine.phrases import Failure, Phrase, _
from graphs.engine.plan import Plan
from graphs.models import Edit, Graph, Publication, Version

NAMES_APART = " · "


def records_at(graph: Graph, revision: int) -> Records:
    """From a frozen version, or else by taking back the edits made since."""
    if version := graph.versions.filter(revision=revision).first():
        return drafts.draft_at(version).records
    draft = drafts.draft_of(graph)
    if revision not in (1, draft.revision) and not graph.edits.filter(revision=revision).exists():
        raise Http404
    later = graph.edits.filter(revision__gt=revision, revision__lte=draft.revision).order_by("-revision")
    return draft.records.after([Change(*change).inverse() for edit in later for change in reversed(edit.changes)])


def restore(graph: Graph, user: User, revision: int) -> None:
    """An edit like any other, so it can be undone."""
    wanted = with_names_of_today(records_at(graph, revision), graph.team_id, user)
    edits.change(graph, user, lambda draft: draft.records.changes_to(wanted), restores=revision)


@transaction.atomic
def name_version(part: SnapshotGraph, user: User, name: str) -> None:
    """A name that the version has already is kept beside the new one."""
    version = Version.objects.select_for_update().filter(pk=part.freeze())
    given = version.values_list("name", flat=True).get()
    names = NAMES_APART.join(dict.fromkeys(filter(None, [*given.split(NAMES_APART), name])))
    if len(names) > NAME_CHARS:
        raise Failure(
            _("This version is already named “%(name)s”, and the two names together are too long.", name=given)
        )
    version.update(name=names, named_by=user, named_at=timezone.now())


def changed_since(published: Publication, user: User) -> list[Graph]:
    """Of the published graph and those that it calls, the ones that now differ. Following a rename is no difference."""
    parts = sorted(snapshots.of_release(published).parts, key=lambda part: part.graph.name)
    return [
        part.graph
        for part in parts
        if part.graph.deleted_at or snapshots.changes_between(part, SnapshotGraph.of_draft(part.graph), user)
    ]


def unseen_in(snapshot: Snapshot, seen: Mapping[str, int], user: User, own_too: bool = False) -> list[Difference]:
    """What others have changed since a page was drawn from the revisions in `seen`. Moving a node is no change."""
    unseen = []
    for part in snapshot.parts:
        revision = seen.get(part.graph.pk.hex)
        if revision is None:
            unseen.append(Difference(part.graph, None, part.revision, []))
            continue
        later = edits_between(part.graph, revision, part.revision)
        if not (later if own_too else later.exclude(user=user)).exists():
            continue
        then = _at_or_before(part.graph, revision)
        changes = then.draft.records.update("graph", "", {"name": part.draft.records.name})
        changes += [each for each in snapshots.changes_between(then, part, user) if not _only_moves(each)]
        if changes:
            unseen.append(Difference(part.graph, then.revision, part.revision, changes))
    return unseen


def edits_between(graph: Graph, older: int, newer: int) -> QuerySet[Edit]:
    return graph.edits.filter(revision__gt=older, revision__lte=newer)


def _at_or_before(graph: Graph, revision: int) -> SnapshotGraph:
    """A revision is lost if somebody was typing at the time, since their saves are joined into one edit."""
    kept = (
        graph.edits.filter(revision__lte=revision).order_by("revision").values_list("revision", flat=True).last() or 1
    )
    return SnapshotGraph(graph, kept, drafts.Draft(kept, records_at(graph, kept)))


def _only_moves(change: Change) -> bool:
    return bool(change.before and change.after and set(change.after) <= set(WHEREABOUTS))


def freeze_called(plan: Plan, team_id: int, user: User) -> dict[str, int]:
    """Checks that the graph can run, and freezes the graphs that it calls, directly or not.

    A called graph that is missing or faulty fails only the step that calls it.
    """
    called = snapshots.drafts_called_by(plan, team_id, user)
    snapshots.check_runnable(plan, called)
    return {name: part.freeze() for name, part in called.items()}


def describe(change: Change) -> Phrase:
    kind, key, before, after = change
    if kind == "graph":
        return _("Renamed the graph to “%(name)s”", name=(after or {})["name"])
    if kind == "edge":
        key = key.replace("->", " → ")
    if before is None:
        return _("Added %(what)s", what=key)
    if after is None:
        return _("Deleted %(what)s", what=key)
    if fields := [name.removeprefix(SETTING) for name in after if name not in WHEREABOUTS]:
        return _("Changed %(what)s: %(fields)s", what=key, fields=", ".join(fields))
    return _("Moved %(what)s", what=key)
