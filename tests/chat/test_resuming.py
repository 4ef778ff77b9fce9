"""Runs that are interrupted, or wait for a person, go on from their journals."""

import shlex
import sys
from contextlib import aclosing
from datetime import timedelta
from pathlib import Path
from uuid import UUID

import pytest
from django.db.models import F
from django.utils import timezone

from chat import runs
from chat.journal import store, writer
from chat.models import Decision, JournalPage, MemoryRecord, Run
from chat.runs import claiming, execution, executor, questions
from graphs.infra.database import in_database, in_transaction
from graphs.models import AllowedNetwork
from provod import housekeeping
from tests.support.graphs import CHAT, node
from tests.support.provider import Pause, tool_call
from tests.support.remote import answers_in
from tests.support.sockets import Tab, eventually

pytestmark = pytest.mark.usefixtures("provider", "worker")

MCP_SERVER = Path(__file__).with_name("slow_mcp_server.py")
TWO = "start.output>reply.input model.llm>reply.llm reply.output>b.input model.llm>b.llm b.output>out.input"
AGENT = "start.output>agent.input model.llm>agent.llm agent.output>out.input tool.extension>agent.extensions"
ASK = "start.output>ask.input ask.approved>yes.input yes.output>out.input ask.rejected>no.input no.output>out.input"
ASK_NODES = {
    "ask": node("approval", question="Send {{ input }}?"),
    "yes": node("template", template="sent"),
    "no": node("template", template="kept"),
}


@pytest.fixture
def tab(stored, cookie):
    async def open_tab(wires, **nodes):
        return Tab((await in_database(stored, wires, **nodes)).get_absolute_url(), cookie)

    return open_tab


def idle():
    return not executor.current.attempts


async def crash_and_restart(run):
    attempt = execution.executions[UUID(run)]
    await attempt.flush()
    attempt.abandon()
    await eventually(idle)
    await in_transaction(claiming.release_all)


async def at_rest(run):
    await eventually(idle)
    assert (await in_database(Run.objects.get, pk=run)).status == Run.WAITING


async def decide(tab, run, ask, approved=True):
    await tab.send_json_to({"type": "decide", "run": run, "ask": ask, "approved": approved})


async def test_ended_steps_are_not_run_again_and_the_cut_part_is_replaced(tab, provider):
    provider.script("first")
    provider.script("half an", Pause())
    provider.script("a whole answer")
    async with await tab(f"{TWO} reply.output>out.input", b=node("llm_response")) as one:
        run = await one.say("go")
        await one.hear("run", "half an")
        await crash_and_restart(run)
        assert answers_in(await one.ended()) == ["first", "a whole answer"]
    assert [request["messages"][-1]["content"] for request in provider.requests] == ["go", "first", "first"]


async def test_an_agent_goes_on_after_its_last_call_and_remembers_the_turn_once(tab, provider):
    provider.script({"reasoning_content": "hm"}, tool_call("calculator", {"expression": "6*7"}))
    provider.script("It is", Pause())
    wires = f"{AGENT} notes.memory>agent.memory agent.thinking>side.input"
    async with await tab(
        wires, tool=node("tool_calculator"), notes=node("buffer_memory"), side=node("extra_section")
    ) as one:
        run = await one.say("go")
        await one.hear("run", "It is")
        await crash_and_restart(run)
        html = await one.ended()
    assert (answers_in(html), html.count("data-tool="), html.count("<p>hm</p>"), len(provider.requests)) == (
        ["tool said: 42"],
        1,
        1,
        3,
    )
    assert len((await in_database(MemoryRecord.objects.get)).record["messages"]) == 4


async def test_what_timing_decided_stays_decided(tab, provider):
    provider.script("so", Pause())
    wires = "start.output>slow.input slow.output>join.input start.output>fast.input fast.output>join.input "
    wires += "join.output>reply.input slow.output>reply.system model.llm>reply.llm reply.output>out.input"
    nodes = {"slow": node("delay", seconds=0.2), "fast": node("merge"), "join": node("merge", mode="first")}
    async with await tab(wires, **nodes) as one:
        run = await one.say("go")
        await one.hear("run", "'slow': 'done'")
        await eventually(lambda: provider.requests)
        await crash_and_restart(run)
        await one.ended()
    assert provider.requests[0] == provider.requests[1]


