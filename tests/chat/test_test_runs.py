"""Whom a test run's answers reach, and what it says when a provider is down."""

import json
from importlib import import_module
from uuid import uuid4

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.urls import reverse

from chat.evaluations import comparing
from chat.models import Case, Evaluation
from graphs.editing import edits
from graphs.editing.library import create_graph
from graphs.engine.run import Run
from graphs.infra.database import in_database
from graphs.models import Connection, Graph, MemberRole, own_team
from graphs.providers import retries
from graphs.publishing import launches
from graphs.teams import membership
from graphs.teams.moving import move_graph
from tests.support import graphs
from tests.support.graphs import CHAT, node
from tests.support.provider import DROP, Pause, Refuse
from tests.support.sockets import Tab, eventually
from tests.support.suites import case

PASSES = json.dumps({"reason": "Fine.", "passed": True})
SECRET = "card of Zinaida"


@pytest.fixture(autouse=True)
def _one_quick_retry(monkeypatch):
    monkeypatch.setattr(retries, "PAUSES", (0,))


@pytest.fixture
def page(signed_in):
    async def get(path):
        response = await in_database(signed_in.get, path, follow=True)
        content = b"".join([piece async for piece in response]) if response.streaming else response.content
        return content.decode()

    return get


def is_the_judge(body):
    return "response_format" in body


async def test_the_judge_is_the_model_of_a_subgraph_if_the_graph_has_none(suite, provider, ada):
    team = await in_database(own_team, ada)
    await Connection.objects.acreate(
        team=team, name="Local", provider="compatible", base_url=f"{provider.origin}/local/v1", trusted=True
    )
    inner = graphs.graph(CHAT, model=node("llm", connection="Local", model="private"))
    called = await in_database(create_graph, team, ada, inner)
    provider.respond = lambda body: [PASSES] if is_the_judge(body) else None
    wires = "start.output>sub.input sub.output>out.input"
    tests = await suite([case("hi", judge="Fine")], wires, sub=node("subgraph", graph=called.name))
    assert (await tests.run()).passed == 1
    assert [(seen.path, seen.body["model"]) for seen in provider.seen] == [
        ("/local/v1/chat/completions", "private")
    ] * 2


async def test_a_graph_with_no_model_is_judged_only_by_a_connection_that_somebody_chose(suite, provider):
    tests = await suite([case("hi", judge="Fine")], "start.output>out.input")
    for judge in ({}, {"model": "named"}):
        ended = await tests.run(judge=judge)
        assert (provider.seen, ended.unchecked) == ([], 1)
    assert "no model that could judge" in ended.all[0].verdicts[0]["reason"]
    provider.script(PASSES)
    assert (await tests.run(judge={"connection": "default"})).passed == 1


@pytest.mark.parametrize(
    ("answer", "judgement", "change"),
    [
        ([Refuse(503)], None, "unchecked"),
        ([Refuse(401)], None, "unchecked"),
        (["h", DROP], None, "unchecked"),
        (None, [Refuse(503)], "unchecked"),
        (None, ["no JSON"], "unchecked"),
        ([Refuse(400)], None, "broken"),
        (["bye"], [Refuse(503)], "broken"),
    ],
)
async def test_an_outage_is_counted_apart_from_a_broken_case(suite, provider, answer, judgement, change):
    tests = await suite([case("hi", contains="hi", judge="Fine")])
    provider.respond = lambda body: [PASSES] if is_the_judge(body) else None
    old = await tests.run()
    provider.respond = lambda body: judgement if is_the_judge(body) else answer
    new = await tests.run(is_fresh=True)
    assert (old.passed, new.passed, new.unchecked) == (1, 0, int(change == "unchecked"))
    assert [pair.change for pair in await in_database(comparing.pairs_of, old, new)] == [change]
    [back] = await in_database(comparing.pairs_of, new, old)
    assert back.change == ("mended" if change == "broken" else change)


