"""A picture that a tool gives is part of the answer."""

import re

import pytest

from graphs.infra.database import in_database
from tests.chat.test_facts import chat
from tests.nodes.test_mcp import AGENT, url  # noqa: F401 (a fixture)
from tests.support.graphs import node
from tests.support.provider import tool_call


@pytest.fixture
def screenshots(provider, settings, url):  # noqa: F811
    settings.ALLOWED_NETWORKS = ["127.0.0.1"]
    provider.respond = lambda body: ("Here" if "tool_calls" in str(body) else tool_call("screenshot", {}),)
    provider.models = []
    return node("tool_mcp", url=url, tools=["screenshot"])


def pictures_in(html):
    return re.findall(r'<img src="(.*?)" alt="screenshot.png"', html)


@pytest.mark.parametrize("page", ["", "chat/"], ids=["editor", "chat page"])
async def test_it_is_shown_and_only_its_person_can_fetch_it(program, cookie, screenshots, client, ada, page):
    route = await program.deploy(AGENT, mcp=screenshots)
    [address] = pictures_in(await chat(f"{route}/{page}", cookie, "Show me"))
    assert (await in_database(client.get, address)).status_code == 404
    await in_database(client.force_login, ada)
    assert (await in_database(client.get, address)).content.startswith(b"\x89PNG")


@pytest.mark.parametrize("passes", [True, False])
async def test_a_gate_keeps_it_back_with_the_answer(program, cookie, screenshots, passes):
    wires = f"{AGENT} agent.output>gate.input gate.true>out.event"
    route = await program.deploy(wires, mcp=screenshots, gate=node("condition", expression=str(passes).lower()))
    assert len(pictures_in(await chat(f"{route}/chat/", cookie, "Show me"))) == passes
