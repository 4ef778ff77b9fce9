"""Somebody who may only chat sees no graph, prompt or export."""

import pytest
from django.contrib.auth.models import User
from django.test import Client

from graphs.infra.database import in_database
from graphs.models import Graph, MemberRole, Share
from tests.support.graphs import CHAT, document, node
from tests.support.programs import Program
from tests.support.provider import Refuse


@pytest.fixture(params=["member", "share"])
async def colleague(request, program, ada):
    reply = node("llm_response", instructions="A trade secret") | {"label": "Secret step"}
    route = await program.deploy(CHAT, "Helpdesk", start=node("entry", description="Ask about leave"), reply=reply)
    draft = await program.do("/graphs", **document(CHAT, "Secret draft"))
    bob = await User.objects.acreate_user("bob")
    if request.param == "member":
        await ada.home_team.memberships.acreate(user=bob, role=MemberRole.CHAT)
    async for graph in Graph.objects.all() if request.param == "share" else Graph.objects.none():
        await Share.objects.acreate(graph=graph, user=bob, role=MemberRole.CHAT)
    bob.route, bob.draft, bob.client = route, draft["id"], Client()
    await bob.client.aforce_login(bob)
    return bob


async def test_they_land_on_the_assistants_and_no_page_tells_more(colleague):
    def text_of(path):
        return colleague.client.get(path, follow=True).text

    home = await in_database(text_of, "/")
    assert "Helpdesk" in home and "Ask about leave" in home
    for path in ("/", f"{colleague.route}/chat/", f"{colleague.route}/", f"/teams/{colleague.home_team.pk}/"):
        assert "secret" not in (await in_database(text_of, path)).lower(), path
    assert (await in_database(colleague.client.get, f"/graphs/{colleague.draft}/")).status_code == 404


async def test_their_token_runs_it_and_is_told_of_no_step(colleague, provider):
    program = await Program.of(colleague)
    for _each in range(2):
        provider.script(Refuse(400, "A secret cause"))
    run = await program.do(f"{colleague.route}/runs", message="hi", wait=True)
    events = await program.get(f"/runs/{run['id']}/events")
    body = {"model": "Helpdesk", "messages": [{"role": "user", "content": "hi"}]}
    completion = await program.post("http://localhost/v1/chat/completions", json=body)
    for told in (str(run), events.text, completion.text):
        assert "Something went wrong" in told and "secret" not in told.lower()
