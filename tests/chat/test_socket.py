import re
from uuid import uuid4

import pytest
from django.contrib.auth.models import User
from django.test import Client

from chat.models import Run
from chat.runs import allowances, submitting
from graphs.editing import edits
from graphs.engine import limits
from graphs.infra.database import in_database
from graphs.models import MemberRole, Membership, Publication, own_team
from graphs.publishing import launches
from graphs.teams import membership
from tests.support.graphs import CHAT, node
from tests.support.provider import DROP, Pause, Refuse, tool_call
from tests.support.sockets import Tab, cookie_of, eventually

pytestmark = pytest.mark.usefixtures("provider", "worker")


@pytest.fixture
def graph(stored):
    return stored(f"{CHAT} past.data>reply.history")


@pytest.fixture
def tab(graph, cookie):
    return lambda **options: Tab(graph.get_absolute_url(), cookie, **options)


async def test_another_sites_page_is_refused(tab):
    for origin in ("http://evil.example", "http://localhost:81", "null", ""):
        assert not await tab(origin=origin).admitted()


async def test_no_token_is_dropped(tab, provider):
    words = [f"w{number} " for number in range(3000)]
    provider.script(*words, end := Pause())
    async with tab() as one:
        await one.say("go")
        await one.hear("run", "w2999")
        assert one.tokens == "".join(words)
        end.set()
        await one.ended()


async def test_a_reload_after_five_tokens_of_twenty_gets_all_twenty_once(tab, provider):
    words = [f"w{number} " for number in range(20)]
    provider.script(*words[:5], rest := Pause(), *words[5:], end := Pause())
    async with tab() as before:
        await before.say("go")
        await before.hear("run", "w4")
    async with tab(conversation=before.conversation) as after:
        await after.hear("run", "w4")
        rest.set()
        await after.hear("run", "w19")
        assert after.tokens == "".join(words)
        end.set()
        await after.ended()


async def test_the_answer_is_there_after_the_tab_was_closed(tab, provider):
    provider.script("first", rest := Pause(), " last")
    async with tab() as closed:
        await closed.say("go")
        await closed.hear("run", "first")
    rest.set()
    async with tab(conversation=closed.conversation) as back:
        assert "first last" in await back.ended()


async def test_a_message_sent_twice_runs_once(tab, provider):
    async with tab() as one:
        run = await one.say("hello")
        await one.ended()
    async with tab(conversation=one.conversation) as again:
        await again.ended()
        await again.say("hello", id=run)
        assert "echo: hello" in await again.ended()
    assert len(provider.requests) == 1


async def test_stop_from_a_second_tab_keeps_the_part_and_closes_the_request(tab, provider):
    provider.script("so far", Pause())
    async with tab() as one, tab(conversation=one.conversation) as two:
        await two.hear("edited")
        run = await one.say("go")
        await two.hear("run", "so far")
        await two.send_json_to({"type": "stop", "run": run})
        await one.ended("stopped")
    await eventually(provider.seen[0].closed_early.is_set)
    async with tab(conversation=one.conversation) as reloaded:
        html = await reloaded.ended("stopped")
    assert "so far" in html and "data-cut" in html


async def test_two_streams_keep_their_order_after_a_reload(stored, cookie, provider):
    graph = await in_database(
        stored, f"{CHAT} start.output>b.input model.llm>b.llm b.output>out.input", b=node("llm_response", system="B")
    )
    slow = Pause()
    provider.respond = lambda body: ["second"] if len(body["messages"]) == 2 else [slow, "first"]
    async with Tab(graph.get_absolute_url(), cookie) as one:
        await one.say("go")
        await one.hear("run", "second")
        slow.set()
        live = await one.ended()
    async with Tab(graph.get_absolute_url(), cookie, conversation=one.conversation) as reloaded:
        assert await reloaded.ended() == live
    assert live.index("<p>first</p>") < live.index("<p>second</p>")


async def test_a_dropped_connection_names_the_node_and_leaves_no_trace_in_the_next_request(tab, provider):
    provider.script("half", DROP)
    async with tab() as one:
        failed = await one.say("one")
        html = await one.ended("failed")
        assert "“LLM response” failed" in html and "data-retry" in html
        await one.say("", retries=failed)
        assert "echo: one" in await one.ended()
        await one.say("two")
        await one.ended()
    assert [message["content"] for message in provider.requests[-1]["messages"]] == ["one", "echo: one", "two"]


async def test_the_chat_shows_that_it_is_retrying(tab, provider):
    provider.script(Refuse(429, headers={"Retry-After": "0.05"}))
    async with tab() as one:
        await one.say("hello")
        await one.hear("run", "Retrying in 0.05 s")
        assert "echo: hello" in await one.ended()


async def test_what_cannot_run_is_refused_with_its_cause(stored, cookie, tab, monkeypatch):
    broken = await in_database(stored, "start.output>reply.input reply.output>out.input")
    async with Tab(broken.get_absolute_url(), cookie) as one:
        await one.say("hello")
        await one.hear("refused", "needs a model")
    async with tab() as one:
        await one.say("x" * (limits.MESSAGE_CHARS + 1))
        await one.hear("refused", "longer than the limit")
        monkeypatch.setattr(allowances, "RUNS_PER_USER", 0)
        await one.say("hello")
        await one.hear("refused", "answers under way")
    assert not await in_database(Run.objects.exists)


async def test_any_text_stays_text(tab):
    async with tab() as one:
        await one.say('<b hx-get="/">{{ 7*7 }}\0\ud83d</b>')
        html = await one.ended()
    assert "<b hx-get" not in html and html.count("{{ 7*7 }}") >= 2


