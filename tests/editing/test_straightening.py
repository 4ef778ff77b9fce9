import pytest

from graphs.editing.straightening import merge_in_the_way
from tests.support.graphs import node
from tests.support.running import plan, when

JOINED = "model.llm>a.llm model.llm>b.llm a.output>join.input b.output>join.input join.output>out.input"
BOTH = "start.output>a.input start.output>b.input"
EITHER = "start.output>pick.input pick.true>a.input pick.false>b.input"


@pytest.mark.parametrize(
    ("wires", "mode", "is_offered"), [(BOTH, "all", True), (EITHER, "first", True), (BOTH, "first", False)]
)
def test_a_merge_that_decides_a_race_is_not_offered_for_removal(wires, mode, is_offered):
    replies = dict.fromkeys("ab", node("llm_response"))
    made = plan(f"{wires} {JOINED}", **replies, pick=when("input"), join=node("merge", mode=mode))
    assert bool(merge_in_the_way(made.nodes["join"], made)) == is_offered


def test_straightening_is_done_once_and_is_undone(editor, stored):
    editor.graph = stored(f"{BOTH} {JOINED}", join=node("merge"), **dict.fromkeys("ab", node("llm_response")))
    before = editor.state()
    editor.do("straighten", merge="join")
    assert editor.state()["a.output->out.input"] == ("execute_data_streaming", True)
    assert editor.post("straighten", merge="join").status_code == 422
    editor.do("undo")
    assert editor.state() == before
