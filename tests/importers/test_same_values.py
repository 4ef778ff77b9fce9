"""Where a flow that is called complete could quietly give other values than it did."""

import json

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from graphs.importers.reading import read
from tests.importers import langflow
from tests.importers.dify import answer, code, file, llm, template
from tests.importers.test_dify import MODEL, missing, talk_to

Q = "{{#sys.query#}}"
# A body, the message, and what Dify's engine sends
BODIES = [
    (f'{{"q": {Q}}}', "hello there", {"q": "hello there"}),
    (f'{{"q": {Q}}}', "12", {"q": 12}),
    (f'{{"q": {Q}}}', "{'a': [True]}", {"q": {"a": [True]}}),
    (f'{{"q": [{Q}]}}', "1, 2", {"q": [1, 2]}),
    (f'{{"q": [[{Q}]]}}', "word", {"q": [["word"]]}),
    (f"{{'q': 'it {Q}', n: 2, 'yes': True,}}", "is", {"q": "it is", "n": 2, "yes": True}),
    (f'{{"a": {{"b": 1 // one\n"c": "x\ny\\u00e9 {Q}"', "z", {"a": {"b": 1, "c": "x\nyé z"}}),
    ('{"a": , "b": "http://a/{{b}}"}', "", {"a": "", "b": "http://a/{{b}}"}),
    (f'{{"q": {Q}{Q}}}', "1", {"q": 11}),
    (Q, '{"a": "two\nlines, and "this" too", "b": true,}', {"a": 'two\nlines, and "this" too', "b": True}),
    (Q, '```json\n{"a": 1}\n```', {"a": 1}),
    (Q, '```json\n[{"a": 1}, {"a": 2}]\n```', [{"a": 1}, {"a": 2}]),
    (Q, "See [1]:\n```json\n{'a': 1,}\n```", {"a": 1}),
    (Q, 'Here it is: {"a": 1} Hope it helps', {"a": 1}),
    (Q, '<think>{"a": 0}?</think>\n```json\n{"a": 1}\n```', {"a": 1}),
]


def posting(url, body):
    call = {"type": "http-request", "method": "post", "url": url, "body": {"type": "json", "data": body}}
    return file("start>call call>say", call=call, say=answer("{{#call.body#}}"))


async def sent(body, message):
    async def echo(request):
        return web.json_response(await request.json())

    async with RawTestServer(echo) as server:
        return json.loads((await talk_to(posting(str(server.make_url("/")), body)).say(message)).answer)


@pytest.mark.parametrize(("body", "message", "expected"), BODIES)
async def test_a_json_body_is_repaired(body, message, expected):
    assert await sent(body, message) == expected


async def test_a_message_adds_no_key_to_a_body():
    assert await sent(f'{{"q": {Q}}}', '1, "admin": true') == {"q": '1, "admin": true'}


def test_a_body_beyond_repair_is_reported():
    [(node, message)] = missing(read(posting("https://a.example", f'{{"a": 1, {Q}}}')))
    assert (node, "not valid JSON" in message) == ("call", True)


@pytest.mark.parametrize(
    ("result", "said"), [("{n: 'a'}", "fails"), ("{}", "fails"), ("{n: [1], m: 2}", "fails"), ("{n: [1]}", "- 1")]
)
async def test_javascript_must_give_the_outputs_that_it_declares(result, said):
    it = code("", {"n": "array[number]"}) | {"code_language": "javascript", "error_strategy": "fail-branch"}
    it["code"] = f"function main() {{ return {result}; }}"
    content = file("start>it it>good it.fail-branch>bad", it=it, good=answer("{{#it.n#}}"), bad=answer("fails"))
    assert (await talk_to(content).say()).answer.strip() == said


@pytest.mark.parametrize(("reply", "said"), [({}, "Oslo [] 0"), ({"size": "L", "count": 2}, "Oslo [L] 2")])
async def test_an_optional_parameter_that_is_not_found_is_empty(provider, reply, said):
    parameters = [
        {"name": "city", "type": "string", "required": True},
        {"name": "size", "type": "select", "options": ["S", "L"]},
        {"name": "count", "type": "number"},
    ]
    pick = {"type": "parameter-extractor", "parameters": parameters, "model": MODEL, "query": ["sys", "query"]}
    provider.script(json.dumps({"city": "Oslo"} | reply))
    content = file("start>it it>say", it=pick, say=answer("{{#it.city#}} [{{#it.size#}}] {{#it.count#}}"))
    assert ((await talk_to(content).say()).answer, len(provider.requests)) == (said, 1)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (code('{"text": "```echarts\\n{}\\n```"}', {"text": "string"}), ["block of echarts", "Chart node"]),
        (llm("user: Reply in a ```mermaid block"), ["block of mermaid"]),
        (code('{"text": "![](data:image/png;base64,AA)"}', {"text": "string"}), ["data URL"]),
        (code('{"text": "plain"}', {"text": "string"}), []),
    ],
)
def test_what_only_difys_chat_draws_is_reported(source, words):
    nodes = {"it": source, "t": template("{{ x }}", x="it.text"), "say": answer("See {{#t.output#}}")}
    notes = [note["message"] for note in read(file("start>it it>t t>say", **nodes)).notes() if note["node"] == "say"]
    assert [each in note for each, note in zip(words, notes, strict=True)] == [True] * len(words)


def parsing(pattern):
    return langflow.file(
        "chat.message>s.input_value s.structured_output>p.input_data p.parsed_text>out.input_value",
        s=langflow.component("StructuredOutput", output_schema=[{"name": "price", "type": "float"}]),
        p=langflow.component("ParserComponent", pattern=pattern),
    )


@pytest.mark.parametrize(
    "pattern",
    [
        "{price:.2f} {price} {{price:.2f}}",
        "{price:>12,.1f}|{price:+.1%}|{price:.2e}",
        "{name!r} {name:*^7} {tags[1]:03d}",
    ],
)
async def test_a_parser_formats_as_python_does(provider, pattern):
    row = {"price": 1234.5, "name": "tea", "tags": [1, 2]}
    provider.script(json.dumps({"results": [row]}))
    assert (await talk_to(parsing(pattern)).say()).answer == pattern.format(**row)


def test_a_format_that_templates_lack_is_marked():
    assert missing(read(parsing("{price:%Y}")))[0][1] == "It reads {price:%Y}, which has no counterpart."


@pytest.mark.parametrize(
    ("kind", "ours"),
    [
        ("ext:tavily:TavilySearchComponent@official", "web_search"),
        ("ext:chroma:ChromaVectorStoreComponent@official", "knowledge_search"),
        ("ext:pgvector:PGVectorStoreComponent@official", "knowledge_search"),
        ("ext:mine:TavilySearchComponent@extra", "missing_step"),
    ],
)
def test_a_component_of_an_official_bundle_is_known_by_its_class(kind, ours):
    content = langflow.file("it.dataframe>out.input_value", it=langflow.component(kind, query="tea"))
    assert ours in {node.type for node in read(content).graph.nodes}
