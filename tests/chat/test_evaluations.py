"""Test runs: their checks, what they reuse, what they leave undone, and how two compare."""

import asyncio
import json
from uuid import uuid4

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from chat.evaluations import cases, comparing, job, starting
from chat.evaluations.spec import Check, Spec
from chat.models import Case, Conversation, Evaluation
from graphs.engine.phrases import Failure
from graphs.infra.database import in_database
from graphs.models import AllowedNetwork, Publication, Team
from graphs.publishing import launches
from tests.support.graphs import CHAT, node
from tests.support.provider import Pause, Refuse, tool_call
from tests.support.sockets import eventually
from tests.support.suites import case

FIVE = "start.output>a.input a.output>b.input b.output>c.input c.output>d.input d.output>e.input e.output>out.input"
FIVE += "".join(f" model.llm>{key}.llm" for key in "abcde")


CHECKS = [
    ("contains", "TOOL  said", "tools"),
    ("not_contains", "43", "42"),
    ("equals", " tool said: 42\n", "Tool said: 42"),
    ("regex", r"\d{2}$", r"^\d"),
    ("expression", "answer.endswith('42') and value == answer", "answer|length < 3"),
    ("step_ran", "exit", "spare"),
    ("tool_called", "calculator", "clock"),
]


async def test_each_kind_of_check_can_pass_and_can_fail(suite, provider):
    provider.script(tool_call("calculator", {"expression": "6*7"}))
    checks = [Check(kind, expected) for kind, *both in CHECKS for expected in both]
    wires = "start.output>agent.input model.llm>agent.llm sum.extension>agent.extensions agent.output>out.input"
    tests = await suite([Spec(["6*7"], checks=checks)], wires, sum=node("tool_calculator"), spare=node("template"))
    [result] = (await tests.run()).all
    assert [verdict["passed"] for verdict in result.verdicts] == [True, False] * len(CHECKS)
    assert result.passed is False


async def test_a_regex_without_end_fails_only_its_own_check(suite):
    [result] = (await (await suite([case("a" * 60 + "!", regex="(a+)+$", contains="a!")])).run()).all
    assert [(each["passed"], "ended with an error" in each["reason"]) for each in result.verdicts] == [
        (False, True),
        (True, False),
    ]


async def test_turns_share_a_conversation_and_variables_reach_the_prompt(suite, provider):
    nodes = {
        "start": node("entry", variables=[{"name": "shop"}]),
        "reply": node("llm_response", instructions="{{ vars.shop }}"),
    }
    tests = await suite([Spec(["one", "two"], {"shop": "Books"})], f"{CHAT} past.data>reply.history", **nodes)
    assert (await tests.run()).passed == 1
    assert [each["content"] for each in provider.requests[1]["messages"]] == ["Books", "one", "echo: one", "two"]


async def test_a_judge_gives_its_reason_and_one_that_fails_passes_nothing(suite, provider):
    tests = await suite([case("hi", judge="It greets")])
    provider.script("Hello")
    provider.script(json.dumps({"reason": "It says hello.", "passed": True}))
    judged = await tests.run()
    assert (judged.passed, judged.calls, judged.all[0].verdicts[0]["reason"]) == (1, 2, "It says hello.")
    provider.script("Hello")
    provider.script(Refuse(400))
    assert "could not be checked" in (await tests.run(is_fresh=True)).all[0].verdicts[0]["reason"]


async def test_changing_the_last_of_five_prompts_costs_one_call_a_case(suite, provider, monkeypatch):
    monkeypatch.setenv("PROVOD_PRICES", "* 1 1")
    tests = await suite([case("x"), case("y")], FIVE, **{key: node("llm_response") for key in "abcde"})
    first = await tests.run()
    await tests.change("e", system="Be brief.")
    second = await tests.run()
    assert (first.calls, second.calls, second.reused, len(provider.requests)) == (10, 2, 8, 12)
    assert (second.cost, second.spared, second.input_tokens) == (2 * 18_000, 8 * 18_000, 22)
    assert [result.answer for result in second.all] == [result.answer for result in first.all]
    assert (await in_database(comparing.first_parting, first.all[0], second.all[0], tests.user)).new.node == "e"
    fresh = await tests.run(is_fresh=True)
    assert fresh.calls == 10
    balances = [comparing.balance(await in_database(comparing.pairs_of, first, other)) for other in (second, fresh)]
    assert [(bool(each["time"]), each["cost"]) for each in balances] == [(False, "$0.00"), (True, "$0.00")]


async def test_repeats_show_how_steady_a_graph_is(suite, provider):
    for answer in ("yes", "no", "yes"):
        provider.script(answer)
    [tried] = (
        await in_database(comparing.tried_in, await (await suite([case("?", equals="yes")])).run(repeats=3))
    ).values()
    assert (tried.passed, tried.passes, tried.distinct_answers, tried.shown.answer) == (False, 2, 2, "no")


async def test_a_failed_call_is_not_reused(suite, provider):
    tests = await suite([case("hi")])
    provider.script(Refuse(400))
    assert [(await tests.run()).passed for _time in range(2)] == [0, 1]


async def test_a_step_acts_on_another_system_only_if_the_case_allows_it(suite):
    seen = []

    async def handle(request):
        seen.append(await request.text())
        return web.Response(text="sent")

    await AllowedNetwork.objects.acreate(network="127.0.0.1/32")
    async with RawTestServer(handle) as server:
        post = node("http_request", method="POST", url=str(server.make_url("/")), body="{{ input }}")
        specs = [Spec(["dry"]), Spec(["real"], allows_effects=True)]
        ended = await (await suite(specs, "start.output>it.input it.output>out.input", it=post)).run()
    assert (seen, ended.passed) == (["real"], 2)
    assert ended.all[0].answer.startswith("(Not done")


