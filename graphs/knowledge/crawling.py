"""Walks a site, by its sitemap or along its links, and gives its pages one by one."""

import hashlib
import mimetypes
from collections import deque
from collections.abc import AsyncIterator, Iterable
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from aiohttp import ClientResponse
from yarl import URL

from graphs.documents.formats import SUFFIXES
from graphs.engine.fairness import in_thread
from graphs.engine.phrases import Failure, Phrase, _
from graphs.knowledge import links
from graphs.knowledge.robots import Disallowed, OutOfTime, PoliteClient
from graphs.models import Site
from graphs.models.knowledge import in_each_language
from graphs.providers.addresses import Reach
from graphs.providers.outbound import parse_url
from graphs.providers.urls import normalized
from graphs.web import pages
from graphs.web.pages import FetchedPage

HOURS = 6
MOST_ADDRESSES = 100_000
MOST_SITEMAPS = 100
REQUESTS_A_PAGE = 5  # on average. Redirects, dead links and repeats of a page could go on without end
ERRORS_IN_A_ROW = 10  # the site is then taken to be down
EXAMPLES = 10  # of the addresses that were left out for one reason

Reason = Site.Reason


class Scope(NamedTuple):
    """The addresses that belong to a site. With `www.` or without, and over HTTP or HTTPS, it is one site."""

    host: tuple[str, int | None]
    folder: str = ""  # with no slash at its end

    @classmethod
    def under(cls, url: URL) -> "Scope":
        path = PurePosixPath(url.path)
        is_a_file = path.suffix.lower() in (".html", ".htm", ".php", ".asp", ".aspx", ".jsp")
        return cls(_host_of(url), str(path.parent if is_a_file else path).rstrip("/"))

    def holds(self, url: URL) -> bool:
        return _host_of(url) == self.host and f"{url.path}/".startswith(f"{self.folder}/")


class _Skipped(Exception):
    """The address gives no page to keep. With no reason, it only leads to one that has been visited."""

    def __init__(self, reason: Reason | None = None) -> None:
        self.reason = reason


