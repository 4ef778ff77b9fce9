"""A turn whose tool results are many times the model's context."""

import json
import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphs.asking.results import Result, Results
from graphs.asking.set_aside import Rounds, SetAside
from graphs.providers import context_sizes, retries
from graphs.providers.connection import Connection
from tests.nodes.test_agents import WITH_TOOL, offered
from tests.nodes.test_lineage import replayed
from tests.providers.test_hosted import each_provider, world_of
from tests.support.graphs import CHAT, node
from tests.support.provider import Pause, Refuse, finish, sse, tool_call
from tests.support.researcher import QUESTION, Researcher, page, page_tool, tokens_in
from tests.support.running import Talk, run

REMEMBERING = f"{WITH_TOOL} mind.memory>agent.memory"
PAGES = node("tool_code", **page_tool())
PATIENT = node("ai_agent", max_steps=200, instructions="Be exact.")
SMALL = node("llm", context_size=8000)


@pytest.fixture(autouse=True)
def _usage_is_the_models_own(provider):
    provider.usage, provider.models = None, []


def research(wires=WITH_TOOL, **nodes):
    return Talk(wires, **{"tool": PAGES, "agent": PATIENT, "mind": node("buffer_memory")} | nodes)


def results_in(body):
    return [message["content"] for message in body["messages"] if message["role"] == "tool"]


async def test_a_hundred_calls_fit_and_cost_at_most_fifteen_times_ten(provider):
    provider.models = [{"id": "scripted", "max_model_len": 32_000}]
    provider.respond = few = Researcher(10, 32_000)
    await research().say(QUESTION)
    provider.seen.clear()
    provider.respond = many = Researcher(100, 32_000)
    turn = await research().say(QUESTION)
    assert (turn.answer, many.refused, turn.of("note", in_chat=True)) == ("Read 100, and knows 100.", 0, [])
    assert many.input_tokens <= few.input_tokens * 15
    for number, body in enumerate(provider.requests[1:], 1):
        assert [each["content"] for each in body["messages"][:2]] == ["Be exact.", QUESTION]
        assert body["messages"][-1]["content"] == page(number)
    grows = [
        later["messages"][: len(body["messages"])] == body["messages"] for body, later in pairwise(provider.requests)
    ]
    traced = [event.get("set_aside") for event in turn.of("model_call")[1:]]
    assert (grows.count(False) <= 20, [not each for each in traced]) == (True, grows)
    assert next(filter(None, traced))[:2] == ["page(1)", "page(2)"]


@pytest.mark.parametrize("tells_its_size", [True, False])
async def test_a_size_that_is_not_listed_is_learnt_from_a_refusal(provider, tells_its_size):
    provider.respond = model = Researcher(30, 8_000, tells_its_size)
    assert (await research().say(QUESTION)).answer == "Read 30, and knows 30."
    assert 1 <= model.refused <= (1 if tells_its_size else 3)
    if tells_its_size:
        await research().say(QUESTION)
        assert model.refused == 1


async def test_the_size_of_a_hosted_model_is_known_from_the_price_list(provider):
    assert await context_sizes.of(Connection("it", "openai", provider.url), "gpt-4o-mini") == 128_000


async def test_a_reply_that_the_context_cuts_is_asked_for_again_with_more_room(provider):
    provider.models = [{"id": "scripted", "meta": {"n_ctx": 8_000}}]
    provider.script(tool_call("page", {"n": 1}))
    provider.script(tool_call("page", {"n": 2}))
    provider.script("The", finish("length"), sse({"usage": {"prompt_tokens": 7_990, "completion_tokens": 10}}))
    provider.script("Whole")
    turn = await research().say(QUESTION)
    assert (turn.parts, turn.of("note", in_chat=True)) == ([("answer", "Whole")], [])
    assert tokens_in(provider.requests[3]) < tokens_in(provider.requests[2])