async def test_it_keeps_to_its_limit_starts_once_and_stops(suite, provider):
    provider.respond = lambda body: [Pause()]
    tests, key = await suite([case(str(number)) for number in range(6)]), uuid4()
    started = await tests.start(key, at_once=2)
    assert await tests.start(key) == started
    await eventually(lambda: len(provider.requests) == 2)
    await in_database(job.stop, started.pk)
    await eventually(lambda: all(seen.closed_early.is_set() for seen in provider.seen))
    while (ended := await tests.ended(started)).unpriced < 2:
        await asyncio.sleep(0.02)
    assert (ended.state, ended.ended, ended.calls, len(provider.requests)) == ("stopped", 0, 2, 2)
    await in_database(starting.delete, ended)
    assert not await Conversation.objects.aexists()


async def test_it_ends_with_the_budget(suite, monkeypatch):
    monkeypatch.setenv("PROVOD_PRICES", "* 1000 2000")
    await Team.objects.aupdate(budget="0.04")
    tests = await suite([case(str(number)) for number in range(5)])
    ended = await tests.run(at_once=1)
    assert (ended.state, ended.ended) == ("stopped", 2) and "budget" in ended.remark
    with pytest.raises(Failure, match="budget"):
        await tests.start()


async def test_the_draft_stands_against_the_live_version_and_a_roll_back_leaves_the_draft(suite, signed_in, ada):
    specs = [case("a", contains="new"), case("b", contains="old"), case("c", contains="neither"), case("d")]
    tests = await suite(specs, "start.output>t.input t.output>out.input", t=node("template", template="old"))
    page = f"/graphs/{tests.id}"
    await in_database(lambda: launches.publish(tests.graph, ada))
    await tests.change("t", template="new")
    for _click in range(2):
        await in_database(signed_in.post, f"{page}/tests/standing/")
    live, draft = [await tests.ended(each) async for each in Evaluation.objects.order_by("started_at")]
    pairs = await in_database(comparing.pairs_of, live, draft)
    assert [(pair.change, pair.spec.title) for pair in pairs] == [
        ("broken", "b"),
        ("mended", "a"),
        ("failing", "c"),
        ("differs", "d"),
    ]
    assert "Broken: 1" in (await in_database(signed_in.get, f"{page}/tests/standing/")).text

    await in_database(lambda: launches.publish(tests.graph, ada))
    first = await in_database(lambda: tests.graph.releases.earliest("pk"))
    await in_database(signed_in.post, f"{page}/publication/{first.pk}/")
    assert (await Publication.objects.aget()).version_id == live.version_id
    assert (await tests.run()).all[0].answer == "new"


def test_a_case_that_two_people_change_loses_neither_silently(signed_in, stored):
    [made] = cases.add(graph := stored(), [case("first")])
    url = f"/graphs/{graph.pk}/cases/{made.pk}/"
    assert signed_in.post(url, {"turn": "theirs", "digest": made.digest}).status_code == 302
    stale = signed_in.post(url, {"turn": "mine", "digest": made.digest})
    assert "changed this case meanwhile" in stale.text and "mine" in stale.text
    graph.cases.all().delete()
    signed_in.post(url, {"turn": "mine", "digest": made.digest})
    assert graph.cases.get().spec["turns"] == ["mine"]


@pytest.mark.parametrize(("kind", "expected"), [("regex", "(a"), ("expression", "answer =="), ("expression", "anser")])
def test_a_bad_check_is_refused_and_what_was_typed_stays(signed_in, stored, kind, expected):
    graph = stored()
    page = signed_in.post(f"/graphs/{graph.pk}/cases/new/", {"turn": "typed", "kind": kind, "expected": expected})
    assert (page.status_code, "typed" in page.text, graph.cases.count()) == (422, True, 0)


async def test_cases_are_paired_after_being_imported_again_or_edited(suite):
    tests = await suite([case("a", contains="a"), case("b", contains="b"), case("gone")])
    old = await tests.run()
    await Case.objects.exclude(digest=case("b", contains="b").digest).adelete()
    await Case.objects.aupdate(spec=case("b", contains="echo").written())
    await in_database(lambda: cases.add(tests.graph, [case("a", contains="a")]))
    pairs = await in_database(comparing.pairs_of, old, await tests.run())
    assert [(pair.change, pair.spec.title) for pair in pairs] == [("edited", "b"), ("unpaired", "gone"), ("same", "a")]


async def test_the_live_version_is_tested_again_for_another_judge_and_lends_its_replies(
    suite, provider, signed_in, ada
):
    provider.respond = lambda body: ['{"reason": "", "passed": true}'] if "response_format" in body else None
    tests = await suite([case("a", judge="Fine")])
    await in_database(lambda: launches.publish(tests.graph, ada))
    await tests.run()
    await tests.change("model", model="another")
    await in_database(signed_in.post, f"/graphs/{tests.id}/tests/standing/")
    _first, live, draft = [await tests.ended(each) async for each in Evaluation.objects.order_by("started_at")]
    assert live.judging_model == draft.judging_model
    assert (live.reused, draft.reused) == (1, 1)  # the first run's answer, and then the judgement of the same text
