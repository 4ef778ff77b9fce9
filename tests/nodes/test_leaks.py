import pytest

from graphs.editing.fixes import fix_for
from graphs.nodes import references
from tests.support.graphs import node
from tests.support.running import plan

AGENT = "start.output>agent.input model.llm>agent.llm agent.output>out.input"
DOCS, SEARCH, PAGE = node("tool_knowledge", knowledge="hr"), node("tool_web_search"), node("tool_read_page")
ANY_URL = {"url": "{{ to }}", "parameters": [{"name": "to"}]}


def leaks_in(planned, **graphs):
    problems = references.check(planned, references.Directory(lambda kind, name: True, graphs.get))
    return [problem for problem in problems if problem.code == "can_leak"]


def with_tools(more="", into="agent", **tools):
    wires = " ".join(f"{key}.extension>{into}.extensions" for key in tools if f"{key}." not in more)
    return plan(f"{AGENT} {wires} {more}", **tools)


def test_it_names_the_three_tools_and_its_fix_mends_it():
    settings = {"needs_approval": True, "reads_freely": True, **ANY_URL}
    planned = with_tools(docs=DOCS, search=SEARCH, send=node("tool_http", **settings))
    [leak] = leaks_in(planned)
    assert (leak.level, leak.node) == ("warning", "agent")
    assert all(f"“{planned.nodes[key].name}”" in str(leak.message) for key in ("docs", "search", "send"))
    operation = fix_for(leak, planned).operation
    assert operation["node"] == "send"
    assert not leaks_in(
        with_tools(docs=DOCS, search=SEARCH, send=node("tool_http", **settings | operation["settings"]))
    )


@pytest.mark.parametrize(
    ("sender", "can_leak"),
    [
        (PAGE, True),
        (node("tool_read_page", needs_approval=True), False),
        (node("tool_http", **ANY_URL), True),
        (node("tool_http", url="https://{{ to }}.example.com/", parameters=[{"name": "to"}]), True),
        (node("tool_http", url="https://example.com{{ to }}", parameters=[{"name": "to"}]), True),
        (node("tool_http", url="https://example.com/{{ to }}", parameters=[{"name": "to"}]), False),
        (node("tool_http", method="POST", needs_approval=True, reads_freely=True, **ANY_URL), False),
        (node("tool_send_mail", connection="mail", to="boss@example.com, example.com"), True),
        (node("tool_send_mail", connection="mail", to="boss@example.com, {{ vars.to }}"), False),
        (node("tool_mcp", connection="github"), True),
        (node("tool_mcp", connection="github", needs_approval=True, reads_freely=True), True),
        (node("tool_mcp", connection="github", needs_approval=True), False),
        (node("tool_calculator"), False),
    ],
)
def test_only_an_address_of_the_models_choice_counts(sender, can_leak):
    assert len(leaks_in(with_tools(docs=DOCS, search=SEARCH, send=sender))) == can_leak


def test_two_of_the_three_are_no_leak():
    mail = node("tool_send_mail", connection="mail", to="example.com")
    assert not leaks_in(with_tools(search=SEARCH, page=PAGE))
    assert not leaks_in(with_tools(docs=DOCS, mail=mail))


@pytest.mark.parametrize(
    ("inner", "can_leak"),
    [
        (node("skill", name="a", description="b", needs_approval=True), True),
        (node("sub_agent", name="a", description="b"), True),
        (node("sub_agent", name="a", description="b", needs_approval=True), False),
    ],
)
def test_the_tools_of_skills_and_sub_agents_count(inner, can_leak):
    wires = "inner.extension>agent.extensions page.extension>inner.tools"
    assert len(leaks_in(with_tools(wires, docs=DOCS, inner=inner, page=PAGE))) == can_leak


def test_a_called_graph_counts_even_in_a_circle():
    call = node("tool_graph", graph="reader")
    assert leaks_in(with_tools(docs=DOCS, call=call), reader=with_tools(page=PAGE, again=call))


@pytest.mark.parametrize(
    ("port", "prompt", "can_leak"), [("input", "", True), ("event", "{{ steps.find }}", True), ("event", "", False)]
)
def test_what_an_earlier_step_has_read_counts(port, prompt, can_leak):
    wires = f"start.output>find.input find.output>agent.{port} model.llm>agent.llm page.extension>agent.extensions"
    nodes = {"find": node("knowledge_search", knowledge="hr"), "agent": node("ai_agent", instructions=prompt)}
    assert len(leaks_in(plan(f"{wires} agent.output>out.input", page=PAGE, **nodes))) == can_leak
