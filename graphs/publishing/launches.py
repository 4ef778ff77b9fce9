"""What publishing, rolling back, unpublishing and revoking a link will do, and doing it.

Each is worked out first, as a `Launch` or a `Withdrawal`. A page describes that value in its question, and the action
carries out the same value, so the two cannot differ.
"""

from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from graphs import access
from graphs.costs import budgets
from graphs.editing import snapshots
from graphs.editing.snapshots import Snapshot, SnapshotGraph
from graphs.engine.name_checks import declared_names
from graphs.engine.phrases import Failure, Phrase, _
from graphs.models import Graph, Publication, Release, Team, Version
from graphs.models.sharing import KeptLinkLimits
from graphs.nodes import references


@dataclass(frozen=True)
class Launch:
    """What is about to go live."""

    user: User
    snapshot: Snapshot
    name: str  # under which people and programs will find it
    replaces: Publication | None
    missing: list[Phrase]  # a sentence for each thing that it needs, and that the team lacks

    @property
    def dropped_state(self) -> list[str]:
        """The state that the live version keeps between runs, and that this one has under no such name and scope."""
        if not self.replaces:
            return []
        live = snapshots.of_release(self.replaces).top
        return [name for name, _scope in sorted(_lasting_state(live) - _lasting_state(self.snapshot.top))]

    @property
    def dropped_variables(self) -> list[str]:
        """Those that the live version takes and this one does not. Schedules and programs may still give them."""
        if not self.replaces:
            return []
        live, new = (
            declared_names(each.top.draft.plan, "vars") for each in (snapshots.of_release(self.replaces), self.snapshot)
        )
        return [name for name in live if name not in new]


@dataclass(frozen=True)
class Withdrawal:
    """What is about to close: a publication's public link, if it has one, and perhaps all the rest."""

    publication: Publication
    only_the_link: bool


def launch_of(graph: Graph, user: User, release: Release | None = None) -> Launch:
    """Of the draft, or of an earlier release. Changes nothing. Raises Failure if it may not go live."""
    live = Publication.objects.filter(graph=graph).first()
    if release:
        check_still_callable(release.called, graph.team_id, user)
        snapshot = snapshots.of_release(release)
        name = live.name if live else graph.name  # a roll-back must not break the programs that call it by name
    else:
        snapshot = snapshots.of_draft(graph, user)
        _check_every_part(snapshot)
        name = snapshot.top.draft.records.name
    _check_name(graph, name)
    missing = snapshots.missing_from(snapshot, user)
    if live and missing:
        _check_nothing_breaks(missing, snapshots.missing_from(snapshots.of_release(live), user))
    return Launch(user, snapshot, name, live, [references.unknown(*each) for each in missing])


@transaction.atomic
def go_live(launch: Launch) -> None:
    """Publishes the revisions that the launch holds, whatever has been edited since. Raises Failure."""
    graph, user = launch.snapshot.top.graph, launch.user
    Team.objects.select_for_update().get(pk=graph.team_id)  # so that two graphs cannot take one name
    _check_name(graph, launch.name)
    note_publisher(graph, user)
    version_id = launch.snapshot.top.freeze()
    frozen = {
        "version_id": version_id,
        "called": {name: each.freeze() for name, each in launch.snapshot.called.items()},
    }
    fields = frozen | {"name": launch.name, "published_at": timezone.now()}
    Publication.objects.update_or_create(graph=graph, defaults=fields | KeptLinkLimits.take(graph))
    budgets.review_link(graph.pk)  # an answer may have ended, and been paid for, while it was unpublished
    graph.releases.filter(**frozen).delete()
    graph.releases.create(user=user, **frozen)
    unnamed = Version.objects.filter(pk=version_id, name="")
    unnamed.update(name=str(_("Published")), named_by=user, named_at=timezone.now())


def note_publisher(graph: Graph, user: User) -> None:
    if user.pk != graph.author_id:
        Graph.objects.filter(pk=graph.pk).update(published_by_others=True)


def withdrawal_of(graph: Graph, only_the_link: bool = False) -> Withdrawal | None:
    """None if there is nothing left to close."""
    live = Publication.objects.filter(graph=graph).first()
    return Withdrawal(live, only_the_link) if live and (live.link or not only_the_link) else None


@transaction.atomic
def withdraw(withdrawal: Withdrawal) -> None:
    """The link's budget and limits are kept for the next one."""
    live = withdrawal.publication
    if withdrawal.only_the_link:
        Publication.objects.filter(pk=live.pk, link=live.link).update(link="")
    else:
        Publication.end(live.graph_id)
    access.graph_changed(live.graph_id)


def check_still_callable(called: dict[str, int], team_id: int, user: User) -> None:
    callable_now = Version.objects.filter(pk__in=called.values(), graph__in=access.callable_graphs(team_id, user))
    kept = set(callable_now.values_list("pk", flat=True))
    if missing := [name for name, version in called.items() if version not in kept]:
        sentence = _(
            "That version calls “%(name)s”, which is gone from the team or is private. "
            "If it is private, ask somebody who can open it.",
            name=missing[0],
        )
        raise Failure(sentence)


def _lasting_state(part: SnapshotGraph) -> set[tuple[str, str]]:
    entry = part.draft.plan.entry
    return {(row["name"], row["scope"]) for row in (entry.settings["state"] if entry else []) if row["scope"] != "run"}


def _check_every_part(snapshot: Snapshot) -> None:
    snapshots.check_runnable(snapshot.top.draft.plan, snapshot.called)
    for part in snapshot.parts:
        snapshots.refuse_errors(part.draft.plan.errors)
        if unknown := [name for name in references.called_graphs(part.draft.plan) if name not in snapshot.called]:
            raise Failure(references.unknown("graph", unknown[0]))


def _check_name(graph: Graph, name: str) -> None:
    if name in Publication.names_beside(graph):
        sentence = _(
            "Another graph of the team is still published as “%(name)s”. "
            "Publish that one under its new name first, or rename this one.",
            name=name,
        )
        raise Failure(sentence)


def _check_nothing_breaks(missing: list[tuple[str, str]], missing_already: list[tuple[str, str]]) -> None:
    if newly := [str(references.unknown(*each)) for each in missing if each not in missing_already]:
        raise Failure(_("The live version stays, because this one would fail. %(cause)s", cause=" ".join(newly)))


def publish(graph: Graph, user: User) -> Launch:
    """Publishes the draft as it is now, with no question. Raises Failure."""
    launch = launch_of(graph, user)
    go_live(launch)
    return launch
