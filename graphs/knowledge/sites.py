"""Adds, changes and removes the sites of a base, and has each read when it is due."""

import asyncio
import logging
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from graphs import removing
from graphs.engine.fairness import current_client
from graphs.engine.phrases import Failure, _
from graphs.infra import jobs
from graphs.infra.database import in_database, in_transaction
from graphs.knowledge import ingest
from graphs.models import KnowledgeBase, Site, Team
from graphs.web.pages import url_of

logger = logging.getLogger(__name__)

LOOK_SECONDS = 60
DAY = timedelta(days=1)

ALREADY_THERE = _("The knowledge base has that site already.")


def checked_address(typed: str) -> str:
    """Raises Failure."""
    url = url_of(typed).with_fragment(None)
    if url.user or url.password:
        raise Failure(_("A site's address cannot hold a user name or a password."))
    if len(address := str(url.with_path("/", keep_query=True) if url.path == "/" else url)) > Site.ADDRESS_CHARS:
        raise Failure(_("It is longer than the limit of %(limit)s characters.", limit=Site.ADDRESS_CHARS))
    return address


@transaction.atomic
def add(base: KnowledgeBase, address: str, **settings: Any) -> Site:
    """A site that the base has already takes these settings, and is read again. Raises Failure."""
    _lock(base)
    if site := base.sites.filter(address=address).first():
        change(site, **settings)
        read_again(site)
    else:
        site = base.sites.create(address=address, **settings)
        _enqueue(base.sites.filter(pk=site.pk))
    site.refresh_from_db()
    return site


@transaction.atomic
def change(site: Site, **settings: Any) -> None:
    """Another address or limit has it read again. Raises Failure."""
    _lock(site.base)
    row = Site.objects.filter(pk=site.pk)
    if not (before := row.select_for_update().first()):
        return
    address, limit = settings.get("address", before.address), settings.get("page_limit", before.page_limit)
    if site.base.sites.filter(address=address).exclude(pk=site.pk).exists():
        raise Failure(ALREADY_THERE)
    row.update(**settings)
    if address != before.address:
        _accept_losses(row)
    if (address, limit) != (before.address, before.page_limit):
        _queue(row)


@transaction.atomic
def read_again(site: Site, accepts_losses: bool = False) -> None:
    """With `accepts_losses`, pages that are still missing are removed however many they are."""
    row = Site.objects.filter(pk=site.pk)
    if accepts_losses:
        _accept_losses(row.exclude(shrunk_at=None))
    _queue(row.exclude(state__in=Site.UNREAD))


@transaction.atomic
def remove(site: Site) -> None:
    if Site.objects.select_for_update().filter(pk=site.pk).first():  # no page can be added to it from now on
        removing.remove_documents(site.pages())
        site.documents.update(site=None)  # their rows go in the background
        site.delete()


async def keep_sites_current() -> None:
    while True:
        try:
            await in_database(queue_what_is_due, timezone.now())
        except Exception as error:
            logger.warning("The sites could not be looked at: %r", error)
        await asyncio.sleep(LOOK_SECONDS)


def queue_what_is_due(now: datetime) -> None:
    """Every worker looks, and the lock on a site's row lets one of them queue it."""
    is_daily = Q(schedule=Site.Schedule.DAILY) | Q(state=Site.State.FAILED)
    is_due = (is_daily & Q(touched_at__lte=now - DAY)) | Q(touched_at__lte=now - 7 * DAY)
    was_read_by_a_wrong_clock = Q(touched_at__gt=now + DAY)
    scheduled = Site.objects.exclude(schedule=Site.Schedule.NEVER).exclude(state__in=Site.UNREAD)
    if (due := scheduled.filter(is_due | was_read_by_a_wrong_clock)).exists():
        _queue(due)


def _lock(base: KnowledgeBase) -> None:
    """So that two people cannot give it the same site at once."""
    if not KnowledgeBase.objects.select_for_update(no_key=True).filter(pk=base.pk, team=base.team_id).first():
        raise Failure(_("The knowledge base has just been deleted."))


def _accept_losses(sites: QuerySet[Site]) -> None:
    sites.update(shrunk_at=timezone.now() - Site.GRACE)


@transaction.atomic
def _queue(sites: QuerySet[Site]) -> None:
    rows = Site.objects.filter(pk__in=list(sites.select_for_update().order_by("pk").values_list("pk", flat=True)))
    rows.update(state=Site.State.WAITING, touched_at=timezone.now())
    _enqueue(rows)


def _enqueue(sites: QuerySet[Site]) -> None:
    """A team's sites are read one by one, so that two on one host do not double the requests to it."""
    for site_id, team_id in sites.order_by("pk").values_list("pk", "base__team"):
        jobs.enqueue(READ_SITE, {"site_id": site_id}, key=f"sites of {team_id}")


def _recover() -> None:
    _enqueue(Site.objects.filter(state__in=Site.UNREAD))


@transaction.atomic
def _claim(site_id: int) -> Site | None:
    row = Site.objects.filter(pk=site_id, state__in=Site.UNREAD)
    row.update(state=Site.State.READING, touched_at=timezone.now(), fetched=0)
    return row.select_related("base").first()


async def _read_site(site_id: int) -> None:
    from graphs.knowledge.site_reading import SiteReading  # a server with no sites loads no parsers

    if site := await in_transaction(_claim, site_id):
        current_client.set(("uploads", site.base.team_id))
        await SiteReading(site).run()
        await in_database(ingest.enqueue_unread, site.pages())  # a page at which the reading was broken off


READ_SITE = jobs.Job(name="read_site", queue="sites", work=_read_site, recover=_recover, at_once=20)


@receiver(removing.removal_begun, sender=Team)
def _stop_reading(row: Team, **signal: Any) -> None:
    stopped = {"state": Site.State.FAILED, "schedule": Site.Schedule.NEVER, "touched_at": timezone.now()}
    Site.objects.filter(base__team=row).update(**stopped)