async def test_an_outage_counts_if_the_graph_catches_it_and_not_if_a_retry_got_past_it(suite, provider, monkeypatch):
    wires = f"{CHAT} reply.error>sorry.input sorry.output>out.input"
    tests = await suite([case("hi", contains="bye")], wires, sorry=node("template", template="Sorry"))
    provider.script(Refuse(503))
    assert (await tests.run()).unchecked == 0
    provider.respond = lambda body: [Refuse(503)]
    caught = await tests.run(is_fresh=True)
    assert (caught.unchecked, caught.all[0].answer) == (1, "Sorry")
    monkeypatch.setenv("PROVOD_MODEL", "")  # so it is the list of models that cannot be had
    monkeypatch.setenv("OPENAI_BASE_URL", f"{provider.origin}/down/v1")
    assert (await tests.run(is_fresh=True)).unchecked == 1


async def test_a_judge_is_asked_again_until_it_has_given_a_judgement(suite, provider):
    tests = await suite([case("hi", judge="Fine")])
    provider.respond = lambda body: ["No idea"] if is_the_judge(body) else None
    assert (await tests.run()).unchecked == 1
    provider.respond = lambda body: [PASSES] if is_the_judge(body) else None
    assert (await tests.run()).passed == 1
    asked = len(provider.requests)
    assert ((await tests.run()).passed, len(provider.requests)) == (1, asked)


async def test_a_case_that_passes_shows_the_remarks_of_each_turn(suite, provider, page):
    tests = await suite([case("one", "two")])
    provider.script("")
    provider.script("")
    ended = await tests.run()
    assert (ended.passed, ended.all[0].answer) == (1, "echo: two")
    assert ended.all[0].remarks == ["The answer is empty.", "The model wrote nothing."]
    assert "The answer is empty." in await page(reverse("evaluation", args=[ended.pk]))


async def test_the_pages_say_what_could_not_be_checked(suite, provider, ada, page):
    tests = await suite([case("hi")])
    await in_database(lambda: launches.publish(tests.graph, ada))
    old = await tests.run()
    await tests.change("reply", system="Be brief.")
    provider.respond = lambda body: [Refuse(503)]
    new = await tests.run()
    root = f"/graphs/{tests.id}/tests"
    for path in ("/", "/standing/", f"/compare/?old={old.pk}&new={new.pk}"):
        text = await page(root + path)
        assert "Could not be checked: 1" in text and "Broken" not in text and 'data-state="failed"' not in text


async def test_a_comparison_shows_no_step_of_a_called_graph_that_the_reader_cannot_open(suite, provider, ada):
    team, bob = await in_database(own_team, ada), await User.objects.acreate(username="bob")
    await team.memberships.acreate(user=bob, role=MemberRole.EDITOR)
    called = await in_database(create_graph, team, ada, graphs.graph(CHAT, reply=node("llm_response", system=SECRET)))
    wires = "start.output>sub.input sub.output>out.input"
    tests = await suite([case("hi")], wires, sub=node("subgraph", graph=called.name))
    await Graph.objects.filter(pk=called.pk).aupdate(shared=False)
    old = await tests.run()
    provider.script("Another answer")
    results = old.all[0], (await tests.run(is_fresh=True)).all[0]
    partings = [await in_database(comparing.first_parting, *results, reader) for reader in (ada, bob)]
    assert [parting.new.at for parting in partings] == ["sub/reply", "sub"]


async def test_traces_part_inside_a_called_graph_though_the_clock_cannot_tell_the_steps_apart(
    suite, provider, ada, monkeypatch
):
    monkeypatch.setattr(Run, "clock", lambda run: 1.0)
    called = await in_database(create_graph, await in_database(own_team, ada), ada, graphs.graph(CHAT))
    tests = await suite(
        [case("hi")], "start.output>sub.input sub.output>out.input", sub=node("subgraph", graph=called.name)
    )
    old = await tests.run()
    provider.script("Another answer")
    new = await tests.run(is_fresh=True)
    assert (await in_database(comparing.first_parting, old.all[0], new.all[0], ada)).new.at == "sub/reply"


async def test_traces_part_at_the_step_that_chose_another_branch_though_one_run_was_slower(
    suite, provider, ada, monkeypatch
):
    wires = (
        "start.output>reply.input model.llm>reply.llm reply.output>sort.input sort.true>yes.input yes.output>out.input"
    )
    nodes = {"sort": node("condition", expression="input != 'bye'"), "yes": node("template", template="Yes")}
    tests = await suite([case("hi")], wires, **nodes)
    old = await tests.run()
    clock = Run.clock
    monkeypatch.setattr(Run, "clock", lambda run: clock(run) + 60_000)
    provider.script("bye")
    new = await tests.run(is_fresh=True)
    assert old.all[0].answer == "Yes"
    for results in ((old.all[0], new.all[0]), (new.all[0], old.all[0])):
        assert (await in_database(comparing.first_parting, *results, ada)).new.at == "reply"


