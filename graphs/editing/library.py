"""A team's graphs as wholes: create, name, delete, restore, and the examples to start from."""

from collections.abc import Container
from dataclasses import replace
from functools import cache
from itertools import count

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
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


def create_graph(team: models.Team, author: User, content: Graph) -> models.Graph:
    records = Records.of(completed(content))
    with transaction.atomic():
        graph = models.Graph.objects.create(team=team, author=author, name=free_name(team.pk, content.name))
        drafts.write(graph, records, Records("", {}, {}).changes_to(records))
    return graph


def duplicate(graph: models.Graph, team: models.Team, author: User) -> models.Graph:
    return create_graph(team, author, replace(drafts.draft_of(graph).plan.graph, name=graph.name))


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
    name = free_name(graph.team_id, graph.name)
    models.Graph.objects.filter(pk=graph.pk).update(deleted_at=None, name=name, revision=graph.revision + 1)


@cache
def example(key: str) -> Graph:
    return graphfile.read((settings.ASSETS_DIR / "examples" / f"{key}.json").read_bytes())
