"""Sheets, made files and tables on a server: who may fetch them, and how long they last."""

import base64
import html
import re

import pytest
from django.contrib.auth.models import User
from django.test import Client

from chat.models import Attachment, AttachmentPiece, Conversation
from graphs.infra.database import in_database
from graphs.inputs import sheets
from graphs.models import Publication
from tests.nodes.test_carrying_over import LOOP, each
from tests.support.graphs import document, node
from tests.support.programs import Program, events_in
from tests.support.provider import Pause, Refuse
from tests.support.sockets import Tab, eventually
from tests.tables.files import BY_MONTH, THROUGH, sales, totals_by_month, workbook, zipped

WRITES = {"it": node("write_file", name="{{ message }}.md")}
TABLE = {"it": node("sql", query="select range as n, '<b>' as t, range / 4 as x from range(150)")}


def sent(name, content):
    return [{"name": name, "data": base64.b64encode(content).decode()}]


async def fetch(user, address):
    def get():
        client = Client()
        if user:
            client.force_login(user)
        return client.get(html.unescape(address))

    response = await in_database(get)
    return (
        b"".join([piece async for piece in response.streaming_content]) if response.streaming else response.status_code
    )


async def test_a_program_fetches_a_runs_files_with_its_own_token(program, ada):
    route = await program.deploy(THROUGH, **WRITES)
    run = await program.do(f"{route}/runs", message="Итог", wait=True)
    [file] = run["files"]
    assert (file["name"], file["type"], file["size"], run["answer"]) == ("Итог.md", "text/markdown", 8, "Итог.md")
    assert (await (await Program.of(ada, "run")).get(file["url"])).text == "Итог"
    other = await Program.of(await User.objects.acreate(username="bob"))
    assert [(await each.get(file["url"])).status_code for each in (other, Program())] == [404, 401]
    assert events_in((await program.get(f"/runs/{run['id']}/events")).text)[-1]["files"] == run["files"]


async def test_a_completion_lists_its_files(program):
    route = await program.deploy(THROUGH, **WRITES)
    body = {"model": route.rpartition("/")[2], "messages": [{"role": "user", "content": "a"}]}
    [file] = (await program.post("http://localhost/v1/chat/completions", json=body)).json()["files"]
    assert (await program.get(file["url"])).text == "a"


async def test_no_token_fetches_a_chats_file(program, cookie, ada):
    async with Tab(f"{await program.deploy(THROUGH, **WRITES)}/chat/", cookie) as tab:
        await tab.say("a")
        [key] = re.findall(r'href="/attachments/(.*?)/" download', await tab.ended())
    assert (await fetch(ada, f"/attachments/{key}/"), (await program.get(f"/files/{key}")).status_code) == (b"a", 404)


async def test_a_made_file_counts_towards_the_quota(program, settings):
    settings.ATTACHMENT_MEGABYTES = 0
    run = await program.do(f"{await program.deploy(THROUGH, **WRITES)}/runs", message="a", wait=True)
    assert ("filled their quota" in run["error"], run["files"]) == (True, [])


@pytest.mark.parametrize("in_a_zip", [False, True])
async def test_later_turns_have_a_sheet_and_all_of_it_goes_with_the_conversation(program, monkeypatch, in_a_zip):
    content = workbook(rows := sales(300 if in_a_zip else 45_000))
    files = sent("z.zip", zipped({"sales.xlsx": content})) if in_a_zip else sent("sales.xlsx", content)
    route = await program.deploy(THROUGH, it=node("sql", query=BY_MONTH))
    first = await program.do(f"{route}/runs", files=files, wait=True)
    with monkeypatch.context() as patched:
        patched.delattr(sheets, "convert")
        second = await program.do(f"{route}/runs", message="again", conversation=first["conversation"], wait=True)
    await Attachment.objects.filter(name="table.parquet").adelete()
    third = await program.do(f"{route}/runs", message="again", conversation=first["conversation"], wait=True)
    assert first["value"] == second["value"] == third["value"] == totals_by_month(rows)
    assert "no tables" in (await program.do(f"{route}/runs", message="elsewhere", wait=True))["error"]
    await Conversation.objects.all().adelete()
    assert not await AttachmentPiece.objects.aexists()


