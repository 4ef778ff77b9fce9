import json

import pytest
from aiohttp import web

from graphs.providers.addresses import Reach
from graphs.providers.connection import Connection
from tests.knowledge.files import pdf, picture, sheet
from tests.support.graphs import node
from tests.support.provider import tool_call
from tests.support.running import LOOPBACK, World, run, run_step

KEY = "marker-key-8841"
FOUND = {"title": "Tea & milk", "url": "https://example.com/tea", "text": "Boil it"}
PLAIN = {"title": "Tea & milk", "url": FOUND["url"], "content": "Boil it", "score": 0.9}
MARKED = {"title": "Tea &amp; milk", "url": FOUND["url"], "description": "<strong>Boil</strong> it"}


def searching(site, provider):
    return World(connections={"web": Connection("web", provider, site.url, KEY, reach=LOOPBACK)})


def search(site, provider):
    return run_step(node("web_search", connection="web", count=1), "чай & milk", world=searching(site, provider))


@pytest.mark.parametrize(
    ("kind", "content", "text"),
    [
        ("text/html", b"<style>p{}</style><h1>Tea</h1><a href='more'>More</a>", "# Tea\n\n[More](SITE/help/more)"),
        ("text/html; charset=windows-1251", '<meta charset="utf-8">Чай'.encode("cp1251"), "Чай"),
        ("text/html; charset=ISO-8859-1", "“5 €”".encode("cp1252"), "“5 €”"),
        ("application/octet-stream", pdf("Tea"), "Tea"),
        ("text/csv", b"a;b\n1;2", "| a | b |\n| --- | --- |\n| 1 | 2 |"),
    ],
    ids=["page", "charset in the header", "as browsers take a charset", "pdf", "csv"],
)
async def test_what_is_at_an_address_becomes_markdown(site, kind, content, text):
    site.reply = lambda: web.Response(body=content, headers={"Content-Type": kind})
    turn = await run_step(node("read_page"), f" {site.url}/help/get.php\n")
    assert turn.output("it") == text.replace("SITE", site.url)


async def test_a_page_that_is_missing_or_out_of_reach_fails_the_step(site):
    site.reply = lambda: web.Response(status=404, text="<h1>Lost</h1>")
    assert "404" in (await run_step(node("read_page"), site.url)).error
    assert "private address" in (await run_step(node("read_page"), site.url, world=World(allowed=Reach(())))).error
    assert len(site.seen) == 1


@pytest.mark.parametrize(
    ("provider", "reply", "path", "asked", "header"),
    [
        ("searxng", {"results": [PLAIN] * 3}, "/search", {"q": "чай & milk", "format": "json"}, "Authorization"),
        ("tavily", {"results": [PLAIN]}, "/search", {"query": "чай & milk", "max_results": 1}, "Authorization"),
        (
            "brave",
            {"type": "search", "web": {"results": [MARKED]}},
            "/web/search",
            {"q": "чай & milk", "count": "1"},
            "X-Subscription-Token",
        ),
    ],
)
async def test_each_service_is_asked_in_its_own_way(site, provider, reply, path, asked, header):
    site.reply = lambda: web.json_response(reply)
    assert (await search(site, provider)).output("it") == [FOUND]
    [seen] = site.seen
    assert (seen.url.path, dict(seen.url.query) or json.loads(seen.body)) == (path, asked)
    assert seen.headers[header].endswith(KEY)


@pytest.mark.parametrize(
    ("provider", "status", "reply", "cause"),
    [
        ("searxng", 403, "Forbidden", "search.formats"),
        ("searxng", 200, {"results": [], "unresponsive_engines": [["google", "CAPTCHA"]]}, "CAPTCHA"),
        ("tavily", 401, {"detail": {"error": f"Bad key {KEY}"}}, "refused its key"),
        ("brave", 200, {"hello": 1}, "Check its address"),
    ],
)
async def test_a_service_that_fails_is_not_an_empty_result(site, provider, status, reply, cause):
    site.reply = lambda: web.json_response(reply, status=status)
    error = (await search(site, provider)).error
    assert cause in error and KEY not in error


@pytest.mark.parametrize(("query", "remarks"), [("tea " * 100, 0), ("tea " * 101, 1)], ids=["fits", "too long"])
async def test_a_query_that_is_cut_is_remarked_on(site, query, remarks):
    site.reply = lambda: web.json_response({"results": [PLAIN]})
    turn = await run_step(node("web_search", connection="web"), query, world=searching(site, "tavily"))
    assert (turn.status, len(turn.of("note", in_chat=True))) == ("ok", remarks)


async def test_an_agent_searches_and_reads(site, provider):
    replies = iter([web.json_response({"results": [PLAIN]}), web.Response(text="<b>Hot</b>", content_type="text/html")])
    site.reply = lambda: next(replies)
    provider.script(tool_call("web_search", {"query": "tea"}))
    provider.script(tool_call("read_page", {"url": site.url}))
    wires = "start.output>agent.input model.llm>agent.llm a.extension>agent.extensions b.extension>agent.extensions"
    tools = {"a": node("tool_web_search", connection="web"), "b": node("tool_read_page")}
    turn = await run(f"{wires} agent.output>out.input", world=searching(site, "tavily"), **tools)
    assert [event["result"] for event in turn.of("tool_returned")] == [json.dumps([FOUND]), "**Hot**"]


@pytest.mark.parametrize(
    ("kind", "content", "text"),
    [
        ("application/pdf", pdf("Tea"), "Tea"),
        ("application/octet-stream", sheet(["Tea"]), "| Tea |\n| --- |"),
        ("application/gzip", bytes(range(256)), None),
    ],
    ids=["pdf", "sheet", "unreadable"],
)
async def test_a_binary_response_is_a_file(site, kind, content, text):
    site.reply = lambda: web.Response(body=content, content_type=kind)
    file = (await run_step(node("http_request", url=f"{site.url}/get"))).output("it")
    assert (file["size"], file["text"]) == (len(content), text)


async def test_a_fetched_picture_reaches_the_model(site, provider):
    site.reply = lambda: web.Response(body=picture(), content_type="image/png")
    wires = "start.output>get.input get.output>reply.input model.llm>reply.llm reply.output>out.input"
    await run(wires, get=node("http_request", url=site.url))
    assert provider.requests[0]["messages"][0]["content"][0]["type"] == "image_url"


async def test_a_floor_on_relevance_lets_a_search_find_nothing():
    world = World(passages={"Docs": [{"text": "tea", "score": 0.6}, {"text": "tea too", "score": 0.2}]})
    steps = (node("knowledge_search", knowledge="Docs", min_score=floor) for floor in (None, 0.5, 0.7))
    assert [len((await run_step(step, "tea", world=world)).output("it")) for step in steps] == [2, 1, 0]
