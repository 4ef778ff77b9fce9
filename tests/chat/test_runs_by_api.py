"""Runs through /api/."""

import asyncio
from contextlib import aclosing
from uuid import UUID, uuid4

import pytest

from chat.api.rest import events as event_stream
from chat.journal import writer
from chat.models import JournalPage, Run
from chat.runs import claiming, executor, following
from graphs.infra.database import in_transaction
from graphs.models import ApiToken, Membership
from tests.support.graphs import CHAT, node
from tests.support.programs import Program, events_in
from tests.support.provider import Pause, Refuse
from tests.support.running import text
from tests.support.sockets import eventually

THROUGH = "start.output>a.input a.output>out.input"
CHECKED = "start.output>a.input a.approved>out.input a.rejected>no.event a.comment>no.input no.output>out.input"


async def test_a_run_answers_and_its_conversation_goes_on(program, provider):
    route = await program.deploy(f"{CHAT} past.data>reply.history")
    first = await program.do(f"{route}/runs", message="one", wait=True)
    assert (first["status"], first["answer"], first["value"], first["error"]) == ("ok", "echo: one", "echo: one", None)
    assert [first["usage"][name] for name in ("input_tokens", "output_tokens", "cost")] == [11, 7, None]
    second = await program.do(f"{route}/runs", message="two", conversation=first["conversation"])
    assert (await program.ended(second["id"]))["answer"] == "echo: two"
    assert [each["content"] for each in provider.requests[1]["messages"]] == ["one", "echo: one", "two"]


async def test_a_form_gives_its_value(program):
    start = node("entry", form=True, variables=[{"name": "n", "type": "number"}])
    route = await program.deploy(THROUGH, start=start, a=node("expression", expression="{'twice': vars.n * 2}"))
    assert (await program.do(f"{route}/runs", variables={"n": 4}, wait=True))["value"] == {"twice": 8}


@pytest.mark.parametrize(
    ("body", "status", "named"),
    [
        ({}, 422, "message"),
        ({"message": 5}, 422, "“message”"),
        ({"mesage": "hi"}, 422, "“mesage”"),
        ({"message": "hi", "variables": {"n": "many"}}, 422, "“n”"),
        ({"message": "hi", "conversation": "first"}, 422, "“conversation”"),
        ({"message": "hi", "conversation": str(uuid4())}, 404, "“conversation”"),
        ({"message": "x" * 200_001}, 422, "limit"),
        ([], 422, "object"),
    ],
    ids=lambda value: str(value)[:30],
)
async def test_bad_input_is_named_and_stores_nothing(program, body, status, named):
    route = await program.deploy(CHAT, start=node("entry", variables=[{"name": "n", "type": "number"}]))
    response = await program.post(f"{route}/runs", json=body)
    assert response.status_code == status and named in response.json()["error"]["message"]
    assert not await Run.objects.aexists()


async def test_a_repeat_with_the_same_key_is_the_same_run(program, provider):
    route = await program.deploy()

    def send(message):
        return program.post(f"{route}/runs", json={"message": message, "wait": True}, headers={"Idempotency-Key": "k"})

    replies = await asyncio.gather(*(send("hi") for _ in range(4)))
    assert len({reply.json()["id"] for reply in replies}) == len(provider.requests) == 1
    assert "Idempotency-Key" in (await send("other")).json()["error"]["message"]


@pytest.mark.parametrize(
    ("given", "answer"),
    [({}, "Draft"), ({"edited": "Better"}, "Better"), ({"approved": False, "text": "Too long"}, "No: Too long")],
)
async def test_a_program_answers_an_approval_once(program, given, answer):
    route = await program.deploy(CHECKED, a=node("approval"), no=text("No: {{ input }}"))
    waiting = await program.do(f"{route}/runs", message="Draft", wait=True)
    [ask] = waiting["asks"]
    assert (waiting["status"], ask["question"]) == ("waiting", "Draft")
    answers = f"/runs/{waiting['id']}/answers"
    ended = await program.do(answers, ask=ask["id"], wait=True, **given)
    assert (ended["answer"], ended["asks"]) == (answer, [])
    assert (await program.post(answers, json={"ask": ask["id"]})).status_code == 409


async def test_an_answer_that_does_not_fit_leaves_the_question_open(program):
    route = await program.deploy(THROUGH, a=node("ask", fields=[{"name": "age", "type": "number"}]))
    waiting = await program.do(f"{route}/runs", message="Age?", wait=True)
    answers, ask = f"/runs/{waiting['id']}/answers", waiting["asks"][0]["id"]
    for wrong, named in (
        ({"text": "old"}, "“age”"),
        ({"fields": {"years": 4}}, "years"),
        ({"approved": False}, "Stop"),
    ):
        assert named in (await program.post(answers, json={"ask": ask} | wrong)).json()["error"]["message"]
    assert (await program.do(answers, ask=ask, fields={"age": 41}, wait=True))["value"] == {"age": 41}


