"""A graph's releases, as its pages list them."""

from typing import NamedTuple

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from graphs import access
from graphs.models import Graph, Release, Version

RELEASES_SHOWN = 10


class ListedRelease(NamedTuple):
    release: Release
    calls: list[str]  # each called graph with its revision, which tells apart the releases of one revision


def recent_releases(graph: Graph, reader: User) -> list[ListedRelease]:
    """Newest first."""
    rows = graph.releases.select_related("version", "user").defer("version__document")
    releases = list(rows.order_by("-pk")[:RELEASES_SHOWN])
    called = Version.objects.filter(pk__in={key for release in releases for key in release.called.values()})
    readable = set(called.filter(graph__in=access.graphs_of(reader).values("pk")).values_list("pk", flat=True))
    labels = {
        key: f"{name if key in readable else _('A private graph')} ({revision})"
        for key, name, revision in called.values_list("pk", "graph__name", "revision")
    }
    return [
        ListedRelease(each, sorted(labels[key] for key in each.called.values() if key in labels)) for each in releases
    ]
