"""The real server on its own: crashes, stops, slow readers, backups."""

import asyncio
import io
import json
import re
import socket
import sys
from collections import Counter
from uuid import uuid4

import aiohttp
import pytest

from tests.support.graphs import CHAT, document, node
from tests.support.provider import Pause
from tests.support.remote import Account, answers_in
from tests.support.server import Installation, mebibytes, unavailable
from tests.support.sockets import eventually

APPROVED = "start.output>first.input model.llm>first.llm first.output>ask.input"
APPROVED += " ask.approved>reply.input model.llm>reply.llm reply.output>out.input"


@pytest.fixture
def site(new_site, provider):
    started = new_site()
    yield started
    started.close()


async def test_a_run_survives_kills_while_it_waits_and_while_it_streams(site, provider):
    graph = site.publish(document(APPROVED, first=node("llm_response"), ask=node("approval")))
    provider.script("draft")
    provider.script("half", Pause())

    async def kill_and_return(chat):
        site.server.kill()
        site.server.wait()
        site.server = site.serve(port=site.server.port)
        return await ada.chat(graph, chat.conversation)

    async with Account(site.server.url) as ada:
        chat = await ada.chat(graph)
        run = await chat.say("go")
        await chat.hear("data-decide")
        chat = await kill_and_return(chat)
        await chat.hear("data-decide")
        await chat.socket.send_json({"type": "decide", "run": run, "ask": "ask#1", "approved": True})
        await chat.hear("half")
        status, html = await (await kill_and_return(chat)).ended()
        assert (status, answers_in(html)) == ("ok", ["echo: draft"])
        assert [request["messages"][-1]["content"] for request in provider.requests] == ["go", "draft", "draft"]

        headers = {"Authorization": f"Bearer {site.command('token', 'ada').stdout.strip()}"}
        request = {"model": graph, "messages": [{"role": "user", "content": "go"}]}
        async with ada.http.post(f"{ada.url}/v1/chat/completions", json=request, headers=headers) as response:
            assert "only in a chat" in (await response.json())["error"]["message"]
    assert "only in a chat" in site.command("run", site.folder / "graph.json", "go").stderr


async def test_sigterm_lets_an_answer_end_within_a_limit(site, provider):
    graph = site.publish(document())
    provider.script("one", rest := Pause(), " two")
    async with Account(site.server.url) as ada:
        chat = await ada.chat(graph)
        await chat.say("go")
        await chat.hear('"one"')
        site.server.terminate()
        await eventually(lambda: "to end" in site.server.log.read_text())
        rest.set()
        assert answers_in((await chat.ended())[1]) == ["one two"]
        assert site.server.wait(30) == 0

        site.environment["PROVOD_DRAIN_SECONDS"] = "0.1"
        hurried = site.serve(port=site.server.port)
        provider.script("endless", Pause())
        await (chat := await ada.chat(graph)).say("again")
        await chat.hear("endless")
        hurried.terminate()
        assert hurried.wait(30) == 0 and "Traceback" not in hurried.log.read_text()
        site.serve(port=site.server.port)
        assert answers_in((await (await ada.chat(graph, chat.conversation)).ended())[1]) == ["echo: again"]


async def test_a_reader_that_reads_nothing_holds_up_no_run_and_is_sent_little(site, provider):
    """Eight answers of 2 MB. The first ones fill the kernel's buffers, and of the rest nothing may be queued for it."""
    graph = site.publish(document())
    provider.respond = lambda body: ["word " * 2_000] * 200
    async with Account(site.server.url) as ada:
        fast = await ada.chat(graph)
        slow = await ada.chat(graph, fast.conversation)
        transport = slow.socket._writer.transport
        transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**20)  # or it would grow
        transport.pause_reading()
        runs = []
        for _ in range(8):
            runs.append(await fast.say("go"))
            assert (await fast.ended())[0] == "ok"
        transport.resume_reading()
        frames, ended = Counter(), 0
        async with asyncio.timeout(60):
            async for frame in slow.frames():
                frames[json.loads(frame).get("run")] += 1
                if (ended := ended + ('class=\\"ending\\"' in frame)) == 8:
                    break
    assert [frames[run] for run in runs[-3:]] == [1, 1, 1]  # each came once, whole
    assert [run for run in frames if run] == runs