async def test_unpacking_that_was_broken_off_goes_on_and_stores_nothing_twice(program, settings):
    settings.ATTACHMENT_MEGABYTES = 1
    files = sent("z.zip", zipped({f"{number}.txt": "word " * 40_000 for number in range(4)}))
    route = await program.deploy(THROUGH, it=node("expression", expression="all_files | length"))
    first = await program.do(f"{route}/runs", files=files, wait=True)
    settings.ATTACHMENT_MEGABYTES = 2
    second = await program.do(f"{route}/runs", message="again", conversation=first["conversation"], wait=True)
    assert (first["status"], second["value"], await Attachment.objects.acount()) == ("failed", 4, 5)


async def test_a_list_of_objects_is_a_table_with_its_download(program, cookie, ada):
    async with Tab(f"{await program.deploy(THROUGH, **TABLE)}/chat/", cookie) as tab:
        await tab.say("a")
        turn = await tab.ended()
    assert (turn.count("<tr>"), "Rows: 150. The first 100 are shown." in turn) == (101, True)
    assert '<td class="short"><span>&lt;b&gt;</span></td><td class="amount"><span>0.50</span>' in turn
    _xlsx, csv = re.findall(r'href="(/runs/.*?/table/.*?)"', turn)
    assert (await fetch(ada, csv)).decode().splitlines()[-1] == '149,"<b>",37.25'


async def test_only_the_visitor_downloads_their_table(program, ada):
    await program.deploy(THROUGH, **TABLE)
    await Publication.objects.aupdate(link="open")
    async with Tab("/chat/open/") as tab:
        await tab.say("a")
        address, _csv = re.findall(r'href="(/runs/.*?/table/.*?)"', await tab.ended())
    without_its_key = address.replace(tab.conversation, "")
    assert (await fetch(None, address)).startswith(b"PK")
    assert [await fetch(None, without_its_key), await fetch(ada, without_its_key)] == [404, 404]
    await Publication.objects.aupdate(link="")
    assert await fetch(None, address) == 404


async def test_failed_passes_are_retried_alone_until_none_is_left(program, cookie, provider):
    def refusing(*items):
        provider.reset()
        provider.respond = lambda body: [Refuse(400)] if body["messages"][-1]["content"] in items else None

    async with Tab(f"{await program.deploy(LOOP, each=each())}/chat/", cookie) as tab:
        refusing("a", "b")
        run = await tab.say("go")
        turn = await tab.ended()
        for refused, requests in ((["b"], 2), ([], 1)):
            assert 'data-retry="failed"' in turn
            refusing(*refused)
            run = await tab.say("go", retries=run, only_failed_passes=True)
            turn = await tab.ended()
            assert len(provider.requests) == requests
    assert re.findall(r"<span>echo: (.)</span>", turn) == ["a", "b", "c"]
    assert 'data-retry="failed"' not in turn


async def test_a_retry_of_failed_passes_that_is_stopped_can_be_begun_again(program, cookie, provider):
    provider.respond = lambda body: [Refuse(400)] if body["messages"][-1]["content"] == "b" else None
    async with Tab(f"{await program.deploy(LOOP, each=each())}/chat/", cookie) as tab:
        run = await tab.say("go")
        await tab.ended()
        provider.reset()
        provider.script(Pause())
        run = await tab.say("go", retries=run, only_failed_passes=True)
        await eventually(lambda: provider.requests)
        await tab.send_json_to({"type": "stop", "run": run})
        assert 'data-retry="failed"' in await tab.ended("stopped")
        provider.reset()
        await tab.say("go", retries=run, only_failed_passes=True)
        assert re.findall(r"<span>echo: (.)</span>", await tab.ended()) == ["a", "b", "c"]
    assert len(provider.requests) == 1


async def test_results_are_not_carried_into_a_changed_graph(program, cookie, provider):
    provider.script(Refuse(400))
    route = await program.deploy(LOOP, each=each())
    async with Tab(f"{route}/", cookie) as tab:
        run = await tab.say("go")
        await tab.ended()
        await program.put(route, json=document(LOOP, each=each("['x']")))
        await tab.say("go", retries=run, only_failed_passes=True)
        assert "The graph has changed" in (await tab.hear("refused"))["error"]
