"""Webhooks, called as real senders call them."""

import hmac
import json
import time
from datetime import UTC, datetime

import pytest
from django.contrib.auth.models import User
from slack_sdk.signature import SignatureVerifier
from standardwebhooks import Webhook

from chat.models import Firing, Run, Trigger
from graphs.infra.database import in_database
from graphs.models import Graph, MemberRole
from tests.support.graphs import CHAT, node
from tests.support.programs import Program, signed
from tests.support.provider import Pause
from tests.support.running import plan

THROUGH = "start.output>a.input a.output>out.input"
SECRET = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"
JSON = {"Content-Type": "application/json"}
BODY = json.dumps({"id": "evt_1", "event_id": "Ev1", "name": "Жанна"}, ensure_ascii=False)


def by_stripe(body, at, secret=SECRET):
    signature = hmac.digest(secret.encode(), f"{at}.{body}".encode(), "sha256").hex()
    return {"Stripe-Signature": f"t={at},v1={'0' * 64},v1={signature},v0=1"}


def by_slack(body, at, secret=SECRET):
    signature = SignatureVerifier(secret).generate_signature(timestamp=str(at), body=body)
    return {"X-Slack-Request-Timestamp": str(at), "X-Slack-Signature": signature}


def by_standard(body, at, secret=SECRET, prefix="webhook"):
    signature = Webhook(secret).sign("msg_1", datetime.fromtimestamp(at, UTC), body)
    return {f"{prefix}-id": "msg_1", f"{prefix}-timestamp": str(at), f"{prefix}-signature": f"v1,old= {signature}"}


def by_svix(body, at, secret=SECRET):
    return by_standard(body, at, secret, "svix")


@pytest.fixture
def hook(program):
    async def make(expression="input", wires=THROUGH, nodes=None, **settings):
        route = await program.deploy(wires, **({"a": node("expression", expression=expression)} | (nodes or {})))
        return (await program.do(f"{route}/triggers", kind="webhook", **settings))["url"]

    return make


async def post(url, body=BODY, **headers):
    return await Program().post(url, content=body, headers=JSON | headers)


async def value(url, **sent):
    return (await Program().post(f"{url}?wait=1", **sent)).json()["value"]


@pytest.mark.parametrize(
    ("signature", "sign"),
    [("stripe", by_stripe), ("slack", by_slack), ("standard", by_standard), ("standard", by_svix)],
)
async def test_a_signed_time_must_be_near_and_a_repeat_runs_once(hook, signature, sign):
    url, now = await hook(signature=signature, secret=SECRET), int(time.time())
    wrong = [
        {},
        sign(BODY + " ", now),
        sign(BODY, now, SECRET[:-1] + "x"),
        sign(BODY, now - 310),
        sign(BODY, now + 310),
    ]
    assert [(await post(url, **headers)).status_code for headers in wrong] == [401] * 5
    assert "five minutes" in (await Trigger.objects.aget()).refusal
    right = [sign(BODY, now - 280), sign(BODY, now) | {"X-GitHub-Delivery": "another"}]
    assert [(await post(url, **headers)).status_code for headers in right] == [202, 202]
    assert await Run.objects.acount() == 1


async def test_a_token_is_taken_from_the_usual_headers_and_the_graph_reads_no_credential(hook):
    url = await hook("headers", signature="token", secret="open sesame")
    assert [(await post(url, **each)).status_code for each in ({}, {"Authorization": "Bearer open"})] == [401, 401]
    others = {"X-GitHub-Event": "push", "Cookie": "a=b", "X-Hub-Signature": "s", "Idempotency-Key": "k"}
    for carrier in ({"Authorization": "bearer open sesame"}, {"X-Gitlab-Token": "open sesame"}):
        read = await value(url, content="hi", headers=carrier | others)
        assert (read["x-github-event"], read["idempotency-key"]) == ("push", "k")
        assert not read.keys() & {"authorization", "x-gitlab-token", "cookie", "x-hub-signature"}


async def test_a_signed_kind_with_no_secret_yet_takes_nothing(hook):
    assert (await post(await hook(signature="stripe"), **by_stripe(BODY, int(time.time()), ""))).status_code == 401


async def test_githubs_default_form_is_its_json_and_its_ping_is_no_event(hook):
    url = await hook("[input.action, headers['x-github-event']]", secret="s")
    body = b"payload=%7B%22action%22%3A%22opened%22%7D"
    headers = signed("s", body) | {"Content-Type": "application/x-www-form-urlencoded"}
    assert (await Program().post(url, content=body, headers=headers | {"X-GitHub-Event": "ping"})).status_code == 200
    assert not await Run.objects.aexists()
    assert await value(url, content=body, headers=headers | {"X-GitHub-Event": "issues"}) == ["opened", "issues"]


