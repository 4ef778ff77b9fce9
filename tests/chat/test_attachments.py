import base64
from datetime import timedelta
from functools import partial

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from chat.models import Attachment, AttachmentPiece, Conversation
from graphs.infra.database import in_database
from graphs.models import MemberRole, Publication
from provod.housekeeping import clear_out
from tests.knowledge.files import pdf, picture
from tests.support.graphs import CHAT, node
from tests.support.sockets import Tab, cookie_of

NOTES = {"name": "notes.txt", "data": base64.b64encode(b"Buy tea").decode()}
PICTURE = f"data:image/png;base64,{base64.b64encode(picture()).decode()}"


@pytest.fixture
async def graph(program):
    return f"{await program.deploy(f'{CHAT} past.data>reply.history')}/"


async def upload(client, page, name="notes.txt", content=b"Buy tea"):
    response = await in_database(client.post, f"{page}attachments/", {"file": SimpleUploadedFile(name, content)})
    return response.json()


async def status(client, url):
    return (await in_database(client.get, url)).status_code


async def test_a_file_stays_through_retry_and_later_turns_and_goes_with_its_conversation(graph, signed_in, cookie):
    file = (await upload(signed_in, graph))["file"]
    async with Tab(graph, cookie) as tab:
        first = await tab.say("", files=[file["id"]])
        assert "Buy tea" in await tab.ended()
        await tab.say("", retries=first)
        assert "Buy tea" in await tab.ended()
    assert (await Conversation.objects.aget()).title == "notes.txt"
    await in_database(signed_in.post, f"/conversations/{tab.conversation}/delete/")
    assert (await status(signed_in, file["url"]), await AttachmentPiece.objects.acount()) == (404, 0)


async def test_a_file_that_is_sent_in_two_conversations_outlasts_the_first(graph, signed_in, cookie):
    file = (await upload(signed_in, graph))["file"]
    for _conversation in range(2):
        async with Tab(graph, cookie) as tab:
            await tab.say("Look", files=[file["id"]])
            await tab.ended()
    await Conversation.objects.exclude(pk=tab.conversation).adelete()
    assert (await Attachment.objects.aget()).text == "Buy tea"


async def test_nobody_else_reads_or_sends_a_file(graph, signed_in, ada):
    file = (await upload(signed_in, graph))["file"]
    bob = await User.objects.acreate(username="bob")
    await ada.home_team.memberships.acreate(user=bob, role=MemberRole.OWNER)
    async with Tab(graph, await in_database(cookie_of, bob)) as tab:
        await tab.say("Look", files=[file["id"]])
        assert "no longer there" in (await tab.hear("refused"))["error"]
    assert [await status(client, file["url"]) for client in (signed_in, Client())] == [200, 404]


async def test_a_visitor_attaches_only_where_the_owner_allows(graph):
    visitor = Client(enforce_csrf_checks=True)
    await Publication.objects.aupdate(link="open")
    assert await upload(visitor, "/chat/open/") == {"refusal": "This chat takes no files."}
    await Publication.objects.aupdate(takes_files=True)
    file = (await upload(visitor, "/chat/open/", "cat.png", picture()))["file"]
    assert (await in_database(visitor.get, f"{file['url']}?picture"))["Content-Type"] == "image/png"
    await Publication.objects.aupdate(link="")
    assert await status(visitor, file["url"]) == 404


async def test_a_visitors_file_does_not_come_back_with_the_next_link(graph, signed_in):
    visitor, limits = Client(), {"per_minute": 9, "per_day": 9, "takes_files": "on"}
    set_link = partial(in_database, signed_in.post, f"{graph.removeprefix('/api')}publication/link/")

    async def attach_by_the_link():
        await set_link(limits)
        return (await upload(visitor, f"/chat/{(await Publication.objects.aget()).link}/"))["file"]["url"]

    old = await attach_by_the_link()
    await set_link(limits)  # as from a stale page, which leaves the link as it is
    assert await status(visitor, old) == 200
    await set_link({"revoke": ""})
    new = await attach_by_the_link()
    assert (await status(visitor, old), await status(visitor, new)) == (404, 200)
    async with Tab(f"/chat/{(await Publication.objects.aget()).link}/") as tab:
        await tab.say("Read it out", files=[old.split("/")[-2]])
        assert "no longer there" in (await tab.hear("refused"))["error"]
    await User.objects.aupdate(is_active=False)  # nobody could revoke the link, so it is closed
    assert await status(visitor, new) == 404


