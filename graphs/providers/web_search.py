"""The search services: how each is asked, and where its results stand."""

import asyncio
import html
import re
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from msgspec import Struct

from graphs.engine.phrases import Failure, _
from graphs.engine.shapes import Malformed, read_shape
from graphs.engine.values import as_text
from graphs.providers import refusals
from graphs.providers.connection import Connection
from graphs.providers.messages import Progress
from graphs.providers.presets import Provider

if TYPE_CHECKING:
    from aiohttp import ClientResponse

SECONDS = 30
QUERY_CHARS = 400  # Tavily and Brave refuse more
BRAVE_WORDS = 50

ENGINES = {
    "searxng": Provider("SearXNG", example_url="https://searxng.example.com"),
    "tavily": Provider("Tavily", "https://api.tavily.com"),
    "brave": Provider("Brave", "https://api.search.brave.com/res/v1"),
}


class _Result(Struct):
    url: str | None = None
    title: str | None = None
    content: str | None = None
    description: str | None = None  # Brave's name


class _Results(Struct):
    results: list[_Result] | None = None
    unresponsive_engines: list[Any] = []  # SearXNG's


class _BraveResults(Struct):
    type: str
    web: _Results | None = None


async def search(connection: Connection, query: str, count: int, progress: Progress) -> list[dict[str, str]]:
    from graphs.providers import retries

    if not (query := " ".join(query.encode(errors="replace").decode().split())[:QUERY_CHARS]):
        raise Failure(_("There is nothing to search for."))
    content = await retries.in_turn(connection, "", lambda: _ask(connection, query, count), progress)
    try:
        results = _results_in(connection, content)
    except Malformed:
        sentence = _("“%(name)s” did not answer as that search service does. Check its address.", name=connection.name)
        raise Failure(sentence) from None
    clean = _without_markup if connection.provider == "brave" else str
    return [
        {"title": clean(each.title or ""), "url": each.url, "text": clean(each.content or each.description or "")}
        for each in results
        if each.url
    ][:count]


async def _ask(connection: Connection, query: str, count: int) -> bytes:
    from graphs.providers import outbound

    headers, body = {"Accept": "application/json"}, None
    root = connection.base_url.removesuffix("/search")  # manuals show whole addresses, and people copy those
    if connection.key:
        is_brave = connection.provider == "brave"
        headers |= (
            {"X-Subscription-Token": connection.key} if is_brave else {"Authorization": f"Bearer {connection.key}"}
        )
    match connection.provider:
        case "tavily":
            address, body = f"{root}/search", as_text({"query": query, "max_results": count}).encode()
            headers["Content-Type"] = "application/json"
        case "brave":
            asked = {"q": " ".join(query.split()[:BRAVE_WORDS]), "count": count}
            address = f"{root.removesuffix('/web')}/web/search?{urlencode(asked)}"
        case _:
            address = f"{root}/search?{urlencode({'q': query, 'format': 'json'})}"
    request = outbound.request("POST" if body else "GET", address, connection.reach, headers=headers, body=body)
    try:
        async with asyncio.timeout(SECONDS), request as reply:
            content = await outbound.read(reply)
    except TimeoutError:
        raise Failure(_("There was no whole response within %(seconds)s seconds.", seconds=SECONDS)) from None
    if reply.status >= 400:
        raise _refusal(connection, reply, content)
    return content


def _refusal(connection: Connection, reply: "ClientResponse", content: bytes) -> Failure:
    if connection.provider == "searxng" and reply.status == 403:
        return Failure(_("SearXNG refused to answer in JSON. Add json to search.formats in its settings.yml."))
    if reply.status == 404:
        return Failure(
            _("“%(name)s” did not answer as that search service does. Check its address.", name=connection.name)
        )
    error = refusals.error_in(content, reply.content_type, reply.reason or "")
    return refusals.refusal(connection, error, reply.status, reply.headers)


def _results_in(connection: Connection, content: bytes) -> list[_Result]:
    if connection.provider == "brave":
        web = read_shape(content, _BraveResults).web
        return (web and web.results) or []
    found = read_shape(content, _Results)
    if found.results is None:
        raise Malformed("no results")
    if not found.results and found.unresponsive_engines:  # an empty list would say that there is nothing to find
        cause = refusals.quoted(connection, as_text(found.unresponsive_engines))
        raise Failure(_("SearXNG found nothing, and these engines did not answer it: %(cause)s.", cause=cause))
    return found.results


def _without_markup(text: str) -> str:
    return html.unescape(re.sub("</?strong>", "", text))
