import pytest

from graphs.templating import isolation
from tests.support.running import constant, plan, run, run_step, text, when

DATA = {"items": [1, 2], "user": {"name": "Ада"}, "nothing": None}


def problem_of(step):
    [problem] = plan("start.output>it.input start.output>out.input", it=step).problems
    assert problem.code == "bad_setting"
    return str(problem.message)


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{{ data.user }} {{ data.items }} [{{ data.nothing }}] {{ 1 < 2 }}", '{"name": "Ада"} [1, 2] [] true'),
        ('{"foo": {"bar": "{{ data.user.name }}"}}\n', '{"foo": {"bar": "Ада"}}\n'),
        ("{{ input }}", "{{ 7 * 7 }} <b>"),
        ("{{ data.gone.deeper }}{{ data.nothing | lower }}{{ data.nothing | trim }}{{ unwired }}", ""),
        ("{{ data.items | join('+') }}={{ data.items | sum * 1 }}", "1+2=3"),
        ("{% for key, value in data.user.items() %}{{ key }}:{{ value }}{% endfor %}", "name:Ада"),
        ("{{ data.user.items is defined }} {{ 'keys' in data }} {{ data.get('gone', 5) }}", "false false 5"),
        ("{{ data.keys }}{{ data.pop }}{{ data.items.count }}{{ data.__class__ }}{{ input.__class__ }}", ""),
        ("{{ unwired is none }} {{ data.nothing is none }} {{ data is none }}", "true true false"),
    ],
)
async def test_rendering(template, expected):
    assert (await run_step(text(template), "{{ 7 * 7 }} <b>", DATA)).output("it") == expected


@pytest.mark.parametrize("call", ["data.clear()", "data.items.pop()", "data.__len__()", "data.user.copy()"])
async def test_pythons_methods_are_out_of_reach(call):
    assert "could not be evaluated" in (await run_step(text(f"{{{{ {call} }}}}"), data=DATA)).error


def test_each_variable_is_a_port():
    step = plan("", it=text("{% set own = 1 %}{{ b }}{{ own }}{{ a.x }}{{ range(input) }}")).nodes["it"]
    assert list(step.inputs) == ["input", "data", "b", "a", "event"]


@pytest.mark.parametrize("name", ["event", "output", "error", "llm", "memory", "tool_x", "catch_x"])
def test_a_reserved_variable_gets_another_name_suggested(name):
    assert f"my_{name}" in problem_of(text(f"{{{{ {name} }}}}"))


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (text("a\n{{ b"), "Line 2 has a syntax error"),
        (when("{{ input }}"), "without {{ and }}"),
        (text("{{ input" + ".a" * 90_000 + " }}"), "overflows the stack"),
    ],
)
def test_faults_are_found_before_a_run(step, cause):
    assert cause in problem_of(step)


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}", "fuel"),
        ("{{ range(9999) | join(input * 99999) | length }}", "512 MB"),
        ("{{ input * 9000000 }}", "longer than the limit"),
    ],
)
async def test_a_runaway_is_stopped_and_harms_no_other(template, cause):
    assert cause in (await run_step(text(template))).error
    assert (await run_step(text("{{ input }}"))).answer == "hi"


async def test_a_pattern_that_never_ends_is_stopped(monkeypatch):
    monkeypatch.setattr(isolation, "SECONDS", 1)
    monkeypatch.setattr(isolation, "_idle", [])
    with pytest.raises(isolation.OverLimit, match="longer than the limit of 1 seconds"):
        await isolation.isolated("schema_faults", {"pattern": "^(a+)+$"}, "a" * 60 + "b")


@pytest.mark.parametrize(
    ("expression", "value", "expected"),
    [
        ("input > 10", "3", "false"),
        ("input > 10", " 10.5 ", "true"),
        ("1 < input <= 2 + 1", "3", "true"),
        ("not input >= 10 and input|length < 2", "3", "true"),
        ("input > 12345678901234567890", "12345678901234567891", "true"),
        ("data.nothing < 1 or data.gone > 1", "", "false"),
        ("input > '10'", "3", "true"),
        ("input is gt 10 or ['3', 4] | select('>', 3.5) | list != [4]", "3", "false"),
        ("'a > b' in input and input is not none", "a > b", "true"),
    ],
)
async def test_text_that_reads_as_a_number_is_ordered_as_one(expression, value, expected):
    assert (await run_step(text(f"{{{{ {expression} }}}}"), value, DATA)).output("it") == expected
    turn = await run("start.output>it.input k.data>it.data", value, it=when(expression), k=constant(DATA))
    assert turn.of("node_finished", at="it")[0]["fired"] == [expected]


@pytest.mark.parametrize("value", ["many", "3,5", "nan", [3]])
async def test_anything_else_is_no_number(value):
    assert "is not a number" in (await run_step(text("{{ input > 10 }}"), value)).error


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{{ 'Hello ' ~ data.nothing ~ '!' }}", "Hello !"),
        ("{% set recursive = 2 %}{{ recursive > 1 }} {{ {'a': 1}.items() ~ '' }}", 'true [["a", 1]]'),
        ("{{ 2 * 3 ~ data.user ~ -1 ~ true }}", '6{"name": "Ада"}-1true'),
        ("{%- set a = input ~ data.nothing -%} {{ {'k': {'j': a ~ '~'}}.k.j }}", "one two three~"),
        ("<b>~{% raw %}{{ a > b }}{% endraw %}{# ~ > #}{{ '}} >' }}</b>", "<b>~{{ a > b }}}} ></b>"),
        ("{% for n in data.items if n > 1 %}{{ n }}{{ '>' if n < 3 else '' }}{% endfor %}", "2>"),
        ("{{ input | wordcount }} {{ input | truncate(9, true, '', 0) }} {{ ['x'] | random }}", "3 one two t x"),
        ("{{ [data.user] | join(', ', attribute='name') }} {{ data.items | join(d='-') }}", "Ада 1-2"),
        (
            "{{ input | trim(chars='oe') }}|{{ 'a' | center(3) }}|{{ input | wordwrap(7) }}",
            "ne two thr| a |one two\nthree",
        ),
        ("{{ '__a__ *b* [c](d)' | markdown_text }}", r"\_\_a\_\_ \*b\* [c\](d)"),
    ],
)
async def test_joining_and_jinjas_everyday_filters(template, expected):
    assert (await run_step(text(template), "one two three", DATA)).output("it") == expected


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("{% set items = [] %}{{ items.append(1) }}", "items + [item]"),
        ("{{ input | truncate(size=3) }}", "the arguments of truncate"),
        ("{{ input | trim(size=3) }}", "trim() got an unexpected keyword argument 'size'"),
        ("{{ 1\n < 2 }}\n{{ input.a() }}", "(line 3)"),
    ],
)
async def test_what_differs_from_jinja_is_said_plainly(template, cause):
    assert cause in (await run_step(text(template))).error
