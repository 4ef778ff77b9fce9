"""Takes a graph out of its team's reach, without taking other people's work along."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max
from django.dispatch import Signal

from graphs import access, models, removing
from graphs.editing.graph_names import free_name

past_moved = Signal()  # what the graph's triggers and tests did in `old_team_id` now belongs to `team`
past_closed = Signal()  # the graph's editors from now on are not those to whom people wrote


@transaction.atomic
def move_graph(graph: models.Graph, team: models.Team, mover: User | None = None, with_its_past: bool = False) -> None:
    """Its shares and its publication end, since they would now reach another team's connections and knowledge.

    Its triggered runs, its test runs and the cases made from conversations stay with the old team, unless
    `with_its_past`.
    """
    if with_its_past:
        _give_past_to(team, graph)
    graph.shares.all().delete()
    models.Publication.end(graph.pk)
    graph.releases.all().delete()
    author = mover.pk if mover else graph.author_id
    graph.revise(team=team, author=author, name=free_name(team.pk, graph.name))
    past_closed.send(models.Graph, graph=graph)
    access.graph_changed(graph.pk)


@transaction.atomic
def close_past(graph: models.Graph) -> None:
    """Of a graph that stays where it is. The outcome is as if it had come from a team that was then deleted."""
    _give_past_to(nobodys := models.Team.objects.create(), graph)
    past_closed.send(models.Graph, graph=graph)
    removing.remove(nobodys)


def _give_past_to(team: models.Team, graph: models.Graph) -> None:
    for rows in (graph.conversations, graph.cases, graph.evaluations):
        rows.filter(team=graph.team_id).update(team=team)
    past_moved.send(models.Graph, graph=graph, old_team_id=graph.team_id, team=team)


def others_have_worked_on(graph: models.Graph) -> bool:
    """Whether somebody but its author has edited it, named a version of it, or published it."""
    return (
        graph.published_by_others
        or graph.edits.filter(follows_rename=False).exclude(user=graph.author_id).exists()
        or graph.versions.exclude(named_by=None).exclude(named_by=graph.author_id).exists()
    )


def contributors(graph: models.Graph) -> dict[User, int]:
    """Who has made, edited, named or published it, each with the last revision that they worked on. Latest first."""
    work = [
        (graph.author_id, 1),
        *graph.edits.filter(follows_rename=False).values_list("user").annotate(Max("revision")),
        *graph.versions.values_list("named_by").annotate(Max("revision")),
        *graph.releases.values_list("user").annotate(Max("version__revision")),
    ]
    users = User.objects.in_bulk({user_id for user_id, _revision in work})
    found: dict[User, int] = {}
    for user_id, revision in sorted(work, key=lambda each: -each[1]):
        if user_id in users:
            found.setdefault(users[user_id], revision)
    return found