class Crawl:
    """Within a site, a page is told from others by its path and query, which are here called its key."""

    def __init__(self, address: str, limit: int, stored: Iterable[str], reach: Reach) -> None:
        """`stored` are the addresses of the pages that an earlier crawl gave."""
        self.left_out: dict[str, Any] = {}  # as `Site.left_out`
        self.kept: set[str] = set()  # the pages given, and the stored ones of which nothing new could be learnt
        self._start, self._limit = parse_url(address), limit
        self._client = PoliteClient(reach, HOURS)
        self._scope = Scope.under(self._start)
        self._follows_links = True
        self._stored = {normalized(each): each for each in stored}
        self._stored_by_key: dict[str, str] = {}
        # Addresses with a query are often one page sorted anew, so they go second. Last come the stored pages.
        self._queues: tuple[deque[URL], deque[URL], deque[URL]] = (deque(), deque(), deque())
        self._queued: set[str] = set()
        self._visited: set[str] = set()
        self._digests: dict[bytes, str] = {}  # of each text, with the address of the first page that had it
        self._shared: set[str] = set()  # pages whose text a stored page has now, too
        self._errors = 0  # in a row

    async def pages(self) -> AsyncIterator[FetchedPage]:
        """Raises Failure if the site's own address cannot be read.

        Stored pages all differed. Where several now say the same, that is a notice such as "We will be back soon",
        which must replace none of them. So a stored page is given only once a later one has proved different.
        """
        waiting: list[FetchedPage] = []
        async for page in self._distinct_pages():
            if waiting and (earlier := waiting.pop()).address not in self._shared:
                yield earlier
            if _key_of(page.address) in self._stored_by_key:
                waiting.append(page)
            else:
                yield page
        if waiting and waiting[0].address not in self._shared:
            yield waiting[0]

    async def _distinct_pages(self) -> AsyncIterator[FetchedPage]:
        if first := await self._begin():
            self.kept.add(first.address)
            yield first
        reason = Reason.LIMIT
        most_requests = self._client.requests + REQUESTS_A_PAGE * self._limit + ERRORS_IN_A_ROW
        while len(self.kept) < self._limit and self._client.requests < most_requests and (url := self._next()):
            route = [url]
            try:
                page = await self._visit(route)
            except _Skipped as skipped:
                self._leave_out(skipped.reason, url)
            except Disallowed:
                self._leave_out(Reason.ROBOTS, url)
            except OutOfTime:
                self._queues[0].appendleft(url)
                route, reason = [], Reason.TIME
                break
            except Failure as failure:
                self._leave_out(Reason.ERROR, url, failure.sentence)
                self._keep_stored(route)
                self._errors += 1
                if self._errors == ERRORS_IN_A_ROW:
                    reason = Reason.DOWN
                    break
            else:
                self.kept.add(page.address)
                yield page
            finally:
                self._visited.update(_key_of(each) for each in route)
        while url := self._next():
            self._visited.add(_key_of(url))
            self._leave_out(reason, url)
            self._keep_stored([url])

    async def _begin(self) -> FetchedPage | None:
        """Fills the queues. Returns the first page, unless the address is a sitemap's."""
        page = self._as_stored(await self._page_or_sitemap_at(self._start))
        url, first = parse_url(page.address), None
        if sitemap := await in_thread(links.sitemap_in, page.content, url):
            self._scope, self._follows_links = Scope(self._scope.host), False
            is_whole = await self._queue_sitemaps(sitemap)
        elif self._start.suffix.lower() in (".xml", ".gz"):
            raise Failure(links.NOT_A_SITEMAP)
        elif not self._scope.holds(url):
            raise Failure(
                _("The address redirects to %(address)s. If that is the site, give that address.", address=url)
            )
        else:
            await self._take_in_page(page)
            self._visited |= {_key_of(self._start), _key_of(url)}
            first, is_whole = page._replace(asked_as=str(normalized(url))), False
        stored = list(filter(self._scope.holds, map(parse_url, self._stored.values())))
        self._stored_by_key = {_key_of(each): str(each) for each in stored}
        if not is_whole:  # that no link leads to a page does not show that it has gone
            self._queues[2].extend(stored)
        return first

    async def _queue_sitemaps(self, first: links.Sitemap) -> bool:
        """Returns whether all of them were read."""
        is_whole, waiting, seen = True, deque(self._take_in_sitemap(first)), {self._start}
        while waiting:
            if (url := waiting.popleft()) in seen:
                continue
            seen.add(url)
            if len(seen) > MOST_SITEMAPS or len(self._queued) >= MOST_ADDRESSES:
                self._leave_out(Reason.LIMIT, url)
                return False
            try:
                waiting += self._take_in_sitemap(await self._sitemap_at(url))
            except Failure as failure:
                self._leave_out(
                    Reason.ROBOTS if isinstance(failure, Disallowed) else Reason.ERROR, url, failure.sentence
                )
                is_whole = False
        return is_whole

    async def _page_or_sitemap_at(self, url: URL) -> FetchedPage:
        return await self._client.get(url, lambda reply: pages.page_in(reply, url, links.SITEMAP_BYTES))

    async def _sitemap_at(self, url: URL) -> links.Sitemap:
        page = await self._page_or_sitemap_at(url)
        if not (sitemap := await in_thread(links.sitemap_in, page.content, url)):
            raise Failure(links.NOT_A_SITEMAP)
        return sitemap

    def _take_in_sitemap(self, sitemap: links.Sitemap) -> list[URL]:
        """Queues its pages, or returns its further sitemaps."""
        if sitemap.is_index:
            return sitemap.urls[: MOST_SITEMAPS + 1]
        for url in sitemap.urls:
            if self._scope.holds(url):
                self._queue(url)
            else:
                self._leave_out(Reason.ELSEWHERE, url)
        return []

    async def _visit(self, route: list[URL]) -> FetchedPage:
        """Adds the redirects to `route`. Raises Failure or _Skipped."""

        def before_redirect(target: URL) -> None:
            if not self._scope.holds(target):
                raise _Skipped(Reason.ELSEWHERE)
            if _key_of(target) in self._visited:
                raise _Skipped
            route.append(target)

        async def read(reply: ClientResponse) -> FetchedPage:
            if reply.status < 500 and reply.status != 429:  # the site is up, even if it refuses this page
                self._errors = 0
            if reply.status in (404, 410):
                raise _Skipped(Reason.MISSING)
            if reply.status < 400 and not _is_a_document(reply):
                raise _Skipped(Reason.KIND)
            return await pages.page_in(reply, route[-1])

        page = self._as_stored(await self._client.get(route[0], read, before_redirect))
        await self._take_in_page(page)
        return page

    def _as_stored(self, page: FetchedPage) -> FetchedPage:
        """A stored page keeps its address when a link spells that otherwise, such as with `%7E` for `~`."""
        return page._replace(address=self._stored.get(normalized(page.address), page.address))

    async def _take_in_page(self, page: FetchedPage) -> None:
        """Queues its links. Raises _Skipped if it repeats an earlier page."""
        url, content = parse_url(page.address), page.content
        if page.suffix == ".html":
            found = await in_thread(links.links_in, page.content, url)
            content = found.text.encode()
            if self._follows_links:
                self._follow(found, url)
        original = self._digests.setdefault(hashlib.sha256(content).digest(), page.address)
        if original != page.address:
            if _key_of(url) in self._stored_by_key:
                self._shared.add(original)
            raise _Skipped(Reason.REPEAT)

    def _follow(self, found: links.Links, url: URL) -> None:
        """Raises _Skipped if the page calls itself a view of one that has been visited."""
        for link in found.urls:
            if self._scope.holds(link) and not _is_media(mimetypes.guess_type(link.path)[0] or ""):
                self._queue(link)
        canonical = found.canonical
        is_a_view = url.query and canonical and canonical.path == url.path and canonical.query != url.query
        if canonical and is_a_view and _key_of(canonical) in self._visited:
            raise _Skipped(Reason.REPEAT)

    def _queue(self, url: URL) -> None:
        if _key_of(url) not in self._queued and len(self._queued) < MOST_ADDRESSES:
            self._queued.add(_key_of(url))
            self._queues[bool(url.query and self._follows_links)].append(url)

    def _next(self) -> URL | None:
        for queue in self._queues:
            while queue:
                if _key_of(url := queue.popleft()) not in self._visited:
                    return url
        return None

    def _keep_stored(self, urls: list[URL]) -> None:
        for url in urls:
            if (address := self._stored_by_key.get(_key_of(url))) and len(self.kept) < self._limit:
                self.kept.add(address)

    def _leave_out(self, reason: Reason | None, url: URL, cause: Phrase | str = "") -> None:
        if reason:
            entry = self.left_out.setdefault(reason.value, {"count": 0, "examples": []})
            entry["count"] += 1
            if len(entry["examples"]) < EXAMPLES:
                entry["examples"].append({"url": str(url), "remarks": in_each_language(cause)})


def _key_of(url: URL | str) -> str:
    return normalized(url).raw_path_qs


def _host_of(url: URL) -> tuple[str, int | None]:
    return (url.host or "").removeprefix("www."), None if url.is_default_port() else url.port


def _is_media(content_type: str) -> bool:
    return content_type.startswith(("image/", "audio/", "video/", "font/"))


def _is_a_document(reply: ClientResponse) -> bool:
    return pages.suffix_in(reply) in SUFFIXES and not _is_media(reply.content_type)
