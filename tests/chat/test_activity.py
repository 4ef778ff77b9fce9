"""What a graph's editors see of its published version's runs, and what they do not."""

import asyncio
import csv
import io
import json
import re
from urllib.parse import parse_qsl
from uuid import uuid4

import pytest
from django.urls import reverse
from django.utils.html import escape

from chat.activity import listing
from chat.models import Run
from graphs.infra.database import in_database
from graphs.models import Graph, Publication
from graphs.teams import membership
from graphs.teams.moving import move_graph
from tests.support.graphs import CHAT, document, node
from tests.support.provider import Refuse
from tests.support.sockets import Tab


@pytest.fixture
async def route(program):
    deployed = await program.deploy()
    await Publication.objects.aupdate(link="open", per_minute=100)
    return deployed


@pytest.fixture
def get(signed_in):
    return lambda url, **query: in_database(signed_in.get, url, query)


@pytest.fixture
def listed(program, route):
    async def column(name="message", **filters):
        return [run[name] for run in (await program.get(f"{route}/runs", params=filters)).json()["runs"]]

    return column


async def visit(text, status="ok", says_kept=True, conversation=None, **rating):
    async with Tab("/chat/open/", conversation=conversation) as tab:
        run = await tab.say(text, says_kept=says_kept)
        while run not in await tab.ended(status):
            pass  # an earlier turn
        if rating:
            await tab.send_json_to({"type": "rate", "run": run, "receipt": str(uuid4()), **rating})
            await tab.hear("receipt")
    return run


async def exported(get, route, **query):
    response = await get(f"{route}/activity/export/", **query)
    content = b"".join([piece async for piece in response.streaming_content])
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


async def test_runs_are_listed_filtered_and_counted(program, provider, route, listed, get, cookie):
    await visit("Привет", good=False, comment="Too short")
    provider.script(Refuse(400))
    failed = await visit("broken", "failed")
    run = await program.do(f"{route}/runs", message="by a program", wait=True)
    await program.do(f"/runs/{run['id']}/feedback", good=True)
    async with Tab(f"{route}/", cookie) as editor:
        await editor.say("in the editor")
        await editor.ended()

    assert await listed() == ["by a program", "broken", "Привет"]
    assert await listed(outcome="failed") == await listed(search=f"Reference: {failed[:8]}") == ["broken"]
    assert await listed(outcome="down") == await listed(search="ПРИВ") == await listed(search="sh привет") == ["Привет"]
    assert await listed(outcome="up") == await listed(origin="api") == ["by a program"]
    assert await listed(version=2) == await listed(until="2020-01-01") == await listed(search=".*") == []
    page = (await get(f"{route}/activity/")).context
    runs, failures, speed, cost = (chart.figure for chart in page["charts"])
    assert (runs, failures, cost, page["ratings"]) == ("3", "1", "unknown", {"up": 1, "down": 1})
    assert speed.endswith("s")


async def test_a_page_stays_right_while_new_runs_come(program, route, monkeypatch):
    monkeypatch.setattr(listing, "PAGE", 2)
    for text in "abc":
        await visit(text)
    first = (await program.get(f"{route}/runs")).json()
    await visit("d")
    second = (await program.get(f"{route}/runs", params={"after": first["next"]})).json()
    assert ([run["message"] for run in first["runs"] + second["runs"]], second["next"]) == (["c", "b", "a"], None)


async def test_with_review_off_no_text_shows_anywhere(provider, route, listed, get, signed_in, program):
    await Graph.objects.aupdate(keeps_for_review=False)
    provider.script(Refuse(400, "cannot take secret"))
    run = await visit("secret", "failed", good=False, comment="secret")
    for keeps in (False, True):
        await Graph.objects.aupdate(keeps_for_review=keeps)
        assert await listed("failed_step") == ["LLM response"]
        assert await listed(search="secret") == []
        seen = [(await program.get(f"{route}/runs")).text, (await get(f"{route}/activity/")).text]
        assert "secret" not in str([*seen, await exported(get, route)])
        for page in ("review/", "", "step/"):
            assert (await get(f"/runs/{run}/{page}", at="reply")).status_code == 404
        assert (await in_database(signed_in.post, f"/runs/{run}/case/")).status_code == 404


