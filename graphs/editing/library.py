"""A team's graphs as wholes: create, name, delete, restore, and the examples to start from."""

from collections.abc import Container
from dataclasses import replace
from functools import cache
from itertools import count

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from graphs import hub, models
from graphs.editing import drafts
from graphs.editing.changes import Records
from graphs.engine import graphfile
from graphs.engine.graph import Graph
from graphs.engine.layout import with_positions
from graphs.engine.planner import make_plan, with_wire_types
from graphs.models.fields import one_line
from graphs.nodes.catalogue import CATALOGUE


def completed(content: Graph) -> Graph:
    """With the wire types and positions that a file may leave out."""
    plan = make_plan(content, CATALOGUE)
    return with_positions(with_wire_types(plan), plan)


def create_graph(team: models.Team, author: User, content: Graph, shared: bool = True) -> models.Graph:
    records = Records.of(completed(content))
    with transaction.atomic():
        graph = models.Graph.objects.create(
            team=team, author=author, shared=shared, name=free_name(team.pk, content.name)
        )
        drafts.write(graph, records, Records("", {}, {}).changes_to(records))
    return graph


def duplicate(graph: models.Graph, team: models.Team, author: User) -> models.Graph:
    return create_graph(team, author, replace(drafts.draft_of(graph).plan.graph, name=graph.name), graph.shared)


@transaction.atomic
def move(graph: models.Graph, team: models.Team, mover: User | None = None) -> None:
    """Its shares and its publication end, since they would now reach another team's connections and knowledge."""
    graph.shares.all().delete()
    models.Publication.objects.filter(graph=graph).delete()
    author = mover.pk if mover else graph.author_id
    _revise(graph, team=team, author=author, name=free_name(team.pk, graph.name))
    hub.publish_on_commit(hub.graph_topic(graph.pk), {"type": "access"})


def free_name(team_id: int, wanted: str) -> str:
    """Call it in a transaction: it holds the team's row, so that two graphs cannot take one name."""
    models.Team.objects.select_for_update().get(pk=team_id)
    wanted = one_line(wanted, graphfile.NAME_CHARS) or _("Untitled")
    stem = wanted[: graphfile.NAME_CHARS - 8]
    similar = models.Graph.objects.filter(team=team_id, deleted_at=None, name__startswith=stem)
    return numbered(wanted, stem + " ", set(similar.values_list("name", flat=True)))


def numbered(wanted: str, stem: str, taken: Container[str]) -> str:
    return wanted if wanted not in taken else next(name for n in count(2) if (name := f"{stem}{n}") not in taken)


def delete(graph: models.Graph) -> None:
    models.Graph.objects.filter(pk=graph.pk).update(deleted_at=timezone.now())
    hub.publish_on_commit(hub.graph_topic(graph.pk), {"type": "access"})


@transaction.atomic
def restore(graph: models.Graph) -> None:
    _revise(graph, deleted_at=None, name=free_name(graph.team_id, graph.name))


def _revise(graph: models.Graph, **fields: object) -> None:
    """A new revision, because the name is part of what is cached."""
    models.Graph.objects.filter(pk=graph.pk).update(revision=F("revision") + 1, **fields)
    graph.refresh_from_db()


@cache
def example(key: str) -> Graph:
    return graphfile.read((settings.ASSETS_DIR / "examples" / f"{key}.json").read_bytes())
