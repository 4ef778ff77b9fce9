"""Several processes, and one refresh token that works once."""

import asyncio
import html
import re

import httpx
import pytest

from tests.support.graphs import document, node
from tests.support.notes_service import NotesService
from tests.support.remote import Account
from tests.support.server import Installation

pytestmark = pytest.mark.slow

LISTING = document(
    "start.output>it.input it.output>out.input", it=node("mcp_call", connection="mcp", tool="list_notes")
)


@pytest.fixture
def machines(tmp_path_factory, services):
    environment = services.cluster() | {"PROVOD_ALLOWED_NETWORKS": "127.0.0.1"}
    made = [Installation(tmp_path_factory.mktemp("machine"), **environment) for _ in range(2)]
    for machine in made:
        machine.server = machine.serve()
    made[0].add_users("ada")
    yield made
    for machine in made:
        machine.close()


async def connect(machine, service):
    async with Account(machine.server.url) as ada:
        form = re.search(r'href="([^"]+/new/mcp/)"', await ada.get("/connections/"))[1]
        leaving = await ada.post(form, data={"base_url": f"{service.url}/mcp"})
        await ada.get(service.consent(html.unescape(re.search(r'href="([^"]+/authorize[^"]+)"', leaving)[1]), "ada"))


async def test_runs_in_two_processes_renew_a_token_once(machines):
    with NotesService() as service:
        await connect(machines[0], service)
        graph, token = machines[0].publish(LISTING), machines[0].command("token", "ada").stdout.split()[-1]
        service.token_delay = 1
        async with httpx.AsyncClient(
            headers={"Authorization": f"Bearer {token}"}, timeout=120, trust_env=False
        ) as client:

            async def answer_at(machine):
                body = {"model": graph, "messages": [{"role": "user", "content": "hi"}]}
                reply = await client.post(f"{machine.server.url}/v1/chat/completions", json=body)
                return reply.json()["choices"][0]["message"]["content"].strip()

            for renewals in (1, 2):
                service.expire()
                assert await asyncio.gather(*map(answer_at, machines * 6)) == ["Notes of ada:"] * 12
                assert service.refreshes == renewals
    assert all(": ok in" in machine.server.log.read_text() for machine in machines)