async def test_a_waiting_run_is_stopped(program):
    route = await program.deploy(THROUGH, a=node("ask"))
    waiting = await program.do(f"{route}/runs", message="Well?", wait=True)
    busy = await program.post(f"{route}/runs", json={"message": "And?", "conversation": waiting["conversation"]})
    assert (busy.status_code, (await program.do(f"/runs/{waiting['id']}/stop"))["status"]) == (409, "stopped")


async def test_events_resume_after_any_one_although_the_run_has_since_dropped_its_tokens(program):
    route = await program.deploy(f"{CHAT} reply.output>a.input", a=node("approval"))
    run = await program.do(f"{route}/runs", message="one two", wait=True)

    async def after(event=None):
        response = await program.get(
            f"/runs/{run['id']}/events", headers={"Last-Event-ID": event["id"]} if event else {}
        )
        return events_in(response.text) if response.status_code == 200 else response.status_code

    so_far = await after()
    assert [each["text"] for each in so_far if each["event"] == "token"] == ["echo:", " one", " two"]
    for place, event in enumerate(so_far, 1):
        assert await after(event) == so_far[place:]

    await program.do(f"/runs/{run['id']}/answers", ask=run["asks"][0]["id"], wait=True)
    whole = await after()
    assert all(each in whole for each in so_far if each["event"] == "part")  # under the same ids
    for place, event in enumerate(so_far, 1):
        kept = [each for each in so_far[:place] if each["event"] not in ("token", "kept", "run_waiting")]
        assert [each["event"] for each in kept + await after(event)] == [each["event"] for each in whole]
    assert await after(whole[-1]) == 204


@pytest.mark.parametrize("gone", [None, ApiToken, Membership])
@pytest.mark.parametrize("how", ["/events", "?wait=true"])
async def test_following_a_run_ends_with_the_right_to_read_it(program, provider, monkeypatch, gone, how):
    monkeypatch.setattr(event_stream, "RECHECK_SECONDS", 0)
    provider.script("early", rest := Pause(), " late")
    run = await program.do(f"{await program.deploy()}/runs", message="hi")
    reading = asyncio.create_task(program.get(f"/runs/{run['id']}{how}"))
    await eventually(lambda: following.followers)
    if gone:
        await gone.objects.all().adelete()
    rest.set()
    assert (" late" in (await reading).text) is (gone is None)


async def test_a_run_whose_journal_was_cleared_out_still_tells_its_end(program):
    run = await program.do(f"{await program.deploy()}/runs", message="hi", wait=True)
    await JournalPage.objects.all().adelete()
    [ending] = events_in((await program.get(f"/runs/{run['id']}/events")).text)
    assert (ending["event"], ending["answer"]) == ("run_finished", "echo: hi")


async def test_a_client_that_saw_what_a_crash_has_lost_starts_again(program, provider, monkeypatch):
    monkeypatch.setattr(writer, "FLUSH_SECONDS", 600)
    provider.script("lost", Pause())
    provider.script("new")
    run_id = UUID((await program.do(f"{await program.deploy()}/runs", message="hi"))["id"])
    async with aclosing(event_stream.stream(run_id, "", None, False, "")) as lines:
        while "lost" not in (seen := await anext(lines)):
            pass
    executor.current.abandon(run_id)
    await eventually(lambda: not executor.current.attempts)
    await in_transaction(claiming.release_all)
    await following.settled(run_id)
    rest = await program.get(f"/runs/{run_id}/events", headers={"Last-Event-ID": events_in(seen)[-1]["id"]})
    assert (events_in(rest.text)[0]["event"], events_in(rest.text)[-1]["answer"]) == ("restart", "new")


async def test_a_token_that_only_runs_is_shown_no_prompt(program, ada):
    route = await program.deploy(CHAT, reply=node("llm_response", instructions="A trade secret"))
    runner = await Program.of(ada, "run")
    events = f"/runs/{(await runner.do(f'{route}/runs', message='hi', wait=True))['id']}/events"
    assert ["trade secret" in (await each.get(events)).text for each in (runner, program)] == [False, True]


async def test_a_failed_run_tells_its_cause(program, provider):
    provider.script(Refuse(400, "no such model"))
    run = await program.do(f"{await program.deploy()}/runs", message="hi", wait=True)
    assert run["status"] == "failed" and "no such model" in run["error"]


async def test_the_schema_is_served_without_a_token():
    assert "/api/runs/{run_id}" in (await Program().get("/openapi.json")).json()["paths"]