@pytest.mark.parametrize(("method", "status", "requests"), [("POST", "failed", 1), ("GET", "ok", 2)])
async def test_a_request_with_effects_is_never_repeated_silently(tab, provider, method, status, requests):
    await in_database(AllowedNetwork.objects.create, network="127.0.0.1/32")
    provider.script(Pause())
    call = node(
        "http_request",
        method=method,
        url=f"{provider.url}/chat/completions",
        body='{"stream": true, "messages": [{"role": "user", "content": ""}]}',
    )
    async with await tab("start.output>call.input call.output>out.input call.error>out.input", call=call) as one:
        run = await one.say("go")
        await eventually(lambda: provider.seen)
        await crash_and_restart(run)
        html = await one.ended(status)
    assert len(provider.seen) == requests
    assert ("was not repeated" in html and "data-retry" in html) == (method == "POST")


async def test_an_mcp_call_in_flight_is_never_repeated(tab, provider, tmp_path, ada):
    await in_database(
        ada.home_team.local_servers.create, name="local", command=shlex.join([sys.executable, "-P", str(MCP_SERVER)])
    )
    provider.script(tool_call("linger", {"log": str(log := tmp_path / "calls")}))
    async with await tab(AGENT, tool=node("tool_mcp", server="local")) as one:
        run = await one.say("go")
        await eventually(log.exists)
        await crash_and_restart(run)
        html = await one.ended("failed")
    assert "was not repeated" in html and "data-retry" in html
    assert (log.read_text(), len(provider.requests)) == ("called\n", 1)


async def test_a_run_that_gets_no_further_is_given_up(tab, provider):
    provider.respond = lambda body: [Pause()]
    async with await tab(CHAT) as one:
        run = await one.say("go")
        for attempt in range(claiming.MOST_STALLS + 1):
            await eventually(lambda attempt=attempt: len(provider.seen) > attempt)
            await crash_and_restart(run)
        assert "given up" in await one.ended("failed")


async def test_an_attempt_that_was_taken_over_can_write_nothing(tab, provider):
    provider.script("old", Pause())
    async with await tab(CHAT) as one:
        run = await one.say("go")
        await one.hear("run", "old")
        old = execution.executions[UUID(run)].run
        await in_database(Run.objects.update, attempt=F("attempt") + 1)
        await eventually(provider.seen[0].closed_early.is_set)
    assert not await in_transaction(store.append, old, store.Page(99, [{"event": "note"}]))


@pytest.mark.parametrize(("approved", "answer"), [(True, "sent"), (False, "kept")])
async def test_an_approval_waits_holding_nothing_and_the_first_decision_stands(tab, approved, answer):
    async with await tab(ASK, **ASK_NODES) as one:
        run = await one.say("the letter")
        await one.hear("run", "Send the letter?")
        await at_rest(run)
        await one.say("another")
        await one.hear("refused", "under way")
        await decide(one, run, "ask#1", approved)
        await decide(one, run, "ask#1", not approved)
        assert answers_in(await one.ended()) == [answer]


async def test_approvals_work_in_loops_and_beside_a_branch_that_is_still_streaming(tab, provider):
    provider.script("side", rest := Pause(), " branch")
    wires = f"{CHAT} items.data>each.input each.item>ask.input ask.approved>each.next each.output>out.input"
    nodes = {
        "items": node("constant", value=["a", "b", "c"]),
        "each": node("for_each", concurrency=2),
        "ask": node("approval"),
    }
    async with await tab(wires, **nodes) as one:
        run = await one.say("go")
        await one.hear("run", "each[1]/ask#1")
        await decide(one, run, "each[1]/ask#1", False)
        await one.hear("run", "each[2]/ask#1")
        rest.set()
        await at_rest(run)
        await decide(one, run, "each[2]/ask#1")
        await one.hear("run", "Approved.")
        await at_rest(run)
        await decide(one, run, "each[0]/ask#1")
        assert answers_in(await one.ended()) == ["side branch", "ac"]
    assert len(provider.requests) == 1


async def test_a_loop_rewrites_until_a_person_approves(tab, provider):
    wires = (
        "start.output>loop.input loop.value>reply.input model.llm>reply.llm reply.output>ask.input "
        "ask.approved>out.input ask.approved>end.input ask.rejected>again.input "
        "end.output>loop.next again.output>loop.next"
    )
    nodes = {
        "loop": node("while_loop", condition="value != 'done'"),
        "ask": node("approval"),
        "end": node("template", template="done"),
        "again": node("template", template="Improve this: {{ input }}"),
    }
    provider.script("first")
    provider.script("second")
    async with await tab(wires, **nodes) as one:
        run = await one.say("write")
        for ask, approved in (("loop[0]/ask#1", False), ("loop[1]/ask#1", True)):
            await one.hear("run", ask)
            await at_rest(run)
            await decide(one, run, ask, approved)
        assert answers_in(await one.ended()) == ["second"]
    assert [request["messages"][-1]["content"] for request in provider.requests] == ["write", "Improve this: first"]