async def test_only_what_was_sent_under_the_notice_is_kept(route, listed):
    conversation = str(uuid4())
    await visit("from a page that was opened before", says_kept=False, conversation=conversation)
    await visit("whose trace holds the first", conversation=conversation)
    await visit("kept")
    assert await listed() == ["kept", None, None]
    await Graph.objects.aupdate(keeps_for_review=False)
    assert await listed() == [None] * 3


async def test_a_move_to_another_team_closes_the_conversations(route, listed, ada):
    await visit("to the old team")
    await in_database(lambda: move_graph(Graph.objects.get(), membership.create_team("New", ada)))
    assert await listed() == [None]


async def test_a_reviewed_run_opens_on_the_version_that_ran(program, route, get):
    run = await visit("<b>Hi</b>")
    await in_database(lambda: Graph.objects.get().nodes.filter(key="reply").delete())
    assert "&lt;b&gt;Hi&lt;/b&gt;" in (await get(f"/runs/{run}/review/")).text
    assert "LLM response" in (await get(f"/runs/{run}/")).text
    assert (await program.get(f"{route}/runs")).json()["runs"][0]["conversation"] is None  # it is the visitor's key


@pytest.mark.parametrize("text", ["=1+1", " @SUM(A1)", "-2", "\t+cmd"])
async def test_a_spreadsheet_runs_nothing_from_the_export(route, get, text):
    await visit(text, good=False, comment='a;=1,"b"\nc')
    [row] = await exported(get, route)
    assert (row["message"], row["comment"], row["rating"]) == (f"'{text}", 'a;=1,"b"\nc', "down")


async def test_a_rating_is_replaced_taken_back_and_given_only_by_its_reader(program, route):
    run = (await program.do(f"{route}/runs", message="hi", wait=True))["id"]
    rated = await program.do(f"/runs/{run}/feedback", good=False, comment="No")
    assert rated["feedback"] == {"good": False, "comment": "No"}
    assert (await program.do(f"/runs/{run}/feedback", good=None))["feedback"] is None
    assert (await program.post(f"/runs/{run}/feedback", json={"good": "yes"})).status_code == 422
    assert (await program.post(f"/runs/{await visit('hi')}/feedback", json={"good": True})).status_code == 404
    async with Tab("/chat/open/") as tab:
        await tab.send_json_to({"type": "rate", "run": run, "receipt": str(uuid4()), "good": True})
        await tab.hear("receipt")
    assert not await Run.objects.exclude(good=None).aexists()


async def test_a_failure_of_the_compatible_api_has_a_reference(program, provider, route, listed):
    provider.script(Refuse(400))
    body = {"model": route.rpartition("/")[2], "messages": [{"role": "user", "content": "hi"}]}
    error = (await program.post("http://localhost/v1/chat/completions", json=body)).json()["error"]["message"]
    assert await listed(search=error.split()[-1]) == ["hi"]


async def test_what_editors_see_lets_them_into_no_visitors_conversation(route, get):
    conversation = str(uuid4())
    run = await visit("hi", conversation=conversation, good=False)
    assert conversation not in (await get(f"/runs/{run}/step/", at="start")).text
    async with Tab("/chat/open/") as stranger:
        await stranger.send_json_to({"type": "rate", "run": run, "receipt": str(uuid4()), "good": True})
        await stranger.hear("receipt")
    assert (await Run.objects.aget()).good is False


async def test_state_that_a_private_run_has_set_keeps_its_readers_private(program):
    start = node("entry", state=[{"name": "said", "default": "", "scope": "user"}])
    keep = node("set_state", values=[{"name": "said", "expression": "state.said ~ message"}])
    route = await program.deploy("start.output>keep.input keep.output>out.input", start=start, keep=keep)
    for keeps in (True, True, False, True):
        await Graph.objects.aupdate(keeps_for_review=keeps)
        await program.do(f"{route}/runs", message="a", user="@me", wait=True)
    assert [run["message"] for run in (await program.get(f"{route}/runs")).json()["runs"]] == [None, None, "a", "a"]


