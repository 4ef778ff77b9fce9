"""Takes a graph out of its team's reach, without taking other people's work along."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal

from graphs import models
from graphs.teams import access
from graphs.teams.graph_names import free_name

graph_moved = Signal()


@transaction.atomic
def move_graph(graph: models.Graph, team: models.Team, mover: User | None = None) -> None:
    """Its shares and its publication end, since they would now reach another team's connections and knowledge."""
    graph.shares.all().delete()
    models.Publication.objects.filter(graph=graph).delete()
    graph.releases.all().delete()
    author = mover.pk if mover else graph.author_id
    graph.revise(team=team, author=author, name=free_name(team.pk, graph.name))
    graph_moved.send(models.Graph, graph=graph)
    access.graph_changed(graph.pk)


def others_have_worked_on(graph: models.Graph) -> bool:
    """Whether somebody but its author has edited it, named a version of it, or published it."""
    return (
        graph.published_by_others
        or _edits_by_others(graph).exists()
        or graph.versions.exclude(named_by=None).exclude(named_by=graph.author_id).exists()
    )


def heir_of(graph: models.Graph) -> User | None:
    """For a private graph: the member who worked on it last, of those who may still edit it."""
    members = graph.team.memberships.filter(role__gte=models.MemberRole.EDITOR, user__is_active=True)
    shares = graph.shares.filter(role=models.MemberRole.EDITOR, user__in=members.values("user"))
    able = shares.exclude(user=graph.author_id).values("user")
    if edit := _edits_by_others(graph).filter(user__in=able).order_by("-revision").first():
        return edit.user
    version = graph.versions.filter(named_by__in=able).defer("document").order_by("-revision").first()
    return version.named_by if version else None


def note_publisher(graph: models.Graph, user: User) -> None:
    if user.pk != graph.author_id:
        models.Graph.objects.filter(pk=graph.pk).update(published_by_others=True)


def hand_to(graph: models.Graph, heir: User) -> None:
    graph.revise(author=heir)
    access.graph_changed(graph.pk)


def _edits_by_others(graph: models.Graph) -> QuerySet[models.Edit]:
    return graph.edits.filter(follows_rename=False).exclude(user=graph.author_id)
