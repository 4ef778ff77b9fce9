"""JavaScript, and the functions that both languages have."""

import hmac
import uuid

import pytest

from graphs.templating.sources import JavaScript
from tests.support.graphs import node
from tests.support.provider import tool_call
from tests.support.running import plan, run, run_step


def js(code, value="hi", data=None):
    return run_step(node("code", language="javascript", code=code), value, data)


@pytest.mark.parametrize(
    ("code", "given", "value"),
    [
        ("input.map(n => n * 2)", [1, 2], [2, 4]),
        ("const n = input.length\n{ n }", "abc", {"n": 3}),
        ("  { a: 1 }; // done", "", {"a": 1}),
        ("const total = 3; { total }", "", {"total": 3}),
        ("const n = await 2;\nn + 1", "", 3),
        ("function f(s) { return /'/.test(s) }; message + 'x'", "", "hix"),
        ("if (!input)\n{ 1 } else\n{ 2 }", "", 1),
        ("const n = await Promise.resolve(2);\nreturn { n };", "", {"n": 2}),
        ("function main({ a }) {\n  return { b: a };\n}\nmain(input)", {"a": None}, {"b": None}),
        (
            "[input.id, input.id + 1n, input.text]",
            {"id": 2**63 + 1, "text": "1" * 20},
            [2**63 + 1, 2**63 + 2, "1" * 20],
        ),
        ("const message = input; message", "я\0😀", "я\0😀"),
        ("new Date(0)", "", "1970-01-01T00:00:00.000Z"),
        ("let a", "", None),
        ("[typeof require, typeof fetch, typeof std, typeof os, typeof process, typeof host]", "", ["undefined"] * 6),
    ],
)
async def test_its_last_expression_is_the_output(code, given, value):
    assert (await js(code, given)).output("it") == value


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("const a = 1;\nnope.b", "ReferenceError: nope is not defined (line 2)"),
        ("const a = 1;\nconst = 2", "Line 2 has a syntax error"),
        ("0 / 0", "not a JSON value: NaN"),
        ("({ a: new Map() })", "not a JSON value: a Map"),
        ("function main() { return 1 }", "never calls it"),
        ("const a = []; for (;;) a.push('x'.repeat(1e6) + a.length)", "more than the limit of 128 MB"),
        ("const f = () => f(); f()", "stack"),
        ("import('os')", "could not load module"),
        ("url_quote(5)", "url_quote"),
    ],
)
async def test_a_fault_is_a_sentence(code, words):
    assert words in (await js(code)).error


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("javascript", "for (;;) {}"),
        ("javascript", "/(a+)+b/.test('a'.repeat(99))"),
        ("python", "while True:\n    html_to_text('<p>a' * 9999)"),
    ],
)
async def test_it_is_stopped_at_the_limit_of_time(language, code):
    assert "longer than the limit of 5 seconds" in (await run_step(node("code", language=language, code=code))).error


async def test_what_it_prints_is_in_the_trace():
    assert (await js("console.log('a', { b: 1 }); 1")).of("note")[0]["text"] == 'Printed: a {"b":1}\n'


async def test_it_reads_the_names_of_the_run_but_not_in_texts_and_comments():
    code = "// don't read steps.gone\nconst quote = /'/;\n`${`${steps.first}`} {steps.gone} ${[...message].length}`"
    wires = "start.output>first.input first.output>it.input it.output>out.input"
    nodes = {"first": node("template", template="one"), "it": node("code", language="javascript", code=code)}
    assert (plan(wires, **nodes).problems, (await run(wires, **nodes)).answer) == ([], "one {steps.gone} 2")


def test_a_rename_follows_into_its_code():
    code = "`${steps.a}` + 'steps.a' // steps.a"
    assert JavaScript("code", "").renamed(code, {("steps", "a"): "steps.b"}) == "`${steps.b}` + 'steps.a' // steps.a"


@pytest.mark.parametrize(
    ("code", "words"), [("const = 1", "syntax error"), ("require('fs')", "cannot run this: require")]
)
def test_the_checker_warns_before_it_runs(code, words):
    [problem] = plan(
        "start.output>it.input it.output>out.input", it=node("code", language="javascript", code=code)
    ).problems
    assert words in str(problem.message)


async def test_a_tool_has_its_parameters_also_after_one_is_renamed(provider, outbound_closed):
    code = JavaScript("code", "").renamed("({ city })", {("city", None): "town"})
    tool = node("tool_code", language="javascript", code=code, parameters=[{"name": "town"}])
    provider.script(tool_call("code", {"town": "Oslo"}))
    turn = await run(
        "start.output>agent.input model.llm>agent.llm t.extension>agent.extensions agent.output>out.input", t=tool
    )
    assert turn.answer == 'tool said: {"city": "Oslo"}'


@pytest.mark.parametrize("language", ["python", "javascript"])
async def test_both_languages_have_the_same_functions(language):
    code = """[
        url_quote("a b/я"), url_unquote("%D1%8F"), hmac_digest("key", "я"),
        hmac_digest(hmac_digest("k", "a", "sha256", "bytes"), "b"),
        hash_digest("a", "md5", "base64"), base64_decode(base64_encode("я")),
        html_to_text(input), html_select(input, "a"),
        xml_to_value('<?xml version="1.0" encoding="cp1251"?><r a="1"><i>я</i><i>y</i><e/></r>'), new_uuid()
    ]"""
    page = "<style>p{}</style><h1>A &amp; B</h1><p>See <a href='/x'>th<b>is</b></a>.<table><td>1<td>2</table>"
    *values, made = (await run_step(node("code", language=language, code=code), page)).output("it")
    assert values == [
        "a%20b%2F%D1%8F",
        "я",
        hmac.digest(b"key", "я".encode(), "sha256").hex(),
        hmac.digest(hmac.digest(b"k", b"a", "sha256"), b"b", "sha256").hex(),
        "DMF1ucDxtqgxw5niaXcmYQ==",
        "я",
        "A & B\nSee this.\n1 2",
        [{"text": "this", "attributes": {"href": "/x"}, "html": '<a href="/x">th<b>is</b></a>'}],
        {"r": {"@a": "1", "i": ["я", "y"], "e": ""}},
    ]
    assert uuid.UUID(made).version == 4


async def test_xml_reads_no_file_and_its_faults_can_be_caught(tmp_path):
    (secret := tmp_path / "secret").write_text("marker")
    xml = f'<!DOCTYPE r [<!ENTITY e SYSTEM "{secret.as_uri()}">]><r>a&e;</r>'
    code = "try:\n    xml_to_value('<a')\nexcept ValueError:\n    caught = True\n[caught, xml_to_value(input)]"
    assert (await run_step(node("code", code=code), xml)).output("it") == [True, {"r": "a"}]


async def test_a_locale_is_refused_since_it_would_be_passed_over():
    turn = await run_step(node("code", language="javascript", code="(1234.5).toLocaleString('ru-RU')"))
    assert "has no locales" in turn.error
