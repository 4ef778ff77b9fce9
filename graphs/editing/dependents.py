"""Which of a team's graphs name a connection, a knowledge base or another graph."""

from graphs import models
from graphs.editing.changes import SETTING, Change, Records
from graphs.editing.drafts import draft_at
from graphs.engine.plan import Plan
from graphs.engine.settings import Reference
from graphs.nodes import references
from graphs.nodes.catalogue import CATALOGUE


def drafts_naming(team_id: int, kind: str, name: str) -> list[models.Graph]:
    """Deleted ones too. `kind` is the `to` of a Reference."""
    naming = {
        key: [setting.name for setting in each.settings if isinstance(setting, Reference) and setting.to == kind]
        for key, each in CATALOGUE.items()
    }
    nodes = models.Node.objects.filter(graph__team=team_id, type__in=[key for key in naming if naming[key]])
    graphs = {
        graph
        for graph, node_type, settings in nodes.values_list("graph", "type", "settings")
        if any(settings.get(setting) == name for setting in naming[node_type])
    }
    return list(models.Graph.objects.filter(pk__in=graphs))


def graphs_needing(team_id: int, kind: str, name: str) -> list[models.Graph]:
    """Those that would fail without it, as a draft or as published."""
    graphs = {graph for graph in drafts_naming(team_id, kind, name) if not graph.deleted_at}
    if kind != "graph":  # a publication holds frozen copies of the graphs that it calls
        former = models.FormerName.objects.filter(team=team_id, kind=kind, now=name)
        names = {name, *former.values_list("name", flat=True)}
        graphs |= set(published_naming(team_id, kind, names))
    return sorted(graphs, key=lambda graph: graph.name)


def published_naming(team_id: int, kind: str, names: set[str]) -> list[models.Graph]:
    publications = models.Publication.objects.filter(graph__team=team_id, graph__deleted_at=None)
    return [each.graph for each in publications if _publication_names(each, kind, names)]


def renaming(records: Records, plan: Plan, kind: str, old: str, new: str) -> list[Change]:
    """The changes that put the new name wherever these records have the old one."""
    return [
        change
        for node, setting, name in references.references(plan)
        if (setting.to, name) == (kind, old)
        for change in records.update("node", node.id, {SETTING + setting.name: new})
    ]


def published_plans(publication: models.Publication) -> list[Plan]:
    return [draft_at(version).plan for version in publication.versions()]


def _publication_names(publication: models.Publication, kind: str, names: set[str]) -> bool:
    found = (each for plan in published_plans(publication) for each in references.references(plan))
    return any(setting.to == kind and name in names for _node, setting, name in found)