@pytest.mark.slow
async def test_a_test_run_goes_on_after_a_kill_and_repeats_only_the_call_that_was_cut(site, provider):
    page = f"/graphs/{site.publish(document())}"
    provider.script("first")
    provider.script("half", Pause())
    async with Account(site.server.url) as ada:
        for message in "abc":
            await ada.post(f"{page}/cases/new/", data={"turn": message})
        await ada.post(f"{page}/tests/", data={"key": str(uuid4()), "repeats": 1, "at_once": 1})
        await eventually(lambda: len(provider.requests) == 2)
        site.server.kill()
        site.server.wait()
        site.server = site.serve(port=site.server.port)
        while "3 of 3 passed" not in await ada.get(f"{page}/tests/"):
            await asyncio.sleep(0.1)
    assert [request["messages"][-1]["content"] for request in provider.requests] == ["a", "b", "b", "c"]


async def test_a_large_upload_takes_little_memory_whoever_sends_it(site):
    if sys.platform != "linux":
        unavailable("Peak memory is read from /proc.")

    def form(megabytes):
        data = aiohttp.FormData()
        data.add_field("files", io.BytesIO(bytes(megabytes * 10**6)), filename="zeros.txt")
        return data

    async with Account(site.url) as ada, aiohttp.ClientSession() as stranger:
        team = re.search(r"/teams/\d+/", await ada.get("/"))[0]
        page = await ada.post(f"{team}knowledge/", data={"name": "Large", "connection": "default"})
        base = re.search(r"/knowledge/\d+/", page)[0]
        before = mebibytes(site.server, "VmHWM")
        async with stranger.post(f"{site.url}{base}upload/", data=form(150)) as response:
            assert response.status == 403
        await ada.post(f"{base}upload/", data=form(49))
        while 'data-state="failed"' not in await ada.get(base):
            await asyncio.sleep(0.2)
    assert mebibytes(site.server, "VmHWM") - before < 40


def test_check_deploy_is_clean_behind_tls(installation):
    installation.environment["PROVOD_URL"] = "https://example.com/provod"
    done = installation.command("check", "--deploy", "--fail-level", "WARNING")
    assert done.returncode == 0, done.stderr


@pytest.mark.slow
async def test_a_backup_of_a_running_server_restores_into_postgresql(site, provider, services, tmp_path_factory):
    graph = site.publish(document(f"{CHAT} past.data>reply.history", model=node("llm", connection="own")))
    async with Account(site.server.url) as ada:
        team = re.search(r"/teams/\d+/", await ada.get("/"))[0]
        fields = {"name": "own", "base_url": provider.url, "key": "sk-own", "model": "scripted", "timeout": 30}
        await ada.post(f"{team}connections/new/compatible/", data=fields)
        await (chat := await ada.chat(graph)).say("before")
        await chat.ended()
    assert site.command("backup", backup := site.folder / "backup.zip").returncode == 0
    assert "accounts already" in site.command("restore", backup).stderr

    moved = Installation(tmp_path_factory.mktemp("moved"), DJANGO_SETTINGS_MODULE="tests.server_settings")
    moved.environment["DATABASE_URL"] = services.cluster()["DATABASE_URL"]
    try:
        assert "not a Provod backup" in moved.command("restore", site.folder / "graph.json").stderr
        assert moved.command("restore", backup).returncode == 0
        async with Account(moved.serve().url) as ada:
            await ada.post("/teams/new/", data={"name": "A new row"})
            await (chat := await ada.chat(graph, chat.conversation)).ended()
            await chat.say("after")
            await chat.ended()
    finally:
        moved.close()
    assert [message["content"] for message in provider.requests[-1]["messages"]] == ["before", "echo: before", "after"]
    assert provider.seen[-1].headers["Authorization"] == "Bearer sk-own"


async def test_a_socket_message_past_the_limit_closes_the_socket(site):
    async with Account(site.server.url) as ada:
        chat = await ada.chat(site.publish(document()))
        with pytest.raises(ConnectionError):
            await chat.say("x" * 2_100_000)
            await chat.hear("refused")
