import asyncio
import json

import pytest
from django.contrib.auth.models import User

from chat.models import Run, Trigger
from chat.triggers import webhooks
from graphs.models import Membership, Publication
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
        ({"files": {"scan": b"1"}}, 422, "“scan”"),
        ({"content": "x" * (webhooks.BODY_BYTES + 1)}, 413, "limit"),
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
        (lambda: Membership.objects.aupdate(role=1), "maker"),
        (lambda: User.objects.aupdate(is_active=False), "maker"),
        (lambda: Trigger.objects.aupdate(maker=None), "maker"),
        (lambda: Trigger.objects.aupdate(paused=True), "paused"),
        (lambda: Publication.objects.all().adelete(), "not published"),
    ],
)
async def test_a_trigger_stops_with_its_makers_rights(hook, change, cause):
    url = await hook()
    await change()
    response = await Program().post(url, content="hi")
    assert response.status_code == 409 and cause in response.json()["error"]["message"]
