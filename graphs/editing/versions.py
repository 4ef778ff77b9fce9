"""A graph's past: what each edit did, any earlier revision, and publishing."""

from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404
from django.utils import timezone

from graphs.editing import dependents, drafts, edits
from graphs.editing.changes import SETTING, WHEREABOUTS, Change, Records
from graphs.engine.graphfile import NAME_CHARS
from graphs.engine.phrases import Failure, Phrase, _
from graphs.engine.plan import Plan
from graphs.engine.problems import Problem
from graphs.models import FormerName, Graph, Publication, Release, Version
from graphs.models.fields import storable
from graphs.nodes import references
from graphs.teams import access
from graphs.teams.moving import note_publisher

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
    wanted = _with_names_of_today(records_at(graph, revision), graph.team_id, user)
    edits.change(graph, user, lambda draft: draft.records.changes_to(wanted), restores=revision)


def _with_names_of_today(records: Records, team_id: int, user: User) -> Records:
    """What the graph named back then may have been renamed since."""
    then = drafts.Draft(0, records)  # planned only if anything has been renamed
    taken = access.callable_graphs(team_id, user).values("name")
    for former in FormerName.objects.filter(team=team_id).exclude(kind="graph", name__in=taken):
        records = records.after(dependents.renaming(records, then.plan, former.kind, former.name, former.now))
    return records


@transaction.atomic
def name_version(graph: Graph, user: User, name: str) -> None:
    """A name that the version has already is kept beside the new one."""
    version = Version.objects.select_for_update().filter(pk=drafts.freeze(graph, drafts.draft_of(graph)))
    given = version.values_list("name", flat=True).get()
    names = NAMES_APART.join(dict.fromkeys(filter(None, [*given.split(NAMES_APART), name])))
    if len(names) > NAME_CHARS:
        raise Failure(_("This version is already named “%(name)s”, and there is no room for both names.", name=given))
    version.update(name=names, named_by=user, named_at=timezone.now())


def publish(graph: Graph, user: User) -> None:
    draft = drafts.draft_of(graph)
    called = freeze_called(draft.plan, graph.team_id, user, strict=True)
    _release(graph, user, drafts.freeze(graph, draft), called)
    unnamed = Version.objects.filter(pk=drafts.freeze(graph, draft), name="")
    unnamed.update(name=str(_("Published")), named_by=user, named_at=timezone.now())


def roll_back(graph: Graph, user: User, release: Release) -> None:
    """Publishes it again, with the graphs that it called then. The draft stays as it is. Raises Failure."""
    check_still_callable(release.called, graph.team_id, user)
    _release(graph, user, release.version_id, release.called)


def check_still_callable(called: dict[str, int], team_id: int, user: User) -> None:
    callable_now = Version.objects.filter(pk__in=called.values(), graph__in=access.callable_graphs(team_id, user))
    kept = set(callable_now.values_list("pk", flat=True))
    if missing := [name for name, version in called.items() if version not in kept]:
        raise Failure(references.unknown("graph", missing[0]))


@transaction.atomic
def _release(graph: Graph, user: User, version_id: int, called: dict[str, int]) -> None:
    note_publisher(graph, user)
    frozen = {"version_id": version_id, "called": called}
    Publication.objects.update_or_create(graph=graph, defaults=frozen | {"published_at": timezone.now()})
    graph.releases.filter(**frozen).delete()
    graph.releases.create(user=user, **frozen)


def changed_since(published: Publication, user: User) -> list[Graph]:
    """Of the published graph and those that it calls, the ones that now differ. Following a rename is no difference."""
    changed = []
    for version in published.versions().select_related("graph").order_by("graph__name"):
        graph = version.graph
        then = _with_names_of_today(drafts.draft_at(version).records, graph.team_id, user)
        if graph.deleted_at or worth_telling(then.changes_to(drafts.draft_of(graph).records)):
            changed.append(graph)
    return changed


def worth_telling(changes: list[Change]) -> list[Change]:
    """A node's number in the file changes whenever one before it comes or goes."""
    return [change for change in changes if list(change.after or ()) != ["place"]]


def unpublish(graph: Graph) -> None:
    Publication.objects.filter(graph=graph).delete()
    access.graph_changed(graph.pk)


def freeze_called(plan: Plan, team_id: int, user: User, strict: bool = False) -> dict[str, int]:
    """Checks that the graph can run, and freezes the graphs that it calls, directly or not.

    Unless `strict`, a called graph that is missing or faulty fails only the step that calls it.
    """
    _refuse(plan.errors)
    frozen: dict[str, int] = {}
    plans: dict[str, Plan] = {}
    names = list(references.called_graphs(plan))
    while names:
        if (name := names.pop()) in frozen:
            continue
        if callee := access.callable_graphs(team_id, user).filter(name=storable(name)).first():
            draft = drafts.draft_of(callee)
            frozen[name], plans[name] = drafts.freeze(callee, draft), draft.plan
            names += references.called_graphs(draft.plan)
            _refuse(draft.plan.errors if strict else [])
        elif strict:
            raise Failure(references.unknown("graph", name))
    if plans:
        found = references.check(plan, references.Directory(lambda kind, name: True, plans.get))
        _refuse([problem for problem in found if problem.level == "error"])
    return frozen


def _refuse(errors: list[Problem]) -> None:
    if errors:
        raise Failure(_("The graph cannot run yet. %(cause)s", cause=errors[0].message))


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