async def test_a_result_that_was_set_aside_is_read_again_and_all_can_be_searched(provider):
    model = Researcher(6, 8_000)

    def respond(body):
        last = body["messages"][-1]["content"]
        if "Page 6." in last:
            return (tool_call("read_result", {"id": re.search(r"(\w+) page\(2\)", results_in(body)[0])[1]}, "again"),)
        if last == page(2):
            return (tool_call("read_result", {"find": "IS  Walnut3"}, "search"),)
        return None if "at offset" in last else model(body)

    provider.respond = respond
    turn = await research(model=SMALL).say(QUESTION)
    assert re.fullmatch(r"tool said: \w{8} page\(3\) at offset \d+: ….*is walnut3\..*…", turn.answer)
    assert (offered(provider.requests[0]), offered(provider.requests[-1])) == (["page"], ["page", "read_result"])


async def test_one_result_that_is_too_large_is_paged_and_no_character_is_lost(provider):
    pages = []

    def respond(body):
        if body["messages"][-1]["role"] == "user":
            return (tool_call("book", {}),)
        assert tokens_in(body) < 8_000
        text, *ending = re.split(
            r"\n\[Result (\w+) has \d+ characters. It goes on at offset (\d+).\]$", results_in(body)[-1]
        )
        pages.append(text)
        return (tool_call("read_result", {"id": ending[0], "offset": int(ending[1])}) if ending else "The end",)

    provider.respond = respond
    book = node("tool_code", name="book", code="' '.join(f'слово{n}' for n in range(15000))")
    assert (await research(tool=book, model=SMALL).say()).answer == "The end"
    assert (len(pages) > 5, "".join(pages)) == (True, " ".join(f"слово{n}" for n in range(15000)))


async def test_a_skills_instructions_are_never_set_aside(provider):
    model, rules = Researcher(12, 8_000), "Quote every source. " * 100
    provider.respond = lambda body: model(body) if results_in(body) else (tool_call("style", {}, "skill"),)
    skill = node("skill", name="style", instructions=rules)
    turn = await research(f"{WITH_TOOL} skill.extension>agent.extensions", skill=skill, model=SMALL).say(QUESTION)
    assert (turn.answer, results_in(provider.requests[-1])[0]) == ("Read 12, and knows 12.", rules)


@each_provider
async def test_each_provider_takes_its_signed_reasoning_back_with_results_set_aside(provider, case):
    hosted, names = case.stand_in(provider), [f"t{number}" for number in range(5)]
    tools = {name: node("tool_code", name=name, code=f"'{name} ' * 3000") for name in names}
    wires = " ".join(
        [
            "start.output>agent.input model.llm>agent.llm agent.output>out.input",
            *(f"{name}.extension>agent.extensions" for name in names),
        ]
    )
    model = node("llm", context_size=8000, reasoning="high")
    turn = await run(wires, world=world_of(case, provider), model=model, agent=node("ai_agent", max_steps=6), **tools)
    assert (turn.status, hosted.refused, "were set aside" in str(provider.requests[-1])) == ("ok", [], True)


@pytest.mark.parametrize("ending", ["failed", "stopped"])
async def test_a_turn_that_did_not_end_leaves_its_question_and_findings_for_the_next(provider, ending):
    model, talk = Researcher(20, 8_000), research(REMEMBERING)
    trouble = (Refuse(400),) if ending == "failed" else (Pause(),)
    provider.respond = lambda body: trouble if "Page 12." in body["messages"][-1]["content"] else model(body)
    turn = talk.say(QUESTION)
    if ending == "stopped":
        await turn.until("tool_returned", result=page(12))
        turn.run.stop()
    assert (await turn).status == ending
    provider.respond = model
    later = await talk.say("Go on")
    assert (later.answer, later.of("note", in_chat=True)) == ("Read 20, and knows 20.", [])
    assert (len(later.of("tool_called")), provider.requests[-1]["messages"][1]["content"]) == (8, QUESTION)


