"""Fetches from sites as their robots.txt asks (RFC 9309): only what it allows, and with the pause that it names."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from aiohttp import ClientResponse
from protego import Protego
from yarl import URL

from graphs.engine.fairness import in_thread
from graphs.engine.phrases import Failure, Phrase, _
from graphs.providers import outbound
from graphs.providers.addresses import Reach
from graphs.web import pages
from graphs.web.pages import FetchedPage

AGENT = "Provod"  # as `outbound` names itself
RULES_BYTES = 512_000  # the least that the RFC has a crawler read


class Disallowed(Failure):
    """By robots.txt."""


class OutOfTime(Failure):
    """The next request could be made only after the deadline."""


class PoliteClient:
    def __init__(self, reach: Reach, hours: float) -> None:
        self._reach = reach
        self._hours = hours
        self._deadline = time.monotonic() + hours * 3_600
        self._last_request = 0.0
        self._rules: dict[URL, Protego | Phrase | str] = {}  # by origin; a sentence if they could not be had
        self.requests = 0

    async def get(
        self,
        url: URL,
        read: Callable[[ClientResponse], Awaitable[FetchedPage]],
        before_redirect: Callable[[URL], None] | None = None,
    ) -> FetchedPage:
        """It follows redirects and meta refreshes itself, since the rules hold for each address. Raises Failure."""
        chain = pages.chain_from(url, self._reach)
        while True:
            await self._wait_for_leave(chain.url)
            self.requests += 1
            try:
                async with pages.opened(chain, follows_redirects=False) as reply:
                    page = None if outbound.is_redirect(reply) else await read(reply)
            finally:
                self._last_request = time.monotonic()
            if page is None:
                url = outbound.parse_url(reply.headers["Location"], base=chain.url).with_user(None).with_fragment(None)
            elif target := await pages.refresh_target(page):
                url = target
            else:
                return page
            if before_redirect:
                before_redirect(url)
            chain.follow(url, reply)

    async def _wait_for_leave(self, url: URL) -> None:
        if url.origin() not in self._rules:
            self._rules[url.origin()] = await self._rules_of(url.origin())
            self._last_request = time.monotonic()
        if not isinstance(rules := self._rules[url.origin()], Protego):
            raise Failure(rules)
        if not rules.can_fetch(str(url), AGENT):
            raise Disallowed(_("The site's robots.txt does not allow this address to be read."))
        turn = max(time.monotonic(), self._last_request + (rules.crawl_delay(AGENT) or 0))
        if turn > self._deadline:
            raise OutOfTime(_("A site is read for up to %(hours)s hours, and this one needs more.", hours=self._hours))
        await asyncio.sleep(turn - time.monotonic())

    async def _rules_of(self, origin: URL) -> Protego | Phrase | str:
        """A file that is missing allows everything. One that the server fails to give allows nothing."""
        content = b""
        try:
            async with pages.opened(pages.chain_from(origin / "robots.txt", self._reach)) as reply:
                if reply.status >= 500 or reply.status == 429:
                    return _("The site's robots.txt answered %(status)s, so nothing may be read.", status=reply.status)
                while reply.status < 300 and len(content) < RULES_BYTES:
                    if not (chunk := await reply.content.read(RULES_BYTES)):
                        break
                    content += chunk
        except Failure as failure:
            return failure.sentence
        return await in_thread(Protego.parse, content.decode("utf-8-sig", errors="replace"))