async def test_slack_gets_its_challenge_back_if_it_has_signed_it(hook):
    url, body = await hook(signature="slack", secret=SECRET), '{"type": "url_verification", "challenge": "3eZ"}'
    assert (await post(url, body)).status_code == 401
    assert (await post(url, body, **by_slack(body, int(time.time())))).json() == {"challenge": "3eZ"}
    assert not await Run.objects.aexists()


async def test_a_condition_and_a_key_of_its_own_choose_what_runs(hook):
    url = await hook(only_if="input.action == 'opened'", repeat_key="input.n")
    sent = [("closed", 1), ("opened", 1), ("opened", 1), ("opened", 2)]
    replies = [await Program().post(url, json={"action": action, "n": n}) for action, n in sent]
    assert [reply.status_code for reply in replies] == [200, 202, 202, 202]
    assert (await Run.objects.acount(), await Firing.objects.filter(run=None).acount()) == (2, 1)


async def test_a_thread_keeps_its_history_and_its_order_when_its_maker_changes(hook, program, provider):
    url = await hook(wires=f"{CHAT} past.data>reply.history", user="input.who", thread="input.issue")
    provider.script(pause := Pause(), "one")
    sent = [{"who": 1, "issue": 0, "n": n} for n in range(3)]
    runs = [(await Program().post(url, json=body)).json()["id"] for body in sent[:2]]
    pause.set()
    await program.ended(runs[-1])
    bob = await in_database(User.objects.create_user, "bob")
    await (await Graph.objects.aget()).shares.acreate(user=bob, role=MemberRole.EDITOR)
    await Trigger.objects.aupdate(maker=bob)
    for body in (sent[2], {"who": 2, "issue": 0}, {"who": 1}):
        await value(url, json=body)
    assert [len(request["messages"]) for request in provider.requests] == [1, 3, 5, 1, 1]


async def test_no_sender_passes_for_the_account_that_made_the_webhook(hook):
    assert await value(await hook("user", user="input.who"), json={"who": "@me"}) == "@me"


@pytest.mark.parametrize(
    ("expression", "status", "kind", "body"),
    [
        ("{'text': input.name}", 200, "application/json", json.dumps({"text": "Жанна"})),
        ("input.name", 200, "text/plain", "Жанна"),
        ("input.name.x() + 1", 502, "application/json", "Reference"),
    ],
)
async def test_the_reply_can_be_the_runs_value(hook, expression, status, kind, body):
    reply = await post(await hook(expression, reply="answer"))
    assert reply.status_code == status and reply.headers["content-type"].startswith(kind) and body in reply.text


async def test_the_reply_can_be_a_file(hook):
    url = await hook(nodes={"a": node("write_file", name="rows.json")}, reply="answer")
    reply = await Program().post(url, json=[{"a": 1}])
    assert "rows.json" in reply.headers["content-disposition"] and reply.json() == [{"a": 1}]


async def test_files_are_attached_or_fill_their_variables(hook):
    start = node("entry", variables=[{"name": "scan", "type": "file"}])
    url = await hook("[vars.scan.text, files | map(attribute='text') | list, input]", nodes={"start": start})
    files = [("scan", ("a.txt", b"first")), ("other", ("b.txt", b"second"))]
    assert await value(url, files=files, data={"n": "1"}) == ["first", ["second"], {"n": "1"}]


async def test_the_whole_body_may_be_a_file(hook):
    headers = {"Content-Type": "text/plain", "Content-Disposition": 'attachment; filename="notes.txt"'}
    assert await value(await hook("[files[0].name, files[0].text]"), content="hi", headers=headers) == [
        "notes.txt",
        "hi",
    ]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"thread": "input."}, "syntax"),
        ({"user": "body.id"}, "“body”"),
        ({"only_if": "headers['X-GitHub-Event'] == 'push'"}, "x-github-event"),
        ({"signature": "standard", "secret": "not base 64!"}, "whsec_"),
    ],
)
async def test_a_wrong_setting_gets_a_sentence_on_saving(program, given, cause):
    reply = await program.post(f"{await program.deploy()}/triggers", json={"kind": "webhook"} | given)
    assert reply.status_code == 422 and cause in reply.json()["error"]["message"]


def test_a_graph_is_warned_of_a_header_with_capitals():
    [problem] = plan(THROUGH, a=node("expression", expression="headers['X-GitHub-Event']")).problems
    assert "x-github-event" in str(problem.message)
