"""Another model takes over when one fails."""

import pytest

from graphs.asking import fallback
from graphs.providers import retries
from graphs.providers.connection import Connection
from graphs.providers.metering import Recorder, meter
from tests.nodes.test_agents import CALCULATOR, SUM, WITH_TOOL
from tests.nodes.test_lineage import replayed
from tests.providers.test_hosted import each_provider, world_of
from tests.support.graphs import CHAT, node
from tests.support.provider import DROP, Beat, Provider, Refuse, tool_call
from tests.support.running import Talk, World, plan, run

SPARE = " spare.llm>model.fallback"
MODELS = {"model": node("llm", model="first"), "spare": node("llm", model="second")}
DOWN = (Refuse(503, "It is down"),)
TOOK_OVER = "The model “first” failed, so “second” took over."


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(retries, "PAUSES", (0.001,))


def failing(*names, script=DOWN):
    return lambda body: script if body["model"] in names else None


def asked(provider):
    return [body["model"] for body in provider.requests]


def remarks(turn):
    return [note["text"] for note in turn.of("note", in_chat=True)]


def test_its_wire_is_a_models_and_cannot_go_round():
    assert plan(CHAT + SPARE, **MODELS).wires["spare.llm->model.fallback"].type == "link_llm"
    assert [each.code for each in plan(f"{CHAT}{SPARE} model.llm>spare.fallback", **MODELS).errors] == ["cycle"]


async def test_it_is_not_asked_while_the_first_model_answers(provider):
    turn = await run(CHAT + SPARE, **MODELS)
    assert (turn.answer, asked(provider), turn.of("note")) == ("echo: hi", ["first"], [])


async def test_it_answers_and_the_chat_and_the_costs_say_so(provider):
    provider.respond = failing("first")
    meter.set(costs := Recorder())
    turn = await run(CHAT + SPARE, **MODELS)
    assert (turn.answer, remarks(turn), "It is down" in turn.of("note")[0]["cause"]) == ("echo: hi", [TOOK_OVER], True)
    assert [(each.model, each.ending) for each in costs.requests] == [*[("first", "refused")] * 2, ("second", "ok")]


async def test_it_takes_over_in_mid_turn_for_the_rest_of_the_step_and_repeats_no_call(provider):
    for script in ((SUM,), (Refuse(400, "No more"),), (tool_call("calculator", {"expression": "5*5"}, "b"),)):
        provider.script(*script)
    turn = await run(WITH_TOOL + SPARE, tool=CALCULATOR, **MODELS)
    assert (turn.answer, asked(provider)) == ("tool said: 25", ["first", "first", "second", "second"])
    assert ([event["result"] for event in turn.of("tool_returned")], remarks(turn)) == (["5", "25"], [TOOK_OVER])
    assert provider.requests[2]["messages"] == provider.requests[1]["messages"]


@each_provider
async def test_each_provider_takes_over_a_turn_that_another_has_signed(provider, case):
    hosted, world, first = case.stand_in(provider), world_of(case, provider), Provider()
    if case.provider in ("deepseek", "openrouter"):  # their stand-ins take every call of a turn for their own
        hosted.check_own_rules = lambda body: None
    call = tool_call("calculator", {"expression": "6*7"}, "functions.calculator:" + "0" * 40)
    call["tool_calls"][0]["extra_content"] = {"google": {"thought_signature": "another's"}}
    first.script({"reasoning_content": "hm", "reasoning_details": [{"type": "reasoning.encrypted"}]}, call)
    first.script(Refuse(400))
    world.connections["first"] = Connection("first", case.provider, first.url, model="m", protocol="chat_completions")
    nodes = {"model": node("llm", connection="first"), "spare": node("llm"), "tool": CALCULATOR}
    turn = await run(WITH_TOOL + SPARE, world=world, **nodes)
    first.close()
    assert (turn.error, len(turn.of("tool_called")), turn.answer) == (None, 1, "It is 42.")
    assert ("another's" in str(provider.requests), "reasoning.encrypted'" in str(provider.requests)) == (False, False)


async def test_a_model_that_was_down_is_passed_over_for_a_while(provider):
    provider.respond = failing("first")
    await run(CHAT + SPARE, **MODELS)
    turn = await run(CHAT + SPARE, **MODELS)
    assert asked(provider) == ["first", "first", "second", "second"]
    assert remarks(turn) == ["The model “first” failed a moment ago, so “second” took over."]
    provider.reset()
    provider.respond = failing("second")
    assert (await run(CHAT + SPARE, **MODELS)).answer == "echo: hi"  # one that was passed over is the last resort
    provider.respond = None
    await run(CHAT + SPARE, **MODELS)
    assert asked(provider) == ["second", "second", "first", "first"]


