"""Finds the address to which a page sends its readers with a meta refresh. It is imported on first use."""

import re
from contextlib import suppress

from lxml import etree
from yarl import URL

from graphs.documents.decoding import text_of
from graphs.engine.phrases import Failure
from graphs.providers.outbound import parse_url
from graphs.providers.urls import normalized

SEARCHED_CHARS = 200_000
SHORT_DELAY, LONG_DELAY = 5, 30  # seconds. A longer one ends a session, or turns a slide
NOTICE_CHARS = 500  # a page with no more text only says where to go

_CONTENT = re.compile(r"\s*(?P<delay>\d{0,9})(?:\.[\d.]*)?[\s;,]+(?:url\s*=\s*)?(?P<address>.*)", re.I | re.S)


def target_in(html: bytes, url: URL) -> URL | None:
    """None for a page that only reloads itself, or that is meant to be read before it moves on."""
    if not re.search(rb"(?i)http-equiv\s*=\s*.?refresh", html):
        return None
    text = (text_of(html) or "")[:SEARCHED_CHARS]
    if (page := etree.HTML(text.encode(), etree.HTMLParser(encoding="utf-8"))) is None:
        return None
    shown = page.xpath("//body//text()[not(parent::script or parent::style)]")
    is_a_notice = len("".join("".join(shown).split())) <= NOTICE_CHARS
    for meta in page.iter("meta"):
        if meta.get("http-equiv", "").lower() == "refresh" and (found := _CONTENT.match(meta.get("content", ""))):
            # One within <noscript>, on a page that has its text, leads to a plea to turn scripts on.
            delay, is_in_head = int(found["delay"] or 0), meta.getparent().tag == "head"
            if (is_in_head and delay <= SHORT_DELAY) or (is_a_notice and delay <= LONG_DELAY):
                return _other_page(found["address"].strip(), page.xpath("string(//base/@href)"), url)
    return None


def _other_page(address: str, base: str, url: URL) -> URL | None:
    if address.startswith(("'", '"')):
        address = address[1:].partition(address[0])[0]
    with suppress(Failure):
        target = parse_url(address.strip(), parse_url(base.strip(), url)).with_user(None).with_fragment(None)
        if address and normalized(target) != normalized(url.with_user(None).with_fragment(None)):
            return target
    return None