async def test_half_a_character_takes_no_page_down(program, provider, get, signed_in):
    route = await program.deploy(CHAT, start=node("entry", form=True), reply=node("llm_response", prompt="hi"))
    provider.script("cut \ud83d")
    body = json.dumps({"variables": {"a": "cut \ud83d"}, "wait": True})
    run = (await program.post(f"{route}/runs", content=body)).json()["id"]
    assert (await in_database(signed_in.post, f"/runs/{run}/case/", follow=True)).status_code == 200
    for page in (f"{route}/activity/", f"/runs/{run}/review/", f"{route}/tests/"):
        assert (await get(page)).status_code == 200


async def test_errors_are_searched_unless_the_conversation_is_private(provider, route, listed):
    for text, says_kept in (("kept", True), ("private", False)):
        provider.script(Refuse(400))
        await visit(text, "failed", says_kept=says_kept)
    await Run.objects.aupdate(remembered_answer="")
    error = (await listed("error"))[1]
    assert await listed(search=error.upper()[:200]) == ["kept"]


async def test_a_waiting_run_shows_its_question_and_where_to_answer(program, get):
    route = await program.deploy("start.output>a.input a.output>out.input", a=node("ask", question="Which city?"))
    run = await program.do(f"{route}/runs", message="Book a hotel", wait=True)
    for page in (f"{route}/activity/", reverse("review", args=[run["id"]])):
        text = (await get(page)).text
        assert "Which city?" in text and f"/inbox/?run={run['id']}" in text

    await Graph.objects.aupdate(keeps_for_review=False)
    assert "Which city?" not in (await get(f"{route}/activity/")).text


async def test_a_visitors_question_is_not_offered_to_the_editors(program, get):
    route = await program.deploy("start.output>a.input a.output>out.input", a=node("ask", question="Which city?"))
    await Publication.objects.aupdate(link="open")
    async with Tab("/chat/open/") as tab:
        await tab.say("Book a hotel", says_kept=True)
        async with asyncio.timeout(15):
            while not await Run.objects.filter(status=Run.WAITING).aexists():
                await asyncio.sleep(0.01)
    text = (await get(f"{route}/activity/")).text
    assert "Which city?" in text and "whoever started it" in text and "/inbox/?run=" not in text


async def test_a_runs_revision_is_compared_with_the_draft_once_that_differs(program, route, get):
    await visit("Hi")
    assert "/compare/" not in (await get(f"{route}/activity/")).text
    await program.put(route, json=document(reply=node("llm_response", instructions="Be brief")))
    link = re.search(r'href="([^"]*/compare/[^"]*)"', (await get(f"{route}/activity/")).text)[1]
    assert "Be brief" in (await get(link.partition("?")[0], **dict(parse_qsl(link.partition("?")[2])))).text


async def test_the_person_whom_a_program_names_is_shown_while_the_conversation_is_kept(program, route, get):
    await program.do(f"{route}/runs", message="Hi", user="customer-7", wait=True)
    assert [row["person"] for row in await exported(get, route)] == ["ada · customer-7"]
    await Graph.objects.aupdate(keeps_for_review=False)
    assert [row["person"] for row in await exported(get, route)] == [""]


async def test_a_runs_remarks_are_shown_with_its_conversation(program, get):
    loop = node("for_each", items="[1, 0]", on_error="skip")
    wires = "start.output>each.input each.item>divide.input divide.output>each.next each.output>out.input"
    route = await program.deploy(wires, each=loop, divide=node("expression", expression="1 / input"))
    run = await program.do(f"{route}/runs", message="Hi", wait=True)
    assert escape(run["remarks"][0]) in (await get(reverse("review", args=[run["id"]]))).text
