"""A program that calls the API, within the test's own process."""

import hmac
import json

import httpx

from graphs.infra.database import in_database
from graphs.models import ApiToken
from provod.asgi import application
from tests.support.graphs import document


def signed(secret, body):
    return {"X-Hub-Signature-256": f"sha256={hmac.digest(secret.encode(), body, 'sha256').hex()}"}


def events_in(text):
    """Each event of a stream, with its id."""
    messages = [dict(line.split(": ", 1) for line in each.splitlines() if line != ":") for each in text.split("\n\n")]
    return [json.loads(message["data"]) | {"id": message.get("id")} for message in messages if message]


class Program(httpx.AsyncClient):
    def __init__(self, token=""):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        super().__init__(transport=httpx.ASGITransport(application), base_url="http://localhost/api", headers=headers)

    @classmethod
    async def of(cls, user, scope="manage"):
        return cls(await in_database(ApiToken.issue, user, "Test", scope))

    async def do(self, path, **body):
        response = await self.post(path, json=body)
        assert response.status_code == 200, response.text
        return response.json()

    async def deploy(self, *wires, **nodes):
        """The route of the graph, which is published."""
        route = f"/graphs/{(await self.do('/graphs', **document(*wires, **nodes)))['id']}"
        await self.do(f"{route}/publish")
        return route

    async def ended(self, run_id):
        return (await self.get(f"/runs/{run_id}?wait=1")).json()
