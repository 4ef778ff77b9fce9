"""Finds a team's base by its name, as a graph does, or makes it."""

from graphs.engine.phrases import Failure, _
from graphs.models import KnowledgeBase, Team
from graphs.models.fields import one_line, storable
from graphs.models.names import row_named
from graphs.providers.connection import BUILTIN

NAME_CHARS = 80


def base_named(team: Team, name: str) -> KnowledgeBase | None:
    return row_named(team.knowledge_bases.all(), team.pk, KnowledgeBase.kind, storable(name))


def found_or_made(team: Team, name: str) -> KnowledgeBase:
    """Raises Failure."""
    if not name or name != one_line(name, NAME_CHARS):
        raise Failure(_("A base's name is one line of up to %(limit)s characters.", limit=NAME_CHARS))
    return base_named(team, name) or team.knowledge_bases.get_or_create(name=name, defaults={"connection": BUILTIN})[0]
