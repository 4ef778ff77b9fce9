"""Looks up what a team's graphs refer to by name: connections, knowledge, other graphs and local MCP servers."""

from collections.abc import Callable
from functools import cache

from django.contrib.auth.models import User
from django.db.models import QuerySet

from graphs import access, models
from graphs.models.names import row_named
from graphs.providers.connection import BUILTIN, DEFAULT
from graphs.providers.presets import PROVIDERS
from graphs.providers.web_search import ENGINES


def named_rows(team_id: int | None, user: User | None) -> dict[str, QuerySet]:
    """Where each kind of reference is looked up."""
    connections = models.Connection.objects.filter(team=team_id)
    return {
        "connection": connections.filter(provider__in=PROVIDERS),
        "search": connections.filter(provider__in=ENGINES),
        "service": connections.filter(provider__in=models.Connection.SERVICES),
        "database": connections.filter(provider=models.Connection.SQL),
        "mail": connections.filter(provider=models.Connection.SMTP),
        "knowledge": models.KnowledgeBase.objects.filter(team=team_id),
        "graph": access.callable_graphs(team_id, user),
        "stdio": models.LocalMcpServer.objects.filter(teams__in=[team_id]),
    }


def names_of(kind: str, team_id: int, user: User | None) -> list[str]:
    stored = list(named_rows(team_id, user)[kind].order_by("name").values_list("name", flat=True))
    return [DEFAULT, BUILTIN, *stored] if kind == "connection" else stored


def existence_check(team_id: int, user: User | None) -> Callable[[str, str], bool]:
    """A function that tells whether a kind and a name, present or former, refer to anything. It caches its answers."""
    names = cache(lambda kind: names_of(kind, team_id, user))

    @cache
    def exists(kind: str, name: str) -> bool:
        return name in names(kind) or bool(row_named(named_rows(team_id, user)[kind], team_id, kind, name))

    return exists
