import asyncio
import json

import pytest
from django.contrib.auth.models import User

from chat.models import Run, Trigger
from chat.triggers import deliveries, webhooks
from graphs.accounts.departure import remove_account
from graphs.infra.database import in_database
from graphs.models import Graph, MemberRole, Membership, Publication, Team
from graphs.teams.moving import move_graph
from tests.support.graphs import node
from tests.support.programs import Program, signed

THROUGH = "start.output>a.input a.output>out.input"
JSON = {"Content-Type": "application/json"}
ORDER = {"name": "Жанна", "tags": ["a", "b"]}


@pytest.fixture
def hook(program):
    async def make(start=None, expression="input", **settings):
        nodes = {"start": start or node("entry"), "a": node("expression", expression=expression)}
        route = await program.deploy(THROUGH, **nodes)
        return (await program.do(f"{route}/triggers", kind="webhook", **settings))["url"]

    return make


@pytest.mark.parametrize(
    ("sent", "message"),
    [
        ({"json": ORDER}, ORDER),
        ({"content": b"\xef\xbb\xbf" + json.dumps(ORDER).encode(), "headers": JSON}, ORDER),
        ({"content": json.dumps(ORDER), "headers": {"Content-Type": "application/x-www-form-urlencoded"}}, ORDER),
        ({"data": ORDER}, ORDER),
        ({"files": [("name", (None, "Жанна")), ("tags", (None, "a")), ("tags", (None, "b"))]}, ORDER),
        ({"content": "a=b and 007"}, "a=b and 007"),
        ({"content": "Жанна".encode("cp1251"), "headers": {"Content-Type": "text/plain; charset=cp1251"}}, "Жанна"),
    ],
    ids=["json", "with a mark", "as curl sends it", "form", "multipart", "text", "in its charset"],
)
async def test_the_body_becomes_the_message(hook, sent, message):
    assert (await Program().post(f"{await hook()}?wait=1", **sent)).json()["value"] == message


@pytest.mark.parametrize(
    ("sent", "status", "cause"),
    [
        ({"content": "{", "headers": JSON}, 422, "JSON"),
        ({"content": b"\xff\xfe\x00"}, 422, "utf-8"),
        ({"content": ""}, 422, "empty"),
        ({"content": "a", "headers": {"Content-Type": "multipart/form-data; boundary=b; charset=hex"}}, 400, "charset"),
        ({"content": "a", "headers": {"Content-Type": "text/plain; charset*=bogus''%41"}}, 400, "charset"),
        ({"files": [("scan", b"1")] * 11}, 422, "at most 10 files"),
        ({"content": "x" * (deliveries.BODY_BYTES + 1)}, 413, "limit"),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_a_bad_body_is_refused_and_stores_nothing(hook, sent, status, cause):
    response = await Program().post(await hook(), **sent)
    assert response.status_code == status and cause in response.json()["error"]["message"]
    assert not await Run.objects.aexists()


async def test_fields_fill_the_variables_of_their_names(hook):
    url = await hook(node("entry", variables=[{"name": "n", "type": "number", "required": True}]), "vars")
    assert (await Program().post(f"{url}?wait=1", data={"n": "2", "other": "x"})).json()["value"] == {"n": 2}
    assert "“n” must be filled in" in (await Program().post(url, json={})).json()["error"]["message"]


async def test_only_what_is_signed_as_github_signs_is_taken(hook):
    # The example in GitHub's manual.
    url, body = await hook(secret="It's a Secret to Everybody"), b"Hello, World!"
    theirs = {"X-Hub-Signature-256": "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"}
    statuses = [
        (await Program().post(url, content=body, headers=each)).status_code for each in ({}, signed("x", body), theirs)
    ]
    assert (statuses, await Run.objects.acount()) == ([401, 401, 202], 1)


async def test_a_repeated_delivery_is_one_run_which_its_maker_can_read(hook, program):
    url = await hook()
    sent = (Program().post(url, content="hi", headers={"X-GitHub-Delivery": "7"}) for _ in range(4))
    [run_id] = {reply.json()["id"] for reply in await asyncio.gather(*sent)}
    assert ((await program.ended(run_id))["answer"], await Run.objects.acount()) == ("hi", 1)


async def test_past_its_rate_a_webhook_says_when_to_come_back(hook, monkeypatch):
    monkeypatch.setattr(webhooks, "PER_MINUTE", 2)
    url = await hook()
    replies = [await Program().post(url, content=body) for body in ("a", "", "b", "c")]
    assert ([reply.status_code for reply in replies], replies[-1].headers["retry-after"]) == (
        [202, 422, 202, 429],
        "60",
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda: Membership.objects.aupdate(role=1), "can no longer edit"),
        (lambda: User.objects.aupdate(is_active=False), "can no longer edit"),
        (lambda: Trigger.objects.aupdate(maker=None), "can no longer edit"),
        (lambda: Trigger.objects.aupdate(paused=True), "paused"),
        (lambda: Publication.objects.all().adelete(), "not published"),
    ],
)
async def test_a_trigger_stops_with_its_makers_rights(hook, change, cause):
    url = await hook()
    await change()
    response = await Program().post(url, content="hi")
    assert response.status_code == 409 and cause in response.json()["error"]["message"]


