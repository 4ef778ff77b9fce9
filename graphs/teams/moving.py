"""Moves a graph from one team to another."""

from django.contrib.auth.models import User
from django.db import transaction

from graphs import models
from graphs.infra import pubsub
from graphs.teams.graph_names import free_name


@transaction.atomic
def move_graph(graph: models.Graph, team: models.Team, mover: User | None = None) -> None:
    """Its shares and its publication end, since they would now reach another team's connections and knowledge."""
    graph.shares.all().delete()
    models.Publication.objects.filter(graph=graph).delete()
    author = mover.pk if mover else graph.author_id
    graph.revise(team=team, author=author, name=free_name(team.pk, graph.name))
    pubsub.publish_on_commit(pubsub.graph_topic(graph.pk), {"type": "access"})