async def test_a_fallback_with_a_smaller_context_takes_the_work_over(provider, monkeypatch):
    monkeypatch.setattr(retries, "PAUSES", ())
    large, small = Researcher(30, 100_000), Researcher(30, 8_000)

    def respond(body):
        if body["model"] == "small":
            return small(body)
        return (Refuse(503),) if "Page 15." in body["messages"][-1]["content"] else large(body)

    provider.respond = respond
    turn = await research(f"{WITH_TOOL} spare.llm>model.fallback", spare=node("llm", model="small")).say(QUESTION)
    assert (turn.answer, len(turn.of("tool_called"))) == ("Read 30, and knows 30.", 30)


async def test_a_run_that_resumes_at_any_point_sends_what_it_would_have_sent(provider):
    provider.respond, talk = Researcher(8, 8_000), research(REMEMBERING, model=SMALL)
    whole, events = await replayed(talk, [])
    expected = list(provider.requests)
    for count, place in enumerate(
        (place for place, event in enumerate(events) if event["event"] == "tool_returned"), 1
    ):
        provider.seen.clear()
        outcome, _added = await replayed(talk, json.loads(json.dumps(events[: place + 1])))
        assert (outcome.finished["answer"], outcome.memory) == (whole.finished["answer"], whole.memory)
        assert provider.requests == expected[count:]


async def test_a_run_that_resumes_keeps_the_results_that_the_model_has_seen(provider):
    provider.script(tool_call("datetime", {}))
    talk = research(tool=node("tool_datetime"))
    _outcome, events = await replayed(talk, [])
    place, returned = next((place, each) for place, each in enumerate(events) if each["event"] == "tool_returned")
    outcome, _added = await replayed(talk, [*events[:place], returned | {"result": "Yesterday"}])
    assert outcome.finished["answer"] == "tool said: Yesterday"


async def test_a_question_that_fits_no_context_fails_after_few_requests(provider):
    provider.respond = Researcher(1, 1_000)
    turn = await research().say("word " * 2_000)
    assert ("longer than the model can read" in turn.error, len(provider.requests)) == (True, 1)


async def test_a_stated_size_holds_for_a_history_too(provider):
    talk = Talk(f"{CHAT} past.data>reply.history", model=node("llm", context_size=1000))
    provider.respond = lambda body: ("Noted",)
    for number in range(6):
        turn = await talk.say(f"{number} " + "word " * 150)
    assert [tokens_in(body) < 1000 for body in provider.requests] == [True] * 6
    assert "oldest turns were left out" in turn.of("note", in_chat=True)[0]["text"]


@pytest.mark.parametrize(
    ("text", "question", "excerpt"),
    [
        ("42", "Why?", "42"),
        (
            "Цены\n" + "Тут ничего нет. " * 50 + "Доставка стоит 300 рублей.",
            "Сколько за доставку?",
            "… Доставка стоит 300",
        ),
        ("Parts\n" + "| PN-1 | 5 |\n" * 90 + "| PN-4231 | 7146 |", "Price of PN-4231?", "| PN-4231 | 7146 |"),
    ],
)
def test_a_note_has_what_the_question_asks_about(text, question, excerpt):
    assert excerpt in Result(text, []).excerpt(question, 120)


@given(
    st.lists(st.lists(st.integers(0, 30_000), min_size=1, max_size=4), min_size=1, max_size=25),
    st.integers(6_000, 60_000),
)
def test_any_turn_fits_its_room_with_each_call_beside_its_result(rounds, room):
    turn, state, results = [{"role": "user", "content": QUESTION}], SetAside(), Results()
    for number, sizes in enumerate(rounds):
        ids = [f"{number}-{place}" for place in range(len(sizes))]
        calls = [{"id": each, "function": {"name": "t", "arguments": "{}"}} for each in ids]
        turn.append({"role": "assistant", "content": "", "tool_calls": calls})
        turn += [
            {"role": "tool", "tool_call_id": each, "content": "я " * size}
            for each, size in zip(ids, sizes, strict=True)
        ]
        if (fitting := Rounds([turn], results)).size(state) > room:
            state = fitting.fitted(state, room)
        [shown] = fitting.shown(state)
        called = [call["id"] for message in shown for call in message.get("tool_calls", ())]
        assert called == [message["tool_call_id"] for message in shown if message["role"] == "tool"]
        assert (fitting.size(state) <= room, shown[0], called[-len(ids) :]) == (True, turn[0], ids)


