"""Finds a team's base by its name, as a graph does, makes it, or waits for its first files."""

import asyncio
import time

from django.db.models import QuerySet

from graphs.engine.phrases import Failure, _
from graphs.infra.database import in_database
from graphs.knowledge.labelling import admitted
from graphs.models import Document, KnowledgeBase, Site, Team
from graphs.models.fields import one_line
from graphs.models.names import row_named
from graphs.providers.connection import BUILTIN
from graphs.providers.messages import Progress
from graphs.retrieval.labels import LabelFilter

NAME_CHARS = 80
FIRST_FILES_SECONDS = 300
POLL_SECONDS = 0.3


def base_named(team: Team, name: str) -> KnowledgeBase | None:
    return row_named(team.knowledge_bases.all(), team.pk, KnowledgeBase.kind, name)


def found_or_made(team: Team, name: str) -> KnowledgeBase:
    """Raises Failure."""
    if not name or name != one_line(name, NAME_CHARS):
        raise Failure(_("A knowledge base's name is one line of up to %(limit)s characters.", limit=NAME_CHARS))
    return base_named(team, name) or team.knowledge_bases.get_or_create(name=name, defaults={"connection": BUILTIN})[0]


async def wait_for_first_files(base: KnowledgeBase, progress: Progress, labels: LabelFilter | None) -> None:
    """Or a model would answer from no text. Raises Failure if, in the end, there is still nothing to search."""
    deadline, shown = time.monotonic() + FIRST_FILES_SECONDS, 0
    while (unread := await in_database(_awaited, base, labels)) and time.monotonic() < deadline:
        if unread != shown:
            shown = unread
            progress(_("Reading the files of “%(name)s”. Still to do: %(count)s", name=base.name, count=unread))
        await asyncio.sleep(POLL_SECONDS)
    if shown:
        progress("")
    if unread and not await in_database(_count, base.searchable(), labels):
        raise Failure(_("The files of “%(name)s” are still being read. Ask again later.", name=base.name))


def _awaited(base: KnowledgeBase, labels: LabelFilter | None) -> int:
    """A file that is being read again answers meanwhile. A site counts as one until it has a page that answers."""
    sites = base.sites.filter(state__in=Site.UNREAD).exclude(documents__passage_count__gt=0)
    first_readings = [each for each in sites.values_list("labels", flat=True) if not labels or labels.admits(each)]
    return _count(base.unread().filter(passage_count=0, site=None), labels) + len(first_readings)


def _count(documents: QuerySet[Document], labels: LabelFilter | None) -> int:
    return len(admitted(documents, labels)) if labels else documents.count()