async def test_a_caller_reads_neither_errors_nor_the_answer_to_another_body(hook):
    url, same = f"{await hook(expression='1 // input.n')}?wait=1", {"X-Delivery-Id": "1"}
    assert (await Program().post(url, json={"n": 0})).json()["error"] == "Something went wrong. Please try again."
    replies = [await Program().post(url, json={"n": n}, headers=same) for n in (1, 1, 2)]
    assert [reply.status_code for reply in replies] == [200, 200, 409]


async def test_a_trigger_does_not_share_its_makers_state(program):
    start = node("entry", state=[{"name": "note", "default": "none", "scope": "user"}])
    keep = node("set_state", values=[{"name": "note", "expression": "message"}])
    wires = "start.output>a.input a.output>keep.input keep.output>out.input"
    route = await program.deploy(wires, start=start, a=node("expression", expression="state.note"), keep=keep)
    url = (await program.do(f"{route}/triggers", kind="webhook"))["url"]
    await program.do(f"{route}/runs", message="private", user="@me", wait=True)
    assert (await Program().post(f"{url}?wait=1", content="outside")).json()["answer"] == "none"
    assert (await program.do(f"{route}/runs", message="again", user="@me", wait=True))["answer"] == "private"


async def test_a_triggered_run_is_the_teams(program, ada):
    route = await program.deploy("start.output>a.input a.approved>out.input", a=node("approval"))
    url = (await program.do(f"{route}/triggers", kind="webhook"))["url"]
    run = (await Program().post(f"{url}?wait=1", content="hi")).json()
    answers, answer = f"/runs/{run['id']}/answers", {"ask": run["asks"][0]["id"], "wait": True}
    assert (await (await Program.of(ada, "run")).post(answers, json=answer)).status_code == 403
    bob = await User.objects.acreate(username="bob")
    await Membership.objects.acreate(team=ada.home_team, user=bob, role=MemberRole.EDITOR)
    await in_database(remove_account, ada)
    assert (await (await Program.of(bob)).do(answers, **answer))["status"] == "ok"


async def test_a_webhooks_address_does_not_follow_its_graph_to_another_team(hook):
    url = await hook()
    await in_database(move_graph, await Graph.objects.aget(name="Test"), await Team.objects.acreate(name="Other"))
    assert (await Program().post(url, content="hi")).status_code == 404
    assert (await Trigger.objects.aget()).paused


async def test_who_may_only_chat_inherits_no_team(program, ada):
    bob = await User.objects.acreate(username="bob")
    team = (await Membership.objects.acreate(team=ada.home_team, user=bob, role=MemberRole.CHAT)).team
    await in_database(remove_account, ada)
    assert (await Membership.objects.aget(user=bob, team=team)).role == MemberRole.CHAT


async def test_the_last_refusal_is_kept_for_the_page(hook):
    await Program().post(await hook(secret=" pad "), content="hi", headers=signed("pad", b"hi"))
    assert "does not sign this body" in (await Trigger.objects.aget()).refusal


async def test_an_older_form_does_not_quietly_undo_a_colleagues_change(hook, signed_in):
    await hook()
    path = f"/triggers/{(await Trigger.objects.aget()).pk}/"
    seen = (await in_database(signed_in.get, path)).context["form"]["seen"].value()
    await in_database(signed_in.post, path, {"seen": seen, "only_if": "input.paid"})
    page = await in_database(signed_in.post, path, {"seen": seen, "name": "Orders"})
    assert "Only if: input.paid" in page.text and (await Trigger.objects.aget()).expressions
    await in_database(signed_in.post, path, {"seen": page.context["form"]["seen"].value(), "name": "Orders"})
    assert (await Trigger.objects.aget()).name == "Orders"


@pytest.mark.parametrize(
    ("sample", "cause"),
    [
        ({"body": '{"action": "opened"'}, "not valid JSON"),
        ({"body": "{}", "headers": "X-GitHub-Event: ping"}, "only tries"),
    ],
)
async def test_a_sample_that_no_sender_could_start_a_run_with_says_why(hook, signed_in, sample, cause):
    await hook()
    page = await asyncio.to_thread(signed_in.post, f"/triggers/{(await Trigger.objects.aget()).pk}/sample/", sample)
    assert cause in page.text and not await Run.objects.aexists()
