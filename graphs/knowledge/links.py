"""Finds the addresses that a page or a sitemap names, and the text by which a page is told from others."""

import gzip
import io
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from lxml import etree
from yarl import URL

from graphs.documents.decoding import text_of
from graphs.engine.phrases import Failure, _
from graphs.models import Site
from graphs.providers.outbound import parse_url
from graphs.providers.urls import with_pairs

SITEMAP_BYTES = 50_000_000  # unpacked. Both are the limits of the sitemap protocol
SITEMAP_ENTRIES = 50_000

NOT_A_SITEMAP = _("The sitemap is damaged or cut off, or is not a sitemap.")


class Links(NamedTuple):
    urls: list[URL]
    canonical: URL | None  # the address that the page gives as its own
    text: str  # with no markup, scripts or styles, which often differ at each request


class Sitemap(NamedTuple):
    urls: list[URL]
    is_index: bool  # its addresses are those of other sitemaps


class _LinkCollector:
    """A target for lxml's parser, which then builds no tree."""

    def __init__(self) -> None:
        self.hrefs: dict[str, None] = {}
        self.base = self.canonical = ""
        self.texts: list[str] = []
        self._is_in_code = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        href = attributes.get("href", "")
        self._is_in_code = tag in ("script", "style")
        if tag in ("a", "area") and len(self.hrefs) < SITEMAP_ENTRIES:
            self.hrefs[href] = None
        elif tag == "base":
            self.base = self.base or href
        elif tag == "link" and attributes.get("rel", "").lower() == "canonical":
            self.canonical = href

    def data(self, text: str) -> None:
        if not self._is_in_code:
            self.texts.append(text)

    def end(self, tag: str) -> None:
        self._is_in_code = False
        self.texts.append(" ")

    def close(self) -> None:
        pass


class _SitemapCollector:
    """Likewise. A `loc` that lies deeper than an entry's own is a picture's or a video's."""

    def __init__(self) -> None:
        self.root = ""
        self.locations: list[list[str]] = []
        self._path: list[str] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._path.append(tag.rpartition("}")[2])
        self.root = self._path[0]
        if self._path[2:] == ["loc"]:
            self.locations.append([])
        if len(self.locations) > SITEMAP_ENTRIES:
            raise _too_large()

    def data(self, text: str) -> None:
        if self._path[2:] == ["loc"]:
            self.locations[-1].append(text)

    def end(self, tag: str) -> None:
        self._path.pop()

    def close(self) -> None:
        pass


def links_in(html: bytes, url: URL) -> Links:
    found = _LinkCollector()
    parser = etree.HTMLParser(target=found, encoding="utf-8", huge_tree=True)  # or it stops at a large inline picture
    with suppress(etree.LxmlError):
        etree.fromstring((text_of(html) or "").encode(), parser)
    base = next(_urls([found.base], url), url)
    return Links(list(_urls(found.hrefs, base)), next(_urls([found.canonical], base), None), "".join(found.texts))


def sitemap_in(content: bytes, url: URL) -> Sitemap | None:
    """None if it is something else. Raises Failure for a damaged one, half of which must not pass for the whole."""
    content, found = _unpacked(content).lstrip(), _SitemapCollector()
    lines = content.decode("utf-8-sig", errors="replace").split() if b"<" not in content else []
    if lines and all(line.startswith(("http://", "https://")) for line in lines):
        return Sitemap(list(_urls(lines[:SITEMAP_ENTRIES], url)), is_index=False)
    try:
        etree.fromstring(content, etree.XMLParser(target=found, resolve_entities="internal", no_network=True))
    except etree.LxmlError:
        if found.root in ("urlset", "sitemapindex"):
            raise Failure(NOT_A_SITEMAP) from None
    if found.root not in ("urlset", "sitemapindex"):
        return None
    return Sitemap(list(_urls(map("".join, found.locations), url)), found.root == "sitemapindex")


def _unpacked(content: bytes) -> bytes:
    if not content.startswith(b"\x1f\x8b"):
        return content
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(content)).read(SITEMAP_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise Failure(NOT_A_SITEMAP) from None
    if len(unpacked) > SITEMAP_BYTES:
        raise _too_large()
    return unpacked


def _too_large() -> Failure:
    limits = {"entries": SITEMAP_ENTRIES, "megabytes": SITEMAP_BYTES // 10**6}
    return Failure(_("A sitemap can hold up to %(entries)s addresses and %(megabytes)s MB.", **limits))


def _urls(hrefs: Iterable[str], base: URL) -> Iterator[URL]:
    """Those of the web, without what only marks a place in the page or a campaign."""
    for href in filter(None, map(str.strip, hrefs)):
        with suppress(Failure):
            url = parse_url(href, base).with_user(None).with_fragment(None)
            url = with_pairs(url, [pair for pair in url.raw_query_string.split("&") if not pair.startswith("utm_")])
            if len(str(url)) <= Site.ADDRESS_CHARS:
                yield url
