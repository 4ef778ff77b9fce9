"""Which triggers a change of access would stop. A trigger fires only while its maker can edit its graph."""

from typing import NamedTuple
from uuid import UUID

from django.contrib.auth.models import User
from django.db.models import QuerySet

from graphs import access
from graphs.models import Graph, MemberRole


class RunningTrigger(NamedTuple):
    id: UUID
    kind: str
    name: str
    graph: Graph
    maker: User


def running_triggers(graphs: QuerySet[Graph], maker: User | None = None) -> list[RunningTrigger]:
    """The triggers of these graphs that are neither paused nor stopped already; with `maker`, only that person's.

    Their table belongs to the `chat` app, which this one cannot import, so they are read through the relation.
    """
    conditions: dict[str, object] = {"paused": False} | ({"maker": maker} if maker else {})
    having = graphs.filter(deleted_at=None, **{f"triggers__{key}": value for key, value in conditions.items()})
    return [
        RunningTrigger(trigger.pk, trigger.kind, trigger.name, graph, trigger.maker)
        for graph in having.distinct().order_by("name", "pk")
        for trigger in graph.triggers.filter(**conditions).select_related("maker")
        if trigger.maker and (access.role_of(trigger.maker, graph.pk) or 0) >= MemberRole.EDITOR
    ]


def stopped_by_unsharing(graph: Graph, person: User) -> list[RunningTrigger]:
    """If this person's share were taken away, or no longer let them edit."""
    edits_as_member = access.edits_in_team(person, graph.team_id) and (graph.shared or graph.author_id == person.pk)
    return [] if edits_as_member else running_triggers(Graph.objects.filter(pk=graph.pk), person)


def stopped_by_hiding(graph: Graph) -> list[RunningTrigger]:
    """If the graph were made private."""
    editors = {graph.author_id, *graph.shares.filter(role=MemberRole.EDITOR).values_list("user", flat=True)}
    return [each for each in running_triggers(Graph.objects.filter(pk=graph.pk)) if each.maker.pk not in editors]