@pytest.mark.parametrize(
    ("approved", "answer"), [(True, "tool said: 42"), (False, "tool said: Error: The user declined")]
)
async def test_a_tool_can_need_approval_before_each_call(tab, provider, approved, answer):
    provider.script(tool_call("calculator", {"expression": "6*7"}))
    async with await tab(AGENT, tool=node("tool_calculator", needs_approval=True)) as one:
        run = await one.say("go")
        await one.hear("run", "May the agent call <b>calculator</b>")
        await at_rest(run)
        await decide(one, run, "agent#2.1", approved)
        assert answers_in(await one.ended())[0].startswith(answer)
    assert len(provider.requests) == 2


async def test_an_approval_is_for_the_call_that_was_shown_even_after_a_crash(tab, provider, monkeypatch):
    monkeypatch.setattr(writer, "FLUSH_SECONDS", 600)
    provider.respond = lambda body: (
        [tool_call("calculator", {"expression": f"{len(provider.requests)}*100"})]
        if body.get("tools") and body["messages"][-1]["role"] == "user"
        else None
    )
    # The delay keeps the run from waiting, which would store its journal.
    wires = f"{AGENT} start.output>wait.input wait.output>side.input"
    nodes = {"wait": node("delay", seconds=60), "side": node("extra_section")}
    async with await tab(wires, tool=node("tool_calculator", needs_approval=True), **nodes) as one:
        run = await one.say("go")
        await one.hear("run", "1*100")
        executor.current.abandon(UUID(run))
        await eventually(idle)
        await in_database(questions.answer_question, await Run.objects.aget(), "agent#2.1", True, {})
        await in_transaction(claiming.release_all)
        await eventually(lambda: provider.requests[-1]["messages"][-1]["role"] == "tool")
    assert provider.requests[-1]["messages"][-1]["content"] == "100"


@pytest.mark.parametrize(
    "ask", ["ask#2", "\0\ud800", "".join(map(chr, range(0x4E00, 0x5600)))], ids=["next", "odd", "long"]
)
async def test_an_answer_to_no_question_is_not_stored_and_wakes_nothing(tab, ask):
    async with await tab(ASK, **ASK_NODES) as one:
        run = await one.say("go")
        await one.hear("run", "Send go?")
        await at_rest(run)
        with pytest.raises(questions.NotOpen):
            await in_database(questions.answer_question, await Run.objects.aget(), ask, True, {})
    assert idle() and not await in_database(Decision.objects.exists)


async def test_a_watcher_follows_a_run_that_another_process_has_just_woken(tab):
    async with await tab(ASK, **ASK_NODES) as one:
        run = await one.say("go")
        await one.hear("run", "Send go?")
        await at_rest(run)
    await in_database(Run.objects.update, status=Run.RUNNING, lease_until=None)
    [claimed], _are_more_due = await in_transaction(claiming.claim_some)
    await claiming.load(claimed)
    async with aclosing(runs.follow(UUID(run), lambda: 0)) as batches:
        assert (await anext(batches)).events[-1]["event"] == "run_resumed"
        assert await anext(batches) == ([], False)


async def test_each_page_keeps_its_own_language_when_a_run_goes_on(stored, cookie):
    url = (await in_database(stored, ASK, **ASK_NODES)).get_absolute_url()
    async with (
        Tab(url, f"{cookie}; django_language=ru") as russian,
        Tab(url, cookie, conversation=russian.conversation) as english,
    ):
        await english.hear("edited")
        run = await russian.say("go")
        await english.hear("run", "Approve")
        await at_rest(run)
        await decide(english, run, "ask#1")
        assert "Повторить" in await russian.ended() and "Retry" in await english.ended()


async def test_a_waiting_run_can_be_stopped(tab):
    async with await tab(ASK, **ASK_NODES) as one:
        run = await one.say("go")
        await one.hear("run", "Send go?")
        await at_rest(run)
        await one.send_json_to({"type": "stop", "run": run})
        assert "Never answered." in await one.ended("stopped")


async def test_old_traces_are_let_go_and_their_answers_stay(tab, settings):
    async with await tab(CHAT) as one:
        await one.say("go")
        await one.ended()
        await in_database(Run.objects.update, started_at=timezone.now() - timedelta(days=8))
        for settings.TRACE_DAYS, kept in ((0, True), (9, True), (7, False)):
            await housekeeping.clear_out()
            assert await in_database(JournalPage.objects.exists) == kept
        await one.send_json_to({"type": "open", "conversation": one.conversation})
        assert answers_in(await one.ended()) == ["echo: go"]
