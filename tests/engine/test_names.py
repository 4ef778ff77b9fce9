"""Wires say what runs. Names say what a step reads."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphs.sandboxes import python
from graphs.templating import isolated_jobs, isolation, plain_templates
from graphs.templating.sources import Expression, Python, Template
from tests.support.graphs import CHAT, node
from tests.support.provider import tool_call
from tests.support.running import FAILS, Talk, World, plan, run, text, wait, when

CHAIN = "start.output>a.input a.output>b.input b.output>c.input c.output>out.input"
LANGUAGE = node("entry", variables=[{"name": "lang", "default": "French"}])
LOOP = "start.output>loop.input loop.item>a.input a.output>b.input b.output>loop.next"
LOOP += " loop.output>c.input c.output>out.input"


def expression(source):
    return node("expression", expression=source)


def problems(wires, **nodes):
    return [(problem.level, problem.code, problem.node) for problem in plan(wires, **nodes).problems]


@pytest.mark.parametrize(
    "reader",
    [
        text("{{ steps.a }} {{ vars.lang }} {{ message }} {{ user }}"),
        text("{{ [steps['a'], vars['lang'], message, user] | join(' ') }}"),
        expression("steps.a ~ ' ' ~ vars.lang ~ ' ' ~ message ~ ' ' ~ user"),
        node("code", code="f'{steps.a} {vars.lang} ' + ' '.join([message, user])"),
        node("code", code="' '.join([steps['a'], vars.get('lang'), message, user])"),
    ],
    ids=["plain", "template", "expression", "code", "code, with keys"],
)
async def test_every_language_reads_the_same_names(reader):
    turn = await Talk(CHAIN, start=LANGUAGE, a=text("A"), b=text("B"), c=reader).say("hi", user="ada")
    assert turn.answer == "A French hi ada", turn.error


async def test_the_journal_holds_only_what_a_step_read():
    turn = await run(CHAIN, start=LANGUAGE, a=text("A"), b=text("B"), c=text("{{ steps.a }} steps.b"))
    assert [event.get("names") for event in turn.of("node_started")] == [None, None, None, {"steps": {"a": "A"}}]


async def test_all_of_steps_is_those_that_are_certain_to_be_over():
    turn = await run(f"{CHAIN} start.output>d.input", a=text("A"), b=text("B"), c=expression("steps"), d=text("D"))
    assert turn.output("c") == {"start": "hi", "a": "A", "b": "B"}


async def test_a_step_that_failed_reads_as_null():
    wires = "start.output>a.input a.error>b.event b.output>out.input"
    assert (await run(wires, a=FAILS, b=text("[{{ steps.a }}]"))).answer == "[]"


async def test_a_body_reads_its_own_pass_and_what_follows_reads_the_last():
    loop = node("for_each", items="[0.03, 0]", concurrency=2)
    nodes = {"a": text("a{{ steps.loop.index }}"), "b": expression("[steps.a, steps.loop.item]")}
    turn = await run(LOOP, loop=loop, **nodes, c=expression("[steps.loop, steps.a]"))
    assert turn.output("c") == [[["a0", 0.03], ["a1", 0]], "a1"]


@pytest.mark.parametrize(("on_error", "output"), [("skip", [1]), ("null", [None, 1])])
async def test_a_loop_can_go_on_past_a_pass_that_fails(on_error, output):
    loop = node("for_each", items="['x', '1']", on_error=on_error)
    turn = await run(LOOP, loop=loop, a=expression("input | int"), b=expression("input"), c=expression("input"))
    assert (turn.output("c"), turn.of("note")[0]["text"].startswith("Pass 1 failed")) == (output, True)


@pytest.mark.parametrize(
    ("wires", "order"),
    [
        ("start.output>a.input start.output>b.input", ("a.output", "b.event")),
        ("start.output>b.input b.output>a.input", None),
        ("start.output>l.input l.item>a.input start.output>b.input", ("l.output", "b.event")),
        ("start.output>a.input start.output>m.input a.output>m.input m.output>b.input", ("a.output", "b.event")),
    ],
    ids=["beside it", "after it", "in a loop beside it", "behind a merge that does not wait"],
)
def test_a_step_that_may_not_be_over_cannot_be_read(wires, order):
    nodes = {"a": text("A"), "b": text("{{ steps.a }}"), "l": node("for_each"), "m": node("merge", mode="first")}
    [problem] = [each for each in plan(wires, **nodes).problems if each.level == "error"]
    assert (problem.code, problem.node, problem.field) == ("not_upstream", "b", "template")
    assert (problem.missing_order and tuple(map(str, problem.missing_order))) == order
    if order:
        assert not plan(f"{wires} {'>'.join(order)}", **nodes).errors


TOOL = (
    "start.output>a.input a.output>agent.input model.llm>agent.llm t.extension>agent.extensions agent.output>out.input"
)


async def test_a_tool_reads_as_of_the_step_that_pulled_it_and_its_parameter_wins(provider, outbound_closed):
    provider.script(tool_call("code", {"message": "mine"}))
    tool = node("tool_code", code="steps.a + message", parameters=[{"name": "message"}])
    assert (await run(TOOL, a=text("A"), t=tool)).answer == "tool said: Amine"
    late = node("tool_code", code="steps.agent")
    assert problems(TOOL, a=text("A"), t=late) == [("error", "not_upstream", "t")]


@pytest.mark.parametrize(
    ("reader", "setting", "mended"),
    [
        (text("vars.lagn: {{ vars.lagn }}"), "template", "vars.lagn: {{ vars.lang }}"),
        (text("{{ lang | upper }}"), "template", "{{ vars.lang | upper }}"),
        (when("inptu == 'inptu'"), "expression", "input == 'inptu'"),
        (text("{{ steps.draft }}"), "template", "{{ steps.a }}"),
        (node("code", code="vars['lagn']  # vars.lagn"), "code", "vars.lang  # vars.lagn"),
    ],
)
def test_a_name_that_nothing_declares_is_a_warning_with_the_nearest_as_its_fix(reader, setting, mended):
    drafted = text("A") | {"label": "Draft"}
    found = plan(
        "start.output>a.input a.output>b.input a.output>out.input", start=LANGUAGE, a=drafted, b=reader
    ).problems
    assert [(each.level, each.code, each.mended_settings) for each in found] == [
        ("warning", "unknown_name", {setting: mended})
    ]


@pytest.mark.parametrize(
    "reader",
    [
        text("{% for steps in [{'x': 1}] %}{{ steps.x }}{% endfor %}{# steps.y #}{% raw %}{{ steps.z }}{% endraw %}"),
        text("{{ input.steps.x }}{{ 'steps.y' }}"),
        node("code", code="class Own:\n    x = 1\nstate = Own()\nstate.x"),
    ],
    ids=["a template's own name", "a field and a string", "code's own name"],
)
async def test_what_only_looks_like_a_name_is_left_alone(reader):
    wires = "start.output>b.input b.output>out.input"
    assert (problems(wires, b=reader), (await run(wires, b=reader)).error) == ([], None)


@pytest.mark.parametrize(
    ("kind", "before", "after"),
    [
        (
            Template,
            "steps.a {{ {'k': {'l': 1}} ~ steps.a ~ steps.ab }}",
            "steps.a {{ {'k': {'l': 1}} ~ NEW ~ steps.ab }}",
        ),
        (Expression, 'steps["a"].x', "NEW.x"),
        (Python, "f'{steps.a}' + 'steps.a'", "f'{NEW}' + 'steps.a'"),
        (Template, "{{ steps.a", "{{ NEW"),
    ],
)
def test_renaming_touches_only_what_is_read(kind, before, after):
    assert kind("it", "It").renamed(before, {("steps", "a"): "NEW"}) == after


@pytest.mark.parametrize(
    ("kind", "before", "after"),
    [
        (Template, "steps.get('a') {{ steps.get('a') }}", "steps.get('a') {{ steps.get('a-2') }}"),
        (Expression, "steps.get('ab', steps.a) or vars.get('a')", "steps.get('ab', steps['a-2']) or vars.get('a')"),
        (Python, 'steps.get("a", 0) + steps.get("a" + x)', 'steps.get("a-2", 0) + steps.get("a" + x)'),
        (Python, "steps = {}\nsteps.get('a')", "steps = {}\nsteps.get('a')"),
    ],
)
def test_renaming_follows_a_key_that_is_looked_up(kind, before, after):
    assert kind("it", "It").renamed(before, {("steps", "a"): "steps['a-2']"}) == after


async def test_a_prompt_of_plain_names_needs_no_helper(provider, outbound_closed, monkeypatch):
    monkeypatch.setattr(isolation, "_helper", None)
    reply = node("llm_response", instructions="Use {{ vars.lang }}, {not} {{vars.lang}}.", prompt="Say: {{ input }}")
    await run(CHAT, start=LANGUAGE, reply=reply)
    assert [each["content"] for each in provider.requests[0]["messages"]] == ["Use French, {not} French.", "Say: hi"]


PIECES = [
    "{{ a }}",
    "{{a.b}}",
    "{{ a.items }}",
    "{{ c.b.d }}",
    "{{ none }}",
    "{{ e.upper }}",
    "{",
    "}",
    " ",
    "\n",
    "\r\n",
    "%",
]
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**12), 10**12) | st.sampled_from([0.5, 2.0, "я", "{{ a }}"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["b", "d"]), inner),
)


@given(st.lists(st.sampled_from(PIECES), max_size=5).map("".join), VALUES, VALUES)
def test_the_short_way_gives_what_jinja_gives(template, a, c):
    names = {"a": a, "c": c, "e": "text"}
    if plain := plain_templates.split(template):
        assert plain_templates.fill(*plain, names) == isolated_jobs.render(template, names, "text")


async def test_a_prompt_has_its_system_then_examples_then_history(provider, outbound_closed):
    examples = [{"role": "user", "content": "In {{ vars.lang }}?"}, {"role": "assistant", "content": "Oui."}]
    reply = node("llm_response", system="{literal}", instructions="Be {{ 'brief' }}.", examples=examples)
    talk = Talk(f"{CHAT} past.data>reply.history", start=LANGUAGE, reply=reply)
    await talk.say("one")
    await talk.say("two")
    sent = [each["content"] for each in provider.requests[1]["messages"]]
    assert sent == ["{literal}\n\nBe brief.", "In French?", "Oui.", "one", "echo: one", "two"]


def test_a_name_in_the_literal_system_prompt_is_a_warning_whose_fix_moves_it():
    [problem] = plan(start=LANGUAGE, reply=node("llm_response", system="Use {{ vars.lang }}")).problems
    assert (problem.code, problem.mended_settings) == (
        "unknown_name",
        {"system": None, "instructions": "Use {{ vars.lang }}"},
    )


async def test_classify_passes_its_input_to_the_class_that_the_model_picks(provider, outbound_closed):
    provider.script('{"class": "tech"}')
    classes = [{"name": "billing", "description": "Invoices"}, {"name": "tech"}]
    wires = "start.output>c.input model.llm>c.llm c.case_billing>a.input c.case_tech>out.input"
    turn = await run(wires, "It broke", c=node("classify", classes=classes), a=text("A"))
    assert (turn.answer, turn.places("node_skipped")) == ("It broke", ["a"])
    assert "- billing: Invoices\n- tech\n" in provider.requests[0]["messages"][0]["content"]


async def test_an_error_that_is_read_by_name_stays_out_of_the_history():
    wires = "start.output>a.input a.error>b.input b.output>c.event c.output>out.input"
    talk = Talk(wires, a=FAILS, b=text("{{ input }}"), c=text("So: {{ steps.b }}"))
    assert "must be a list" in (await talk.say()).answer
    assert "must be a list" not in talk.messages[-1]["content"]


@pytest.mark.parametrize(("result", "output"), [("text", '{"n": 3}'), ("value", {"n": 3})])
async def test_a_subgraph_takes_variables_and_gives_text_or_its_value(result, output):
    typed = node("entry", variables=[{"name": "n", "type": "number", "required": True}])
    world = World({"inner": plan("start.output>a.input a.output>out.input", start=typed, a=expression("vars"))})
    sub = node(
        "subgraph", graph="inner", result=result, variables=[{"name": "n", "expression": "message | length + 1"}]
    )
    assert (await run("start.output>sub.input", world=world, sub=sub)).output("sub") == output


async def test_a_graph_tool_offers_the_variables_of_its_graph(provider, outbound_closed):
    provider.script(tool_call("inner", {"to": "de"}))
    fields = [{"name": "to", "type": "choice", "options": ["de", "fr"], "required": True}]
    inner = plan(
        "start.output>a.input a.output>out.input",
        start=node("entry", variables=fields, form=True),
        a=text("{{ vars.to }}"),
    )
    turn = await run(TOOL, world=World({"inner": inner}), a=text("A"), t=node("tool_graph", graph="inner"))
    parameters = provider.requests[0]["tools"][0]["function"]["parameters"]
    assert (turn.answer, parameters["required"], parameters["properties"]["to"]["enum"]) == (
        "tool said: de",
        ["to"],
        ["de", "fr"],
    )


async def test_the_trace_says_when_a_value_came_too_late():
    turn = await run("start.output>a.input start.output>b.input a.output>b.data", a=wait(0.02), b=text("{{ data }}"))
    assert [note["text"] for note in turn.of("note")] == ["“data” read as null, because “Delay” had not ended."]


def test_an_unknown_port_lists_the_real_ones():
    switch = node("switch", cases=[{"name": "yes", "expression": "true"}])
    assert "case_yes, default, error" in str(plan("start.output>s.input s.yes>out.input", s=switch).errors[0].message)


async def test_the_sandbox_has_the_modules_that_it_lists_and_one_that_it_lacks_is_named():
    wires = "start.output>b.input b.output>out.input"
    assert (await run(wires, b=node("code", code=f"import {', '.join(python.MODULES)}\n1"))).answer == "1"
    [problem] = plan(wires, b=node("code", code="import json, requests as r  # HTTP\n1")).problems
    assert "has no module “requests”" in str(problem.message)


@pytest.mark.parametrize(
    ("reader", "answer"),
    [
        (text("{{ data | default('none given') }} {{ data is defined }} {{ 'a' in data }}"), "none given false false"),
        (text("{{ message[:1] }}{{ steps.a[:[1][0]] }}{{ vars.lang[::5] }}"), "hAFh"),
        (text("{% set message = message ~ '!' %}{{ message }}"), "hi!"),
        (node("code", code='f"{steps["a"]}{vars.lang:>{7}}"'), "A French"),
        (node("code", code="dict(vars=vars.lang)['vars']"), "French"),
        (node("code", code="steps = steps['a']\nsteps"), "A"),
        (node("code", code="def twice(message):\n    return message * 2\ntwice(message)"), "hihi"),
    ],
)
async def test_a_name_is_read_however_it_is_written(reader, answer):
    turn = await run(CHAIN, start=LANGUAGE, a=text("A"), b=text("B"), c=reader)
    assert turn.answer == answer, turn.error


@pytest.mark.parametrize(
    "code",
    [
        "steps = [input]; steps[0]",
        "[steps for steps in input]",
        "def f(steps):\n    return steps",
        "for steps in input: steps",
    ],
)
def test_code_with_steps_of_its_own_is_not_given_those_of_the_run(code):
    assert not plan(CHAIN, a=text("A"), b=text("B"), c=node("code", code=code)).nodes["c"].reads


@pytest.mark.parametrize("value", [42.0, -0.0, 2.5, 1e18, 1e19, [1.0], {"a": 2.0}, True])
def test_a_number_prints_alike_with_and_without_the_helper(value):
    names = {"input": value}
    quickly = plain_templates.fill(*plain_templates.split("{{ input }}"), names)
    assert quickly == isolated_jobs.render("{{ input }}", names, "text")
