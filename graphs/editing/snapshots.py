"""A snapshot is a graph together with the graphs that it calls, each at one revision. A release is a stored one."""

from dataclasses import dataclass
from typing import NamedTuple

from django.contrib.auth.models import User

from graphs import access
from graphs.editing import dependents, drafts
from graphs.editing.changes import Change, Records
from graphs.editing.drafts import Draft
from graphs.engine.phrases import Failure, _
from graphs.engine.plan import Plan
from graphs.engine.problems import Problem
from graphs.lookup import existence_check
from graphs.models import FormerName, Graph, Publication, Release, Version
from graphs.nodes import references


class SnapshotGraph(NamedTuple):
    """One graph of a snapshot."""

    graph: Graph
    revision: int
    draft: Draft

    @classmethod
    def of_draft(cls, graph: Graph) -> "SnapshotGraph":
        draft = drafts.draft_of(graph)
        return cls(graph, draft.revision, draft)

    @classmethod
    def of_version(cls, version: Version) -> "SnapshotGraph":
        return cls(version.graph, version.revision, drafts.draft_at(version))

    def freeze(self) -> int:
        return drafts.freeze(self.graph, self.draft)


@dataclass(frozen=True)
class Snapshot:
    top: SnapshotGraph
    called: dict[str, SnapshotGraph]  # directly or not, by the name under which each is called

    @property
    def parts(self) -> list[SnapshotGraph]:
        return [self.top, *self.called.values()]

    @property
    def revisions(self) -> dict[str, int]:
        """By the id of each graph."""
        return {part.graph.pk.hex: part.revision for part in self.parts}


class Difference(NamedTuple):
    """Of one graph, between two snapshots. A revision is None if that snapshot does not hold the graph."""

    graph: Graph
    old_revision: int | None
    new_revision: int | None
    changes: list[Change]


def of_draft(graph: Graph, user: User) -> Snapshot:
    top = SnapshotGraph.of_draft(graph)
    return Snapshot(top, drafts_called_by(top.draft.plan, graph.team_id, user))


def of_release(release: Release | Publication) -> Snapshot:
    """A called graph that has been erased since is left out."""
    rows = Version.objects.select_related("graph").defer("document")
    versions = rows.in_bulk([release.version_id, *release.called.values()])
    called = {name: SnapshotGraph.of_version(versions[key]) for name, key in release.called.items() if key in versions}
    return Snapshot(SnapshotGraph.of_version(versions[release.version_id]), called)


def drafts_called_by(caller: Plan, team_id: int, user: User) -> dict[str, SnapshotGraph]:
    """Directly or not. A graph that is missing, or that the user may not call, is left out."""
    called: dict[str, SnapshotGraph] = {}
    names = references.called_graphs(caller)
    while names:
        if (name := names.pop()) in called:
            continue
        if graph := access.callable_graphs(team_id, user).filter(name=name).first():
            called[name] = SnapshotGraph.of_draft(graph)
            names += references.called_graphs(called[name].draft.plan)
    return called


def check_runnable(caller: Plan, called: dict[str, SnapshotGraph]) -> None:
    """Raises Failure if the graph has an error, or if its calls go round in a circle."""
    refuse_errors(caller.errors)
    if called:
        plans = {name: part.draft.plan for name, part in called.items()}
        found = references.check(caller, references.Directory(lambda kind, name: True, plans.get))
        refuse_errors([problem for problem in found if problem.level == "error"])


def refuse_errors(errors: list[Problem]) -> None:
    if errors:
        raise Failure(_("The graph cannot run yet. %(cause)s", cause=errors[0].message))


def missing_from(snapshot: Snapshot, user: User) -> list[tuple[str, str]]:
    """The kind and name of each connection, knowledge base or the like that a run would need, and the team lacks."""
    exists = existence_check(snapshot.top.graph.team_id, user)
    needed = dict.fromkeys(
        (setting.to, name)
        for part in snapshot.parts
        for node, setting, name in references.references(part.draft.plan)
        if node.used and setting.to != "graph"
    )
    return [(kind, name) for kind, name in needed if not exists(kind, name)]


def differences(old: Snapshot, new: Snapshot, user: User) -> list[Difference]:
    """The graph's own come first. Following a rename is no difference."""
    before, after = ({part.graph.pk: part for part in side.parts} for side in (old, new))
    found = []
    for key, part in (before | after).items():
        if key not in before:
            found.append(Difference(part.graph, None, part.revision, []))
        elif key not in after:
            found.append(Difference(part.graph, part.revision, None, []))
        elif changes := changes_between(before[key], part, user):
            found.append(Difference(part.graph, before[key].revision, part.revision, changes))
    return found


def changes_between(old: SnapshotGraph, new: SnapshotGraph, user: User) -> list[Change]:
    if old.revision == new.revision:
        return []
    before, after = (with_names_of_today(part.draft.records, part.graph.team_id, user) for part in (old, new))
    return worth_telling(before.changes_to(after))


def with_names_of_today(records: Records, team_id: int, user: User) -> Records:
    """What the graph named back then may have been renamed since."""
    then = Draft(0, records)  # planned only if anything has been renamed
    taken = access.callable_graphs(team_id, user).values("name")
    for former in FormerName.objects.filter(team=team_id).exclude(kind="graph", name__in=taken):
        records = records.after(dependents.renaming(records, then.plan, former.kind, former.name, former.now))
    return records


def worth_telling(changes: list[Change]) -> list[Change]:
    """A node's number in the file changes whenever one before it comes or goes."""
    return [change for change in changes if list(change.after or ()) != ["place"]]
