"""Reads RSS or Atom. It runs in a helper process, since a feed is a stranger's XML."""

import codecs
import hashlib
import io
import re
import time
from contextlib import suppress
from typing import Any
from urllib.parse import urljoin

import feedparser
from selectolax.lexbor import LexborHTMLParser

from graphs.documents.web_pages import read_page
from graphs.engine.phrases import Failure, _
from graphs.engine.values import Value

MOST_STORIES = 2_000


def read(content: bytes, address: str) -> dict[str, Value]:
    """Its stories in its own order, and whether that is all of them."""
    # A mark wins over the declaration: a feed whose server named its charset has been decoded by that.
    kind = "application/xml" + "; charset=utf-8" * content.startswith(codecs.BOM_UTF8)
    # From a file, since feedparser would take text for an address or a path to open.
    feed = feedparser.parse(io.BytesIO(content), response_headers={"content-type": kind})
    if not (feed.get("version") or feed.entries):
        links = (each for each in feed.feed.get("links", ()) if each.get("type", "").endswith(("rss+xml", "atom+xml")))
        if found := next((each.get("href") for each in links), None):
            raise Failure(_("That address is a page. Its feed is at %(address)s", address=_absolute(address, found)))
        raise Failure(_("That address holds no RSS or Atom feed."))
    stories: dict[str, Value] = {}
    for entry in feed.entries[:MOST_STORIES]:
        story = _story(entry, address)
        stories.setdefault(story["id"], story)
    is_cut = re.search("no element found|unclosed", str(feed.get("bozo_exception")))
    return {"stories": list(stories.values()), "is_whole": len(feed.entries) <= MOST_STORIES and not is_cut}


def _story(entry: Any, address: str) -> dict[str, Value]:
    title = _as_markdown(entry.get("title_detail"), address, is_plain=True)
    text = _as_markdown(next(iter(entry.get("content", ())), None) or entry.get("summary_detail"), address)
    url = _absolute(address, entry.get("link", ""))
    moment = entry.get("published_parsed") or dict(entry).get("updated_parsed")
    return {
        "id": entry.get("id") or url or hashlib.sha256(f"{title}\n{text}".encode(errors="replace")).hexdigest()[:32],
        "title": title,
        "url": url,
        "published": time.strftime("%Y-%m-%dT%H:%M:%S+00:00", moment) if moment else None,
        "text": text,
    }


def _as_markdown(detail: Any, address: str, is_plain: bool = False) -> str:
    text = detail["value"] if detail else ""
    if text and "html" in detail["type"]:
        text = LexborHTMLParser(text).text() if is_plain else read_page(text, "", address).pages[0][1]
    return " ".join(text.split()) if is_plain else text.strip()


def _absolute(address: str, link: str) -> str:
    """Empty unless it is a page's."""
    with suppress(ValueError):
        if link and (url := urljoin(address, link.strip())).startswith(("http://", "https://")):
            return url
    return ""
