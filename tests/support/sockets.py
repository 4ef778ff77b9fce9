"""A browser's socket, without the browser."""

import asyncio
from uuid import uuid4

from channels.testing import WebsocketCommunicator
from django.test import Client

from provod.asgi import application


def cookie_of(user):
    client = Client()
    client.force_login(user)
    return f"sessionid={client.cookies['sessionid'].value}"


class Tab(WebsocketCommunicator):
    def __init__(self, path, cookie="", origin="http://localhost", conversation=None):
        headers = {"host": "localhost", "origin": origin, "cookie": cookie}
        super().__init__(
            application, f"/ws{path}", [(name.encode(), value.encode()) for name, value in headers.items()]
        )
        self.conversation = conversation or str(uuid4())
        self.heard = []

    async def admitted(self):
        return (await self.connect(timeout=10))[0]

    async def __aenter__(self):
        assert await self.admitted()
        await self.send_json_to({"type": "open", "conversation": self.conversation})
        return self

    async def __aexit__(self, *error):
        await self.disconnect()

    async def say(self, text, **more):
        message = {"type": "send", "id": str(uuid4()), "conversation": self.conversation, "text": text} | more
        await self.send_json_to(message)
        return message["id"]

    async def hear(self, kind, holding=""):
        """The next message of this kind that holds this text."""
        while True:
            self.heard.append(message := await self.receive_json_from(timeout=15))
            if message["type"] == kind and holding in str(message):
                return message

    async def ended(self, status="ok"):
        """The HTML of the turn, once it has ended."""
        return (await self.hear("run", f'data-status="{status}"'))["updates"][0]["html"]

    async def close_code(self):
        while (message := await self.receive_output(timeout=15))["type"] != "websocket.close":
            pass
        return message["code"]

    @property
    def tokens(self):
        updates = [update for message in self.heard for update in message.get("updates", ())]
        return "".join(update["text"] for update in updates if update["type"] == "token")


async def eventually(condition, seconds=15):
    async with asyncio.timeout(seconds):
        while not condition():
            await asyncio.sleep(0.01)
