"""A signed-in program that talks to a running server as the editor's page does."""

import asyncio
import json
import re
from uuid import uuid4

import aiohttp

from tests.support.server import PASSWORD


class Account:
    def __init__(self, url, name="ada"):
        self.url, self._name = url, name

    async def __aenter__(self):
        self.http = aiohttp.ClientSession(
            cookie_jar=aiohttp.CookieJar(unsafe=True), connector=aiohttp.TCPConnector(limit=0)
        )
        await self.get("/accounts/login/")
        await self.post("/accounts/login/", data={"username": self._name, "password": PASSWORD})
        return self

    async def __aexit__(self, *error):
        await self.http.close()

    async def get(self, path):
        async with self.http.get(self.url + path, raise_for_status=True) as response:
            return await response.text()

    @property
    def csrf_token(self):
        return next(cookie.value for cookie in self.http.cookie_jar if cookie.key == "csrftoken")

    async def post(self, path, **body):
        async with self.http.post(
            self.url + path, headers={"X-CSRFToken": self.csrf_token}, raise_for_status=True, **body
        ) as response:
            return await response.text()

    async def chat(self, graph, conversation=None, **options):
        origin = re.match(r"\w+://[^/]+", self.url)[0]
        socket = await self.http.ws_connect(f"{self.url}/ws/graphs/{graph}/", origin=origin, max_msg_size=0, **options)
        chat = Chat(socket, conversation or str(uuid4()))
        await socket.send_json({"type": "open", "conversation": chat.conversation})
        await chat.hear('"edited"')
        return chat


class Chat:
    def __init__(self, socket, conversation):
        self.socket, self.conversation = socket, conversation

    async def say(self, text, run=None):
        run = run or str(uuid4())
        await self.socket.send_json({"type": "send", "id": run, "conversation": self.conversation, "text": text})
        return run

    async def frames(self):
        async for frame in self.socket:
            if frame.type is aiohttp.WSMsgType.TEXT:
                yield frame.data
        raise ConnectionError("the socket closed")

    async def hear(self, *texts, seconds=60):
        """The next message that holds one of these texts."""
        async with asyncio.timeout(seconds):
            async for frame in self.frames():
                if any(text in frame for text in texts):
                    return json.loads(frame)
        return None

    async def ended(self, seconds=60):
        """The turn's status, and its HTML."""
        html = (await self.hear('class=\\"ending\\"', seconds=seconds))["updates"][0]["html"]
        return re.search(r'data-status="(\w+)"', html)[1], html


def answers_in(html):
    return [
        re.sub(r"<.*?>", "", body).strip()
        for body in re.findall(r'data-kind="answer".*?<div class="prose">(.*?)</div>', html, re.S)
    ]
