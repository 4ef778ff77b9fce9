import pytest

from graphs.nodes.support import isolation
from tests.support.running import plan, run_step, text, when

DATA = {"items": [1, 2], "user": {"name": "Ада"}, "nothing": None}


def problem_of(step):
    [problem] = plan("start.output>it.input", it=step).problems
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


@pytest.mark.parametrize("call", ["data.clear()", "data.items.append(3)", "data.__len__()", "data.user.copy()"])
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
        (when("inptu"), "“inptu” is not known here"),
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
