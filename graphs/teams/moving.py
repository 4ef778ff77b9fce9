"""Takes a graph out of its team's reach, without taking other people's work along."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from graphs import models
from graphs.teams import access
from graphs.teams.graph_names import free_name


@transaction.atomic
def move_graph(graph: models.Graph, team: models.Team, mover: User | None = None) -> None:
    """Its shares and its publication end, since they would now reach another team's connections and knowledge."""
    graph.shares.all().delete()
    models.Publication.objects.filter(graph=graph).delete()
    author = mover.pk if mover else graph.author_id
    graph.revise(team=team, author=author, name=free_name(team.pk, graph.name))
    access.graph_changed(graph.pk)


def others_have_worked_on(graph: models.Graph) -> bool:
    """Whether somebody but its author has edited it, named a version of it, or published it."""
    return (
        _edits_by_others(graph).exists()
        or graph.versions.exclude(named_by=None).exclude(named_by=graph.author_id).exists()
        or models.Publication.objects.filter(graph=graph, by_others=True).exists()
    )


def heir_of(graph: models.Graph) -> User | None:
    """The member who edited it last, of those who can still look after it."""
    able = graph.team.memberships.filter(role__gte=models.MemberRole.EDITOR, user__is_active=True)
    edit = _edits_by_others(graph).filter(user__in=able.values("user")).order_by("-revision").first()
    return edit.user if edit else None


def hand_to(graph: models.Graph, heir: User) -> None:
    graph.revise(author=heir)
    access.graph_changed(graph.pk)


def _edits_by_others(graph: models.Graph) -> QuerySet[models.Edit]:
    return graph.edits.filter(follows_rename=False).exclude(user=graph.author_id)