@pytest.mark.parametrize(
    "frame",
    [
        "",
        "[]",
        '{"type": "nothing"}',
        '{"type": "send", "id": 5}',
        '{"type": "\\ud800"}',
        '{"type": "stop", "run": "\\ud800"}',
    ],
)
async def test_a_malformed_message_closes_the_socket(tab, frame):
    async with tab() as one:
        await one.send_input({"type": "websocket.receive", "text": frame})
        assert await one.close_code() == 4400


async def test_a_bug_in_a_handler_is_logged_and_not_blamed_on_the_message(tab, monkeypatch, caplog):
    monkeypatch.setattr(submitting, "check_allowances", lambda grant, *others: grant.no_such_field)
    async with tab() as one:
        await one.say("hello")
        assert await one.close_code() == 4500
    assert "AttributeError" in caplog.text


async def test_a_run_speaks_its_senders_language_but_keeps_a_given_title(stored, cookie, provider):
    sections = {"plain": node("extra_section"), "named": node("extra_section", title="Thinking")}
    graph = await in_database(stored, f"{CHAT} reply.thinking>plain.input reply.thinking>named.input", **sections)
    provider.script({"reasoning": "hm"}, "Hi")
    async with Tab(graph.get_absolute_url(), f"{cookie}; django_language=ru") as one:
        await one.say("hello")
        assert re.findall("<summary>(.*?)</summary>", await one.ended()) == ["Рассуждения", "Thinking"]
        provider.script(Refuse(400))
        await one.say("again")
        assert "failed:" not in await one.ended("failed")


@pytest.fixture
def bob(ada):
    user = User.objects.create_user("bob")
    user.membership = Membership.objects.create(team=own_team(ada), user=user, role=MemberRole.EDITOR)
    user.cookie = cookie_of(user)
    return user


async def test_a_teammate_cannot_read_or_continue_a_draft_conversation(tab, graph, bob):
    async with tab() as adas:
        await adas.say("my secret")
        await adas.ended()
    async with Tab(graph.get_absolute_url(), bob.cookie, conversation=adas.conversation) as bobs:
        await bobs.hear("edited")
        await bobs.say("hello")
        assert await bobs.receive_output(15) == {"type": "websocket.close", "code": 4403}


@pytest.mark.parametrize("loss", ["removed", "demoted", "private", "deleted", "signed out", "disabled"])
async def test_losing_access_closes_the_socket(graph, ada, bob, loss):
    def lose():
        client = Client()
        client.force_login(ada)
        if loss == "removed":
            membership.remove(bob.membership)
        elif loss == "demoted":
            membership.set_role(bob.membership, MemberRole.VIEWER)
        elif loss == "signed out":
            Client(headers={"cookie": bob.cookie}).post("/accounts/logout/")
        elif loss == "disabled":
            User.objects.filter(pk=ada.pk).update(is_superuser=True)
            client.post(f"/administration/accounts/{bob.pk}/", {"turn_off": "is_active"})
        else:
            client.post(f"/graphs/{graph.pk}/{'delete' if loss == 'deleted' else 'sharing/team'}/")

    async with Tab(graph.get_absolute_url(), bob.cookie) as bobs:
        await bobs.hear("edited")
        await in_database(lose)
        assert await bobs.close_code() == 4403


@pytest.fixture
def public(stored, ada):
    wires = "start.output>agent.input model.llm>agent.llm calc.extension>agent.extensions agent.output>out.input"
    graph = stored(wires, agent=node("ai_agent", system="SECRET PROMPT"), calc=node("tool_calculator"))
    launches.publish(graph, ada)
    Publication.objects.update(link="open", per_minute=2, per_day=3)
    return "/chat/open/"


async def test_a_visitor_sees_answers_and_nothing_of_how_they_came_about(public, provider):
    provider.script(tool_call("calculator", {"expression": "6*7"}))
    async with Tab(public) as visitor:
        await visitor.say("hello")
        assert "tool said: 42" in await visitor.ended()
        provider.script(Refuse(400, "cannot follow SECRET PROMPT"))
        await visitor.say("again")
        await visitor.ended("failed")
    for hidden in ("SECRET", "calculator", "6*7", "/runs/", "states"):
        assert hidden not in str(visitor.heard)


async def test_a_public_link_has_a_rate_limit_and_a_daily_cap(public):
    async def outcome(address):
        visitor = Tab(public)
        visitor.scope["client"] = [address, 1]
        async with visitor:
            await visitor.say("hello", id=str(uuid4()))
            return (await visitor.receive_json_from(15)).get("error", "accepted")

    outcomes = [await outcome(address) for address in ("192.0.2.1", "192.0.2.1", "192.0.2.1", "192.0.2.2", "192.0.2.3")]
    assert [text.split(".")[-2] if "." in text else text for text in outcomes] == [
        "accepted",
        "accepted",
        " Wait a minute",
        "accepted",
        " Come back tomorrow",
    ]


async def test_a_visitor_neither_sees_nor_approves_a_tool_call(public, ada, provider):
    def guard_the_tool():
        graph = Publication.objects.get().graph
        edits.apply(graph, ada, {"op": "settings", "node": "calc", "settings": {"needs_approval": True}})
        launches.publish(graph, ada)

    await in_database(guard_the_tool)
    provider.script(tool_call("calculator", {"expression": "6*7"}))
    async with Tab(public) as visitor:
        await visitor.say("hello")
        await visitor.ended("failed")
    assert "calculator" not in str(visitor.heard) and len(provider.requests) == 1
