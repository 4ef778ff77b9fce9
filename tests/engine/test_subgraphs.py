import pytest

from graphs.nodes.references import Directory, check
from tests.support.graphs import CHAT, node
from tests.support.provider import DROP, Pause
from tests.support.running import FAILS, Talk, World, plan, run, text, when

CALL = "start.output>sub.input sub.output>out.input"
SUB = node("subgraph", graph="inner")


def calling(wires=CHAT, **nodes):
    return World(graphs={"inner": plan(wires, **nodes)})


async def test_its_tokens_arrive_live_and_once(provider):
    provider.script("one ", pause := Pause(), "two")
    turn = run(CALL, world=calling(), sub=SUB)
    await turn.until("token", source="sub.output")
    pause.set()
    assert ((await turn).tokens(), turn.parts) == (["one ", "two"], [("answer", "one two")])


@pytest.mark.parametrize(("outer", "inner"), [("=off", ""), ("", "=off")])
async def test_either_switch_stops_its_tokens(provider, outer, inner):
    turn = await run(CALL + outer, world=calling(CHAT + inner), sub=SUB)
    assert (turn.tokens(), turn.answer) == ([], "echo: hi")


async def test_behind_its_own_closed_gate_it_answers_nothing(provider):
    turn = await run(CALL, world=calling(CHAT + " start.output>no.input no.true>out.event", no=when("false")), sub=SUB)
    assert (turn.tokens(), turn.output("sub")) == ([], "")


async def test_its_sections_join_the_callers_message():
    world = calling("start.output>aside.input start.output>out.input", aside=node("extra_section"))
    assert (await run(CALL, world=world, sub=SUB)).parts == [("section", "hi"), ("answer", "hi")]


async def test_it_has_the_callers_input_variables_and_history():
    inner = text("{{ input }} {{ data.variables.x }} {{ data.conversation }} {{ past | length }}")
    world = calling("start.output>t.input start.data>t.data past.data>t.past t.output>out.input", t=inner)
    talk = Talk("start.output>t.input t.output>sub.input sub.output>out.input", world, sub=SUB, t=text("<{{ input }}>"))
    await talk.say()
    assert (await talk.say("again", variables={"x": 5}, conversation="c")).answer == "<again> 5 c 2"


async def test_memory_is_kept_by_the_path_of_calls(provider):
    agent = "start.output>agent.input model.llm>agent.llm mem.memory>agent.memory agent.output>out.input"
    talk = Talk(CALL + " sub.output>two.input", calling(agent, mem=node("buffer_memory")), sub=SUB, two=SUB)
    await talk.say()
    assert [key for key, _record in talk.records] == ["sub/mem", "two/mem"]
    assert [len(request["messages"]) for request in provider.requests] == [1, 1]


async def test_a_failure_inside_fails_the_calling_step():
    turn = await run(CALL + " sub.error>out.input", world=calling("start.output>bad.input", bad=FAILS), sub=SUB)
    assert turn.answer.startswith("“Subgraph” failed: “For each” failed: ")


async def test_stopping_keeps_what_it_had_written(provider):
    provider.script("half", Pause())
    turn = run(CALL, world=calling(), sub=SUB)
    await turn.until("token")
    turn.run.stop()
    assert [(part["text"], part["cut"]) for part in (await turn).of("part")] == [("half", True)]


async def test_a_cut_part_is_taken_back_if_the_call_goes_on(provider):
    provider.script("half", pause := Pause(), DROP)
    turn = run(CALL, world=calling(CHAT + " reply.error>t.input t.output>out.input", t=text("Sorry")), sub=SUB)
    await turn.until("token")
    pause.set()
    assert ((await turn).parts, len(turn.of("part_reset"))) == ([("answer", "Sorry")], 1)


async def test_two_streams_inside_become_one_in_the_plans_order(provider):
    pause = Pause()
    provider.respond = lambda body: (pause, "b1", "b2") if len(body["messages"]) == 1 else ("c1", "c2")
    wires = CHAT + " start.output>c.input model.llm>c.llm c.output>out.input"
    turn = run(CALL, world=calling(wires, c=node("llm_response", system="C")), sub=SUB)
    await turn.until("node_finished", at="sub/c")
    pause.set()
    await turn
    since_reset = turn.events[turn.events.index(turn.of("part_reset")[-1]) :]
    assert "".join(event["text"] for event in since_reset if event["event"] == "token") == turn.answer == "b1b2\n\nc1c2"


async def test_a_circle_of_graphs_is_reported_and_its_run_is_bounded():
    world = calling(CALL, sub=SUB)
    [problem] = check(world.graphs["inner"], Directory(lambda kind, name: True, world.graphs.get))
    assert (problem.level, problem.code) == ("error", "cycle")
    assert (await run(CALL, world=world, sub=SUB)).error.endswith("more than 10 levels deep.")
