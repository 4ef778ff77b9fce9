import asyncio

import pytest

from tests.support.graphs import node
from tests.support.provider import Pause, tool_call
from tests.support.running import Talk, World, plan, run, text, wait

AGENT = "start.output>agent.input model.llm>agent.llm agent.output>out.input "
WITH_TOOL = AGENT + "tool.extension>agent.extensions"
CALCULATOR = node("tool_calculator")
SUM = tool_call("calculator", {"expression": "2+3"})


def offered(request):
    return [tool["function"]["name"] for tool in request.get("tools", ())]


async def test_text_before_a_tool_call_is_taken_back(provider):
    provider.script("Let me see.", SUM)
    turn = await run(WITH_TOOL, tool=CALCULATOR)
    assert (turn.parts, len(turn.of("part_reset"))) == ([("answer", "tool said: 5")], 1)
    assert turn.of("tool_called", name="calculator", arguments={"expression": "2+3"})
    assert turn.of("tool_returned", result="5", failed=False)


async def test_tools_run_at_once_and_answer_in_the_order_of_their_calls(provider):
    pause = Pause()
    provider.script(tool_call("helper", {"task": "slow"}, "a"), tool_call("helper", {"task": "quick"}, "b", 1))
    provider.respond = lambda body: (pause, "at last") if body["messages"][-1]["content"] == "slow" else None
    turn = run(WITH_TOOL + " model.llm>tool.llm", tool=node("sub_agent", name="helper"))
    await turn.until("tool_returned", result="echo: quick")
    pause.set()
    await turn
    results = [(each["tool_call_id"], each["content"]) for each in provider.requests[-1]["messages"][-2:]]
    assert results == [("a", "at last"), ("b", "echo: quick")]
    assert "".join(turn.tokens()) == "tool said: echo: quick"


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (tool_call("calculator", {"expression": "1/0"}), "It cannot be calculated: division by zero."),
        (tool_call("abacus", {}), "There is no tool named abacus. The tools are: calculator."),
        (tool_call("calculator", {}), "These arguments are missing: expression."),
        (tool_call("calculator", [1]), "The arguments must be a JSON object."),
    ],
)
async def test_a_tools_failure_goes_back_to_the_model(provider, call, said):
    provider.script(call)
    turn = await run(WITH_TOOL, tool=CALCULATOR)
    assert (turn.answer, turn.of("tool_returned")[0]["failed"]) == (f"tool said: Error: {said}", True)


async def test_a_slot_renames_and_names_never_clash(provider):
    wires = AGENT + "a.extension>agent.extensions b.extension>agent.extensions a.extension>agent.tool_sums"
    await run(wires, a=CALCULATOR, b=CALCULATOR, agent=node("ai_agent", slots=["tool_sums"]))
    assert offered(provider.requests[0]) == ["calculator", "calculator_2", "sums"]


async def test_a_name_that_providers_refuse_moves_to_the_description(provider):
    await run(WITH_TOOL, tool=node("tool_code", name="погода", code="1"))
    function = provider.requests[0]["tools"][0]["function"]
    assert (function["name"], function["description"]) == ("tool", "погода")


async def test_nested_skills_open_when_asked_and_stay_open(provider):
    wires = WITH_TOOL + " inner.extension>tool.tools calc.extension>inner.tools mem.memory>agent.memory"
    skills = {"tool": node("skill", name="outer", instructions="Be exact."), "inner": node("skill", name="inner")}
    talk = Talk(wires, calc=CALCULATOR, mem=node("buffer_memory"), **skills)
    for call in (tool_call("outer", {}), tool_call("inner", {}), SUM):
        provider.script(call)
    assert (await talk.say()).answer == "tool said: 5"
    await talk.say()
    assert [len(offered(request)) for request in provider.requests] == [1, 2, 3, 3, 3]
    assert "Be exact." not in str(provider.requests[0])
    assert provider.requests[1]["messages"][-1]["content"] == "Be exact."


async def test_sub_agents_nest_and_see_only_their_task(provider):
    wires = WITH_TOOL + " model.llm>tool.llm model.llm>deep.llm deep.extension>tool.tools"
    provider.script(tool_call("lead", {"task": "plan"}))
    provider.script(tool_call("deep", {"task": "dig"}))
    turn = await run(wires, tool=node("sub_agent", name="lead"), deep=node("sub_agent", name="deep", system="Dig."))
    assert turn.answer == "tool said: tool said: echo: dig"
    assert provider.requests[2]["messages"] == [
        {"role": "system", "content": "Dig."},
        {"role": "user", "content": "dig"},
    ]


def test_a_circle_of_links_is_an_error():
    made = plan(WITH_TOOL + " tool.extension>b.tools b.extension>tool.tools", tool=node("skill"), b=node("skill"))
    assert [problem.code for problem in made.errors] == ["cycle"]


async def test_skills_nest_only_so_deep(provider):
    chain = " ".join(f"s{number + 1}.extension>s{number}.tools" for number in range(1000))
    turn = await run(f"{AGENT} s0.extension>agent.extensions {chain}", **{f"s{n}": node("skill") for n in range(1001)})
    assert turn.error == "“Agent” failed: “Skill (s10)”: Skills and sub-agents nest more than 10 levels deep."


async def test_a_graph_is_a_tool(provider):
    world = World(graphs={"Shout it": plan("start.output>t.input t.output>out.input", t=text("{{ input | upper }}"))})
    provider.script(tool_call("Shout_it", {"message": "hey"}))
    assert (await run(WITH_TOOL, world=world, tool=node("tool_graph", graph="Shout it"))).answer == "tool said: HEY"


async def test_nothing_is_reported_after_a_stopped_run_has_ended(provider):
    inner = plan("start.output>loop.input loop.body>slow.event", loop=node("while_loop"), slow=wait(3000))
    provider.respond = lambda body: (Pause(),) if body["messages"][-1]["content"] == "wait" else None
    provider.script(tool_call("inner", {"message": ""}), tool_call("assistant", {"task": "wait"}, "b", 1))
    wires = WITH_TOOL + " b.extension>agent.extensions model.llm>b.llm"
    turn = run(wires, world=World(graphs={"inner": inner}), tool=node("tool_graph", graph="inner"), b=node("sub_agent"))
    await turn.until("node_started", node="slow")
    turn.run.stop()
    await turn
    await asyncio.sleep(0.01)
    assert [event["node"] for event in turn.of("node_stopped")] == ["slow", "loop", "agent"]


async def test_a_tool_answers_to_the_name_that_it_had_before_it_got_a_letter_first(provider):
    provider.script(tool_call("2fa", {}))
    wires = "start.output>agent.input model.llm>agent.llm how.extension>agent.extensions agent.output>out.input"
    turn = await run(wires, how=node("skill", name="2fa", instructions="Ask for the code."))
    offered = provider.requests[0]["tools"][0]["function"]["name"]
    assert (offered, turn.answer) == ("tool_2fa", "tool said: Ask for the code.")
