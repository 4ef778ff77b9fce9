import asyncio
from uuid import UUID

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from chat.runs.execution import executions
from graphs.infra.database import in_database
from graphs.knowledge import bases, ingest
from graphs.models import Document, KnowledgeBase
from tests.knowledge.files import sheet
from tests.support.graphs import node
from tests.support.sockets import eventually
from tests.support.website import Website, page


@pytest.fixture
async def base(ada):
    return await KnowledgeBase.objects.acreate(team=ada.home_team, name="Склад", connection="default")


async def settled(program):
    async with asyncio.timeout(60):
        while True:
            files = (await program.get("/knowledge/Склад")).json()["files"]
            if {file["state"] for file in files} <= {"ready", "failed"}:
                return {file["name"]: file["state"] for file in files}
            await asyncio.sleep(0.05)


async def best(program, query):
    return (await program.do("/knowledge/Склад/search", query=query, top_k=1))["passages"]


async def test_a_file_is_put_found_replaced_and_deleted(program, base, provider):
    route = "/knowledge/Склад/files/2026/parts.xlsx"
    content = sheet(["Part", "Price"], *([f"PN-{4000 + n}", n] for n in range(600)))
    await program.put(route, content=content)
    assert await settled(program) == {"2026/parts.xlsx": "ready"}
    for number in range(0, 600, 20):
        [found] = await best(program, f"What is the price of PN-{4000 + number}?")
        assert "| Part | Price |" in found["text"] and f"| PN-{4000 + number} | {number} |" in found["text"]
    provider.reset()
    assert ((await program.put(route, content=content)).json()["state"], provider.seen) == ("ready", [])
    await program.put(route, content=sheet(["Part"], ["Bolt"]))
    await settled(program)
    assert "Bolt" in (await best(program, "PN-4000"))[0]["text"]
    assert [(await program.delete(route)).status_code for _twice in range(2)] == [204, 204]
    assert await best(program, "Bolt") == []


async def test_a_missing_base_is_made_and_a_bad_file_is_refused(program, monkeypatch):
    monkeypatch.setattr(ingest, "FILE_BYTES", 10)
    sent = {"a.mp3": b"x", "a.txt": b"", "b.txt": b"x" * 11}
    statuses = [(await program.put(f"/knowledge/New/files/{name}", content=sent[name])).status_code for name in sent]
    assert (statuses, await Document.objects.acount()) == ([422, 422, 413], 0)
    assert (await KnowledgeBase.objects.aget(name="New")).connection == "builtin"


async def test_a_page_is_added_by_its_address_within_the_servers_reach(program, base, settings):
    async def hours(request):
        return web.Response(text="<style>p{}</style><h1>Часы</h1>С девяти", content_type="text/html", charset="koi8-r")

    async with RawTestServer(hours) as site:
        url = str(site.make_url("/help.php"))
        assert "private address" in (await program.post("/knowledge/Склад/pages", json={"url": url})).text
        settings.ALLOWED_NETWORKS = ["127.0.0.0/8"]
        await program.do("/knowledge/Склад/pages", url=url)
    assert await settled(program) == {url: "ready"}
    assert (await best(program, "часы"))[0]["text"] == "# Часы\n\nС девяти"


async def test_a_page_that_is_refused_makes_no_base(program):
    assert (await program.post("/knowledge/New/pages", json={"url": "no address"})).status_code == 422
    assert (await program.get("/knowledge/New")).status_code == 404


async def test_long_names_that_begin_alike_are_two_files(program, base):
    for end in "ab":
        await program.put(f"/knowledge/Склад/files/{'x' * 300}{end}.txt", content=f"File {end}")
    assert list((await settled(program)).values()) == ["ready", "ready"]


async def test_a_file_whose_former_connection_is_gone_is_found_by_its_words(program, base):
    await program.put("/knowledge/Склад/files/a.txt", content="Pumps are blue")
    await settled(program)
    await Document.objects.aupdate(connection="deleted")
    assert (await best(program, "pump"))[0]["text"] == "Pumps are blue"


async def asked_with_a_file_unread(program, base):
    document = await base.documents.acreate(name="a.txt")
    await document.pieces.acreate(content=b"Pumps are blue")
    search = node("knowledge_search", knowledge=base.name)
    route = await program.deploy("start.output>a.input a.output>out.input", a=search)
    return await program.do(f"{route}/runs", message="pumps")


