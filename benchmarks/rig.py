"""A real Provod on loopback with a scripted provider, and the two ways of talking to it."""

import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from uuid import uuid4

import aiohttp

from benchmarks.measure import Source
from tests.support.graphs import CHAT, document, node
from tests.support.remote import Account, Chat, answers_in
from tests.support.server import Installation, until
from tests.support.services import free_port, listening

CHAT_WITH_HISTORY = document(f"{CHAT} past.data>reply.history")


@contextmanager
def provider() -> Iterator[str]:
    port = free_port()
    with subprocess.Popen([sys.executable, "-m", "benchmarks.provider", str(port)]) as process:
        try:
            until(lambda: listening(port))
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


@contextmanager
def provod(provider_url: str, *arguments: str, python: str = "", **environment: str) -> Iterator[Installation]:
    """With `python`, it is the Provod that is installed there."""
    with tempfile.TemporaryDirectory() as folder:
        site = Installation(
            folder, OPENAI_BASE_URL=provider_url, OPENAI_API_KEY="none", PROVOD_MODEL="m", **environment
        )
        if python:
            site.provod = [Path(python).with_name("provod")]
            site.environment.pop("PYTHONPATH", None)
        try:
            site.server = site.serve(*arguments)
            site.add_users("ada")
            site.graph = site.publish(CHAT_WITH_HISTORY)
            site.token = site.command("token", "ada").stdout.strip()
            yield site
        finally:
            site.close()


async def home_team(account: Account) -> str:
    async with account.http.get(account.url) as home:
        return home.url.path


async def imported(account: Account, team: str, graph: dict) -> str:
    """The new graph's id."""
    form = aiohttp.FormData()
    form.add_field("file", json.dumps(graph), filename="graph.json")
    return re.search(r"/graphs/([\w-]{36})/", await account.post(f"{team}import/", data=form))[1]


def chain(steps: int) -> dict:
    names = [f"step{number}" for number in range(steps)]
    wires = " ".join(
        f"{source}.output>{target}.input" for source, target in zip(["start", *names], [*names, "out"], strict=True)
    )
    return document(wires, **{name: node("merge", mode="first") for name in names})


async def run_seconds(chat: Chat, message: str = "5 0", repeats: int = 5) -> float:
    """From sending to the stored end, after one run to warm up."""
    times = []
    for _repeat in range(repeats + 1):
        started = time.monotonic()
        await chat.say(message)
        status, html = await chat.ended()
        assert status == "ok", html
        times.append(time.monotonic() - started)
    return median(times[1:])


async def tokens_of(chat: Chat) -> AsyncIterator[str]:
    seen = 0
    async for frame in chat.frames():
        for update in json.loads(frame).get("updates", ()):
            if update["type"] == "token":
                seen += update["text"].count("w")
                yield update["text"]
            elif update["type"] in ("item", "turn"):  # tokens that come with their part's end come only as its HTML
                words = "".join(answers_in(update["html"])).split()[seen:]
                seen += len(words)
                yield " ".join(words)
                if 'class="ending"' in update["html"]:
                    return


async def over_sockets(account: Account, graph: str, count: int) -> Source:
    """The sockets are open beforehand, as the editor's is. Each chat is a new conversation."""
    idle = [await account.chat(graph) for _socket in range(count)]

    async def source(message: str) -> AsyncIterator[str]:
        chat = idle.pop()
        chat.conversation = str(uuid4())
        await chat.say(message)
        async for text in tokens_of(chat):
            yield text
        idle.append(chat)

    return source