async def test_it_is_asked_first_again_once_that_while_is_over(provider, monkeypatch):
    monkeypatch.setattr(fallback._recent_outages, "seconds", 0)
    provider.respond = failing("first")
    await run(CHAT + SPARE, **MODELS)
    provider.reset()
    assert (remarks(await run(CHAT + SPARE, **MODELS)), asked(provider)) == ([], ["first"])


async def test_one_request_that_is_refused_passes_no_model_over(provider):
    provider.script(Refuse(400, "Not this one"))
    await run(CHAT + SPARE, **MODELS)
    await run(CHAT + SPARE, **MODELS)
    assert asked(provider) == ["first", "second", "first"]


@pytest.mark.parametrize(("begun", "answer"), [("half", ""), ({"reasoning": "hm"}, "echo: hi")])
async def test_it_takes_over_no_answer_that_has_begun_to_stream(provider, begun, answer):
    provider.respond = failing("first", script=(begun, Beat(0.1), DROP))
    assert (await run(CHAT + SPARE, **MODELS)).answer == answer


async def test_a_chain_is_gone_through_and_its_failure_tells_of_both_ends(provider):
    wires, third = f"{CHAT}{SPARE} last.llm>spare.fallback", node("llm", model="third")
    provider.respond = failing("first", "second", script=(Refuse(400),))
    assert remarks(await run(wires, last=third, **MODELS)) == ["The model “first” failed, so “third” took over."]
    provider.respond = lambda body: (Refuse(400, f"No {body['model']}"),)
    error = (await run(wires, last=third, **MODELS)).error
    assert ("No first. The other model failed too." in error, error.endswith("No third.")) == (True, True)


async def test_a_connection_that_is_gone_stops_neither_model(provider):
    gone = node("llm", connection="gone")
    turns = [await run(CHAT + SPARE, **MODELS | {key: gone}) for key in MODELS]
    assert ([turn.answer for turn in turns], asked(provider)) == (["echo: hi"] * 2, ["second", "first"])
    assert [len(remarks(turn)) for turn in turns] == [1, 0]


async def test_a_refused_schema_mode_is_done_without_before_the_model_is_given_up(provider):
    provider.respond = lambda body: (Refuse(400),) if "response_format" in body else ('{"answer": "a"}',)
    turn = await run(CHAT + SPARE, reply=node("structured_output_llm"), **MODELS)
    assert (turn.value, asked(provider)) == ({"answer": "a"}, ["first", "first"])


async def test_a_run_that_resumes_goes_on_with_the_model_that_had_taken_over(provider):
    for script in ((Refuse(400),), (SUM,)):
        provider.script(*script)
    talk = Talk(WITH_TOOL + SPARE, World(), tool=CALCULATOR, **MODELS)
    _outcome, events = await replayed(talk, [])
    returned = next(place for place, event in enumerate(events) if event["event"] == "tool_returned")
    outcome, _added = await replayed(talk, events[: returned + 1])
    assert (outcome.finished["answer"], len(outcome.finished["remarks"])) == ("tool said: 5", 1)
    assert asked(provider) == ["first", "second", "second", "second"]


async def test_an_agent_takes_back_what_a_model_wrote_before_it_broke_off(provider):
    provider.script({"reasoning": "First. "}, SUM)
    provider.script({"reasoning": "Lost. "}, "Now the next page.", Beat(0.1), DROP)
    provider.script({"reasoning": "Second."}, "Five")
    wires = f"{WITH_TOOL}{SPARE} agent.thinking>aside.input"
    turn = await run(wires, tool=CALCULATOR, aside=node("extra_section"), **MODELS)
    assert (turn.parts, remarks(turn)) == ([("section", "First. Second."), ("answer", "Five")], [TOOK_OVER])
    assert "was lost" in turn.of("model_call")[1]["fault"]


def test_falling_back_to_the_same_model_is_a_warning():
    assert [each.code for each in plan(CHAT + SPARE, spare=node("llm")).problems] == ["same_fallback"]
    assert plan(CHAT + SPARE, **MODELS).problems == []