async def test_a_question_waits_for_the_first_files(program, base):
    run = await asked_with_a_file_unread(program, base)
    feed = executions[UUID(run["id"])].feed
    await eventually(lambda: any("Still to do: 1" in event.get("text", "") for event in feed.events))
    await in_database(ingest._recover)
    assert [each["text"] for each in (await program.ended(run["id"]))["value"]] == ["Pumps are blue"]


async def test_files_that_are_not_read_in_time_fail_the_question(program, base, monkeypatch):
    monkeypatch.setattr(bases, "FIRST_FILES_SECONDS", 0)
    run = await asked_with_a_file_unread(program, base)
    assert "still being read" in (await program.ended(run["id"]))["error"]


async def sources(program, **asked):
    passages = (await program.do("/knowledge/Склад/search", query="price", **asked))["passages"]
    return {passage["source"]: passage["labels"] for passage in passages}


async def test_labels_are_given_kept_changed_and_searched_by(program, base, provider):
    route = "/knowledge/Склад/files/a.txt"
    await program.put(route, params={"labels": ["acme", "prices"]}, content="Old price")
    await program.put("/knowledge/Склад/files/b.txt", params={"labels": "prices"}, content="Other price")
    assert (await program.put(route, content="New price")).json()["labels"] == ["acme", "prices"]
    await settled(program)
    assert await sources(program, labels=["acme", "prices"], labels_match="all") == {"a.txt": ["acme", "prices"]}
    assert set(await sources(program, labels=["acme", "prices"])) == {"a.txt", "b.txt"}

    changed = (await program.patch(route, json={"labels": ["globex"]})).json()
    assert (changed["state"], await sources(program, labels="acme")) == ("ready", {})
    await program.put(route, params={"labels": "initech"}, content="New price")
    assert await sources(program, labels="initech") == {"a.txt": ["initech"]}
    assert (await program.patch("/knowledge/Склад/files/c.txt", json={"labels": []})).status_code == 404


async def test_labels_that_are_empty_or_faulty_are_refused(program, base):
    searches = [
        program.post("/knowledge/Склад/search", json={"query": "a", "labels": each}) for each in (None, "", [], [""])
    ]
    uploads = [
        program.put("/knowledge/Склад/files/a.txt", params={"labels": each}, content="A") for each in ("", "a,b")
    ]
    assert [(await each).status_code for each in searches + uploads] == [422] * 6
    assert not await Document.objects.aexists()


async def test_a_ready_file_is_read_again_on_demand(program, base):
    await program.put("/knowledge/Склад/files/a.txt", content="Price")
    await settled(program)
    await program.do("/knowledge/Склад/read", files=["a.txt"])
    assert (await settled(program), (await Document.objects.aget()).edition) == ({"a.txt": "ready"}, 2)
    assert (await program.post("/knowledge/Склад/read", json={"files": ["b.txt"]})).status_code == 422


async def test_a_site_is_added_read_changed_and_deleted(program, base, settings):
    async def once_read():
        async with asyncio.timeout(60):
            while (site := (await program.get(route)).json())["state"] in ("waiting", "reading"):
                await asyncio.sleep(0.05)
        return site

    with Website() as website:
        website.pages = {"/": page("Price list", "more", title="Цены &amp; скидки")}
        added = await program.do("/knowledge/Склад/sites", url=website.url, page_limit=1, labels=["shop"])
        route = f"/knowledge/Склад/sites/{added['id']}"
        assert "private address" in (await once_read())["remark"]
        settings.ALLOWED_NETWORKS = ["127.0.0.1/32"]
        assert (await program.do("/knowledge/Склад/sites", url=f"{website.url}/"))["id"] == added["id"]
        site = await once_read()
    assert (site["state"], site["page_count"], site["pages"][0]["name"]) == ("ready", 1, f"{website.url}/")
    assert site["left_out"] == [
        {"reason": "limit", "count": 1, "examples": [{"url": f"{website.url}/more", "remark": ""}]}
    ]
    assert (await sources(program, labels="shop"), await settled(program)) == ({"Цены & скидки": ["shop"]}, {})
    changed = (await program.patch(route, json={"schedule": "never"})).json()
    assert (changed["schedule"], changed["page_limit"], changed["state"]) == ("never", 1, "ready")
    assert [(await program.delete(route)).status_code for _twice in range(2)] == [204, 204]
    assert (await sources(program), (await program.get("/knowledge/Склад/sites")).json()) == ({}, {"sites": []})