async def test_a_result_that_came_beside_a_skill_is_paged_and_set_aside_like_any_other(provider):
    model, rules = Researcher(6, 8_000), "Quote every source. " * 100
    opening = (tool_call("style", {}, "skill"), tool_call("page", {"n": 1}, "call_1", 1))
    provider.respond = lambda body: model(body) if results_in(body) else opening
    nodes = {"skill": node("skill", name="style", instructions=rules), "tool": node("tool_code", **page_tool(60_000))}
    turn = await research(f"{WITH_TOOL} skill.extension>agent.extensions", model=SMALL, **nodes).say(QUESTION)
    assert (turn.answer[:6], model.refused, results_in(provider.requests[-1])[0]) == ("Read 6", 0, rules)


async def test_long_arguments_of_earlier_turns_give_way_too(provider):
    saving = (tool_call("save", {"text": "word " * 1800}),)
    provider.respond = lambda body: ("Saved",) if body["messages"][-1]["role"] == "tool" else saving
    talk = research(REMEMBERING, tool=node("tool_code", name="save", code="1"), model=SMALL)
    turns = [await talk.say(f"Turn {number}") for number in range(6)]
    assert (turns[-1].of("note", in_chat=True), provider.requests[-1]["messages"][1]["content"]) == ([], "Turn 0")


@pytest.mark.parametrize(("max_tokens", "requests"), [(10, 3), (None, 4)])
async def test_a_reply_that_is_cut_is_paid_for_at_most_twice(provider, max_tokens, requests):
    provider.models = [{"id": "scripted", "meta": {"n_ctx": 8_000}}]
    provider.script(tool_call("page", {"n": 1}))
    provider.script(tool_call("page", {"n": 2}))
    for _each in range(5):
        provider.script("The", finish("length"), sse({"usage": {"prompt_tokens": 7_990, "completion_tokens": 10}}))
    turn = await research(model=node("llm", max_tokens=max_tokens)).say(QUESTION)
    assert (turn.answer, len(provider.requests), len(turn.of("note", in_chat=True))) == ("The", requests, 1)


async def test_summing_a_long_turn_up_takes_few_calls_and_keeps_its_findings(provider):
    model = Researcher(30, 10**6)
    provider.respond = lambda body: model(body) if "tools" in body else ("A summary",)
    talk = research(f"{REMEMBERING} model.llm>mind.llm", mind=node("summary_memory", turns=1))
    await talk.say(QUESTION)
    provider.respond = lambda body: ("Fine",)
    await talk.say("Thanks")
    provider.seen.clear()
    await talk.say("Bye")
    summing = [body for body in provider.requests if "tools" not in body]
    assert (len(summing), len(set(re.findall(r"walnut\d+", str(summing))))) == (3, 30)


async def test_a_run_that_resumes_does_not_go_on_with_a_sub_agent_that_had_failed(provider):
    provider.script(tool_call("assistant", {"task": "Read"}))
    provider.script(Refuse(400))
    talk = research(f"{WITH_TOOL} model.llm>tool.llm", tool=node("sub_agent"))
    whole, events = await replayed(talk, [])
    last = next(place for place, event in enumerate(events) if event["event"] == "tool_returned")
    as_in_0_2_0 = [event for event in events[: last + 1] if event.get("key") != "agent#2.1"]
    for journal in (events[: last + 1], as_in_0_2_0):
        provider.seen.clear()
        outcome, _added = await replayed(talk, journal)
        assert (outcome.finished["answer"], len(provider.requests)) == (whole.finished["answer"], 1)