async def test_traces_part_at_a_step_that_was_removed_or_added_and_not_at_the_next(suite, provider, ada):
    wires = "start.output>pre.input pre.output>reply.input model.llm>reply.llm reply.output>out.input"
    tests = await suite([case("hi")], wires, pre=node("template", template="Be kind: {{ input }}"))
    old = (await tests.run()).all[0]
    graph = await Graph.objects.aget(pk=tests.id)
    await in_database(edits.apply, graph, ada, {"op": "delete", "nodes": ["pre"]})
    await in_database(edits.apply, graph, ada, {"op": "connect", "from": "start.output", "to": "reply.input"})
    new = (await tests.run(is_fresh=True)).all[0]
    assert (await in_database(comparing.first_parting, old, new, ada)).old.at == "pre"
    assert (await in_database(comparing.first_parting, new, old, ada)).new.at == "pre"


async def test_what_people_wrote_stays_with_the_team_and_comes_back(suite, provider, ada, cookie, signed_in, page):
    tests = await suite([case("typed")])
    root, home = f"/graphs/{tests.id}", await in_database(own_team, ada)
    async with Tab(f"{root}/", cookie) as editor:
        run = await editor.say(SECRET)
        await editor.ended()
    await in_database(signed_in.post, reverse("case_from_run", args=[run]))
    made = await Case.objects.aget(source=run)
    provider.respond = lambda body: [PASSES] if is_the_judge(body) else None
    before = await tests.run()
    result = before.all[1]
    paths = [
        f"{root}/tests/",
        reverse("cases_export", args=[tests.id]),
        reverse("case", args=[tests.id, made.pk]),
        reverse("evaluation", args=[before.pk]),
        f"{root}/tests/compare/?old={before.pk}&new={before.pk}",
        reverse("difference", args=[tests.id, result.pk, result.pk]),
    ]

    async def showing():
        return [path for path in paths if "Zinaida" in await page(path)]

    assert await showing() == paths
    await in_database(lambda: move_graph(tests.graph, membership.create_team("New", ada)))
    assert await showing() == []
    assert "stay with the team" in await page(f"{root}/tests/")
    after = await tests.run()
    assert ([each.spec["turns"] for each in after.all], after.reused) == ([["typed"]], 0)
    await in_database(signed_in.post, reverse("case_delete", args=[tests.id, made.pk]))
    await in_database(signed_in.post, reverse("cases_delete", args=[tests.id]))
    await in_database(lambda: move_graph(tests.graph, home))
    assert await showing() == paths


async def test_a_test_run_stops_when_its_graph_moves(suite, provider, ada):
    provider.script(pause := Pause(), "one")
    tests = await suite([case("one"), case(SECRET)])
    started = await tests.start(at_once=1)
    await eventually(lambda: provider.requests)
    await in_database(lambda: move_graph(tests.graph, membership.create_team("New", ada)))
    pause.set()
    assert ((await tests.ended(started)).state, len(provider.requests)) == ("stopped", 1)


async def test_earlier_cases_and_test_runs_are_given_the_team_that_paid_for_them(suite, ada):
    tests = await suite([case("typed"), case("said"), case("said long ago")])
    home, ran = await in_database(own_team, ada), await tests.run()
    await Case.objects.filter(digest=case("said").digest).aupdate(source=ran.all[0].run)
    await Case.objects.filter(digest=case("said long ago").digest).aupdate(source=uuid4())
    new = await in_database(membership.create_team, "New", ada)
    await in_database(lambda: move_graph(tests.graph, new))
    await Evaluation.objects.aupdate(team=None)
    await in_database(import_module("chat.migrations.0018_teams_of_earlier_tests").find_teams, apps, None)
    assert [each.team_id async for each in Case.objects.all()] == [None, home.pk, new.pk]
    assert (await Evaluation.objects.aget()).team_id == home.pk
