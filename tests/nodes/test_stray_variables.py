"""A value for a variable that has been renamed, or is misspelt, does not give way to a default in silence."""

import pytest

from tests.support.graphs import node
from tests.support.running import Talk, World, plan, text

SAYS = "start.output>say.input say.output>out.input"
CALLS = "start.output>sub.input sub.output>out.input"


def declaring(*names):
    return node("entry", variables=[{"name": name, "default": "Oslo"} for name in names])


def remarks_of(turn):
    return [event["text"] for event in turn.events if event["event"] == "note" and event["in_chat"]]


async def test_a_remark_names_the_value_that_was_given_and_the_default_that_was_used():
    turn = await Talk(SAYS, start=declaring("town"), say=text("{{ vars.town }}")).say(variables={"city": "Rome"})
    [remark] = remarks_of(turn)
    assert (turn.answer, remark.endswith("unknown to the graph: city. Not given: town.")) == ("Oslo", True)


@pytest.mark.parametrize("given", [{}, {"town": "Rome"}, {"town": "Rome", "city": "Rome"}, {"city": ""}])
async def test_there_is_no_remark_unless_a_value_went_unused_while_another_was_missing(given):
    turn = await Talk(SAYS, start=declaring("town"), say=text("{{ vars.town }}")).say(variables=given)
    assert (turn.status, remarks_of(turn)) == ("ok", [])


@pytest.mark.parametrize(("given", "count"), [("city", 0), ("citty", 1)])
async def test_a_variable_may_be_meant_for_a_called_graph(given, count):
    graphs = {
        "middle": plan(CALLS, start=declaring("country"), sub=node("subgraph", graph="inner")),
        "inner": plan(SAYS, start=declaring("city"), say=text("{{ vars.city }}")),
    }
    talk = Talk(CALLS, World(graphs=graphs), start=declaring("town"), sub=node("subgraph", graph="middle"))
    turn = await talk.say(variables={given: "Rome"})
    assert (turn.answer, len(remarks_of(turn))) == ("Oslo" if count else "Rome", count)
