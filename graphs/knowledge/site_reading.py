"""Reads one site into its base: stores the pages that are new or changed, and removes those that are gone."""

import asyncio
import logging

from django.db import InterfaceError, OperationalError, transaction
from django.utils import timezone

from graphs import removing
from graphs.engine.fairness import Limiter
from graphs.engine.phrases import Failure, Phrase, _
from graphs.infra.database import in_database, in_transaction
from graphs.infra.outages import FULL, NEARLY_FULL, outage_of
from graphs.knowledge import ingest
from graphs.knowledge.crawling import Crawl
from graphs.models import Document, Site
from graphs.models.connections import common_reach
from graphs.models.knowledge import in_each_language

logger = logging.getLogger(__name__)

PROGRESS_SECONDS = 1

_limiter = Limiter("site pages", 2, per_client=1)  # many sites are fetched at once, but a page takes a core


class SiteReading:
    def __init__(self, site: Site) -> None:
        self.site = site
        # Empty once the site is deleted, changed or claimed again: this reading then ends, and writes nothing.
        self.row = Site.objects.filter(pk=site.pk, touched_at=site.touched_at)
        self.fetched = 0

    async def run(self) -> None:
        site = self.site
        stored = await in_database(lambda: list(site.pages().order_by("pk").values_list("address", flat=True)))
        crawl = Crawl(site.address, site.page_limit, stored, await in_database(common_reach))
        work = asyncio.create_task(self._read_pages(crawl))
        try:
            while not (await asyncio.wait([work], timeout=PROGRESS_SECONDS))[0]:
                if not await in_transaction(self.row.update, fetched=self.fetched):
                    return
        finally:
            work.cancel()
        if not (error := work.exception()):
            await in_database(self._finish, crawl, set(stored))
        elif await in_database(self.row.exists):
            await in_database(self._fail, crawl, self._sentence_for(error))

    async def _read_pages(self, crawl: Crawl) -> None:
        """Each page is read before the next is fetched, so that a site never stands ahead of uploads in their queue."""
        async for page in crawl.pages():
            self.fetched += 1
            if page.content:
                document = await in_database(ingest.store_page, self.site, page)
                async with _limiter.slot():
                    await ingest.read(document.pk)

    def _sentence_for(self, error: BaseException) -> Phrase | str:
        if isinstance(error, Failure):
            return error.sentence
        if isinstance(error, OperationalError | OSError) and (outage := outage_of(error)) in (FULL, NEARLY_FULL):
            return outage or ""
        if isinstance(error, OperationalError | InterfaceError):
            raise error  # the database was away, and the job is done again
        logger.error("The site %s could not be read", self.site.pk, exc_info=error)
        return _("Something went wrong inside Provod. The server's log has the details.")

    def _fail(self, crawl: Crawl, sentence: Phrase | str) -> None:
        self.row.update(state=Site.State.FAILED, remarks=in_each_language(sentence), left_out=crawl.left_out)

    @transaction.atomic
    def _finish(self, crawl: Crawl, stored: set[str]) -> None:
        """A broken site may answer "not found" for pages that will be back. So a loss of most of them has to last."""
        site, now = self.row.select_for_update().first(), timezone.now()
        if not site:
            return
        searchable = site.base.searchable().filter(site=site).values_list("address", flat=True)
        if not (self.fetched and (left := len(crawl.kept.intersection(searchable)))):
            self._fail(crawl, _("None of its pages could be read."))
            return
        gone = [key for key, address in site.pages().values_list("pk", "address") if address not in crawl.kept]
        shrunk_at = site.shrunk_at or now
        is_held = gone and 2 * left < min(len(stored), site.page_limit) and now - shrunk_at < Site.GRACE
        if not is_held:
            removing.remove_documents(Document.objects.filter(pk__in=gone))
        outcome = {"read_at": now, "left_out": crawl.left_out, "shrunk_at": shrunk_at if is_held else None}
        self.row.update(state=Site.State.READY, remarks={}, **outcome)