async def test_files_count_against_a_quota_and_unsent_ones_are_cleared_out(graph, signed_in, settings):
    settings.ATTACHMENT_MEGABYTES = 1
    replies = [await upload(signed_in, graph, content=b"tea " * 100_000) for _twice in range(2)]
    assert "file" in replies[0] and "filled their quota of 1 MB" in replies[1]["refusal"]
    await Attachment.objects.aupdate(used_at=timezone.now() - timedelta(days=2))
    await clear_out()
    assert "file" in await upload(signed_in, graph, content=b"tea " * 100_000)


async def test_a_client_of_openai_sends_parts_and_each_is_stored_once(graph, program, provider):
    document = {
        "filename": "terms.pdf",
        "file_data": f"data:application/pdf;base64,{base64.b64encode(pdf('Pay')).decode()}",
    }
    parts = [{"type": "image_url", "image_url": {"url": PICTURE}}, {"type": "file", "file": document}]
    messages = [{"role": "user", "content": parts}]
    for more in ([], [{"role": "assistant", "content": "Seen"}, {"role": "user", "content": "Well?"}]):
        await program.do("http://localhost/v1/chat/completions", model="Test", messages=messages + more)
        image, text = provider.requests[-1]["messages"][0]["content"]
        assert (image["type"], text["text"]) == ("image_url", '<file name="terms.pdf">\nPay\n</file>')
    assert await Attachment.objects.acount() == 2


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        ({"type": "image_url", "image_url": {"url": "cat.png"}}, "not Base64"),
        ({"type": "file", "file": {"file_id": "file-1"}}, "file_data"),
    ],
)
async def test_a_part_that_cannot_be_read_is_refused(graph, program, part, cause):
    body = {"model": "Test", "messages": [{"role": "user", "content": [part]}]}
    response = await program.post("http://localhost/v1/chat/completions", json=body)
    assert response.status_code == 400 and cause in response.text


async def test_a_damaged_file_is_a_remark_in_a_message_and_fails_a_run_that_has_it_in_a_variable(program):
    start = node("entry", variables=[{"name": "doc", "type": "file"}])
    route = await program.deploy("start.output>out.input", start=start)
    damaged = {"name": "cat.png", "data": "AAAA"}
    answered, failed = [
        await program.do(f"{route}/runs", message="Look", files=[file], wait=True)
        for file in (damaged, damaged | {"variable": "doc"})
    ]
    assert answered["status"] == "ok" and "damaged" in answered["remarks"][0]
    assert failed["status"] == "failed" and "“cat.png”: It was not read. The file is damaged" in failed["error"]


async def test_a_program_fills_a_file_variable_once_for_one_key(program):
    start = node("entry", form=True, variables=[{"name": "doc", "type": "file", "required": True}])
    step = node("expression", expression="[vars.doc.text, files | length]")
    route = await program.deploy("start.output>a.input a.output>out.input", start=start, a=step)
    body = {"files": [NOTES | {"variable": "doc"}], "wait": True}
    runs = [(await program.post(f"{route}/runs", json=body, headers={"Idempotency-Key": "1"})).json() for _ in "ab"]
    assert (runs[0]["value"], runs[1]["id"]) == (["Buy tea", 0], runs[0]["id"])
    assert (await program.post(f"{route}/runs", json={"variables": {"doc": "Buy tea"}})).status_code == 422
    body["files"][0]["data"] = base64.b64encode(b"Buy gin").decode()
    assert "another request" in (await program.post(f"{route}/runs", json=body, headers={"Idempotency-Key": "1"})).text
