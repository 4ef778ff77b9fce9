"""MCP in other builders' flows, against a real server."""

import json
from dataclasses import replace

import pytest
import yaml

from graphs.credentials.service import HttpService
from graphs.engine.graphfile import write
from graphs.importers.reading import read
from tests.importers import langflow
from tests.importers.dify import answer, code, end, file, llm, start
from tests.importers.test_dify import MODEL, missing, said, talk_to
from tests.nodes import test_mcp
from tests.support.provider import tool_call
from tests.support.running import LOOPBACK, Talk, World

url = test_mcp.url  # the fixture

KEY = "Zq8xLmN4pR7tVw2y"
NO_ROWS = [{"data": []}]
AS_A_TOOL = "chat.message>agent.input_value it.component_as_tool>agent.tools agent.response>out.input_value"


def world_at(address, name="sums"):
    return World(services={name: HttpService(address, "Authorization", "ours", LOOPBACK)})


def tool(name, schemas=(), kind="mcp", provider="sums", **parameters):
    """A parameter is a selector as a list, a text, or a constant. Each schema is `name: type`."""
    given = {
        key: {"type": {list: "variable", str: "mixed"}.get(type(value), "constant"), "value": value}
        for key, value in parameters.items()
    }
    return {
        "type": "tool",
        "provider_type": kind,
        "provider_id": provider,
        "provider_name": "Its title",
        "tool_name": name,
        "tool_parameters": given,
        "paramSchemas": [dict(zip(("name", "type"), each.split(": "), strict=True)) for each in schemas],
    }


def agent_flow(strategy="function_calling", env=(), **parameters):
    given = {name: {"type": "constant", "value": value} for name, value in ({"model": MODEL} | parameters).items()}
    it = {"type": "agent", "agent_strategy_name": strategy, "agent_parameters": given}
    return file("start>it it>say", env=env, it=it, say=answer("{{#it.text#}}"))


def settings_of(imported, kind):
    return [node.settings for node in imported.graph.nodes if node.type == kind]


def report_of(imported):
    return " ".join(note["message"] for note in imported.notes())


def offered(provider):
    return [each["function"]["name"] for each in provider.requests[0]["tools"]]


async def test_a_node_sends_its_arguments_in_the_types_of_the_schema(url):
    it = tool("add", ["a: number", "b: number"], a="{{#sys.query#}}", b="2", unused=None)
    content = file("start>it it>say", it=it, say=answer("It is {{#it.text#}}."))
    assert (await talk_to(content, world_at(url)).say("40")).answer == "It is 42."
    assert "Make the connection “sums”, under Connections → New connection → MCP server" in report_of(read(content))


async def test_pictures_are_its_files_and_fields_are_read_by_name(url):
    out = end(text="it.text", json="it.json", files="it.files", sum="add.result")
    content = file("start>it it>add add>out", "workflow", it=tool("screenshot"), add=tool("add", a=1, b=2), out=out)
    value = (await talk_to(content, world_at(url)).say()).value
    names = [each["name"] for each in value.pop("files")]
    assert (names, value) == (["screenshot.png"], {"text": "The home page", "json": NO_ROWS, "sum": 3})


async def test_a_tool_that_fails_takes_the_fail_branch(url):
    it = tool("always.fails") | {"error_strategy": "fail-branch"}
    content = file("start>it it>a it.fail-branch>b", it=it, a=answer("{{#it.text#}}"), b=answer("sorry"))
    assert (await talk_to(content, world_at(url)).say()).answer == "sorry"


async def test_a_result_can_be_a_models_context(url, provider):
    m = llm("user: {{#context#}}", context={"enabled": True, "variable_selector": ["it", "text"]})
    await talk_to(file("start>it it>m m>say", it=tool("files.list"), m=m, say=answer("ok")), world_at(url)).say()
    assert said(provider.requests[0]) == [("user", "a.md")]


def with_a_stand_in(content, kind, expression):
    """Its call is replaced by an expression."""
    imported = read(content)
    nodes = [
        replace(node, type="expression", settings={"expression": expression or node.settings["arguments"]})
        if node.type == kind
        else node
        for node in imported.graph.nodes
    ]
    return Talk.with_graph(replace(imported.graph, nodes=tuple(nodes)))


@pytest.mark.parametrize(
    ("result", "text", "rows"),
    [
        ("'plain'", "plain", NO_ROWS),
        ("{'a': 1}", "", [{"a": 1}]),
        ("[{'a': 1}, {'a': 2}]", "", [{"a": 1}, {"a": 2}]),
        ("['a', 1]", "['a', 1]", NO_ROWS),
        ("""{'result': '{"a": 1}'}""", "", [{"a": 1}]),
        ("{'result': 1, 'files': ['a.md']}", "", [{"result": 1, "files": ["a.md"]}]),
    ],
)
async def test_objects_are_its_json_and_anything_else_its_text(result, text, rows):
    content = file("start>it it>out", "workflow", it=tool("any"), out=end(text="it.text", json="it.json"))
    assert (await with_a_stand_in(content, "mcp_call", result).say()).value == {"text": text, "json": rows}


async def test_a_flow_that_reads_only_json_gets_a_lone_result_whole():
    content = file("start>it it>out", "workflow", it=tool("any"), out=end(json="it.json"))
    assert (await with_a_stand_in(content, "mcp_call", "{'result': 'ok'}").say()).value == {"json": [{"result": "ok"}]}


async def test_arguments_keep_their_types_and_blank_ones_are_not_sent():
    schemas = ["n: string", "on: boolean", "tags: array", "where: object", "note: string", "mixed: string"]
    given = {"n": ["v", "n"], "on": 0, "tags": "{{#v.tags#}}", "where": '{"q": "{{#sys.query#}}"}'}
    it = tool("any", schemas, **given, note="{{#start.note#}}", mixed="{{#v.n#}} of {{#v.tags#}}")
    v = code('{"n": 2, "tags": ["a"]}', {"n": "number", "tags": "array[string]"})
    content = file("start>v v>it it>say", start=start(note="text-input"), v=v, it=it, say=answer("ok"))
    turn = await with_a_stand_in(content, "mcp_call", "").say('"hi"')
    assert turn.output("it") == {"n": "2", "on": False, "tags": ["a"], "where": {"q": '"hi"'}, "mixed": '2 of ["a"]'}


async def test_the_plugin_calls_a_tool_of_the_server_in_its_settings(url):
    given = {"tool_name": "add", "arguments": '{"a": {{#sys.query#}}, "b": 2}', "servers_config": "{{#env.SERVERS#}}"}
    it = tool("mcp_sse_call_tool", kind="builtin") | {"tool_parameters": tool("", **given)["tool_parameters"]}
    env = [("SERVERS", "string", json.dumps({"sums": {"url": url.replace("/mcp", "/sse"), "headers": {}}}))]
    content = file("start>it it>say", env=env, it=it, say=answer("{{#it.text#}}"))
    assert (await talk_to(content).say("5")).answer == "7"


def test_a_tool_that_a_run_chooses_is_marked():
    it = tool("mcp_sse_call_tool", kind="builtin", tool_name="{{#sys.query#}}", arguments="{}")
    [(node, message)] = missing(read(file("start>it it>say", it=it, say=answer("ok"))))
    assert (node, "Give an agent" in message) == ("it", True)


async def test_an_agent_has_only_its_chosen_tools_and_asks_before_a_change(url, provider):
    provider.models = []
    listed = [
        {"type": "mcp", "provider_name": "sums", "tool_name": name, "enabled": name != "crash"}
        | {"parameters": {"a": {"auto": 1, "value": None}}}
        for name in ("add", "files.list", "crash")
    ]
    talk = talk_to(agent_flow(tools=listed), world_at(url))
    provider.script(tool_call("files_list", {}))
    assert ((await talk.say()).answer, offered(provider)) == ("tool said: a.md", ["add", "files_list"])
    provider.script(tool_call("add", {"a": 1, "b": 2}))
    assert "“add” needs a person's approval" in (await talk.say()).error


async def test_a_strategy_has_all_the_tools_of_its_servers(url, provider):
    provider.models = []
    provider.script(tool_call("screenshot", {}))
    config = json.dumps({"mcpServers": {"sums": {"url": url, "headers": {"Authorization": f"Bearer {KEY}"}}}})
    turn = await talk_to(agent_flow("mcp_sse_ReAct", mcp_servers_config=config), world_at(url)).say()
    assert (turn.error, "add" in offered(provider), len(provider.requests)) == (None, True, 2)


def test_an_agent_app_with_the_plugins_two_tools_gets_one_server():
    tools = [{"provider_type": "builtin", "tool_name": f"mcp_sse_{name}"} for name in ("list_tools", "call_tool")]
    config = {"model": MODEL, "agent_mode": {"tools": tools}}
    imported = read(yaml.safe_dump({"app": {"mode": "agent-chat"}, "model_config": config}).encode())
    assert imported.is_complete
    assert settings_of(imported, "tool_mcp") == [
        {"connection": "mcp_sse", "needs_approval": True, "reads_freely": True}
    ]


def test_an_argument_that_the_author_fixed_is_missing():
    fixed = {"repo": {"auto": 0, "value": {"type": "mixed", "value": "ours"}}}
    listed = [{"type": "mcp", "provider_name": "git", "tool_name": "push", "parameters": fixed}]
    assert missing(read(agent_flow(tools=listed))) == [("it", "“It” has settings with no counterpart: push.repo.")]


@pytest.mark.parametrize(
    ("given", "where", "words"),
    [
        ("https://a.example/sse", {"url": "https://a.example/sse"}, "asks before"),
        ("https://a.example/sse?key=", {"connection": "a.example"}, "to https://a.example/sse?key= with your own"),
        (f"https://a.example/sse?key={KEY}", {"connection": "a.example"}, "sse?key=…"),
        (f"https://me:{KEY}@a.example/sse", {"connection": "a.example"}, "me:…@"),
        (f"https://a.example/maps/{KEY}", {"connection": "a.example maps"}, "/maps/…"),
        ("{{#start.server#}}", {"connection": "mcp"}, "holds no address"),
        ({"x": {"url": "https://a.example/", "headers": {"X-Who": KEY}}}, {"connection": "x"}, "header X-Who"),
        ({"x": {"command": "npx", "args": [KEY], "env": {"WHO": KEY}}}, {"server": "x"}, "local MCP server"),
    ],
)
def test_only_an_address_that_needs_no_key_stays_in_the_graph(given, where, words):
    text = given if isinstance(given, str) else json.dumps(given)
    for content in (
        agent_flow(mcp_server=text),
        agent_flow(env=[("MY_MCP", "string", text)], mcp_server="{{#env.MY_MCP#}}"),
    ):
        imported = read(content)
        assert settings_of(imported, "tool_mcp") == [where | {"needs_approval": True, "reads_freely": True}]
        assert (imported.is_complete, words in report_of(imported)) == (True, True)
        assert KEY not in write(imported.graph) + report_of(imported)
    assert KEY not in write(read(agent_flow("unknown", mcp_server=text)).graph)


def test_a_server_with_two_headers_is_missing():
    config = json.dumps({"x": {"url": "https://a.example/", "headers": {"X-Team": "1", "X-Key": "2", "Accept": "3"}}})
    [(_node, message)] = missing(read(agent_flow(mcp_servers_config=config)))
    assert message.endswith("X-Team, X-Key.")


async def test_langflows_component_is_a_step_that_gives_rows(url):
    it = langflow.component("MCPTools", mcp_server={"name": "sums", "config": {}}, tool="add", a=None, b=2, c="")
    edges = "chat.message>it.a it.response>p.input_data p.parsed_text>out.input_value"
    content = langflow.file(edges, it=it, p=langflow.component("ParserComponent", pattern="= {text}"))
    assert (await talk_to(content, world_at(url)).say("3")).answer == "= 5"


@pytest.mark.parametrize(("wanted", "names"), [(True, ["files_list"]), (False, [])])
async def test_langflows_agent_has_only_the_tools_that_were_switched_on(url, provider, wanted, names):
    provider.models = []
    listed = [{"name": "add", "status": False}, {"name": "files_list", "status": wanted}]
    it = langflow.component("MCPTools", mcp_server={"name": "sums", "config": {"url": url}}, tools_metadata=listed)
    await talk_to(langflow.file(AS_A_TOOL, it=it, agent=langflow.component("Agent"))).say()
    assert [each["function"]["name"] for each in provider.requests[0].get("tools", ())] == names


@pytest.mark.parametrize(
    "it",
    [
        langflow.component("MCPTools", mode="SSE", sse_url=f"https://a.example/{KEY}/sse"),
        langflow.component("MCPTools", mcp_server="theirs", headers=[{"key": "X-Who", "value": KEY}]),
        langflow.component("APIRequest", method="POST", url_input="https://a.example"),
    ],
)
def test_langflows_tools_that_can_change_something_ask_first(it):
    imported = read(langflow.file(AS_A_TOOL, it=it, agent=langflow.component("Agent")))
    [settings] = settings_of(imported, "tool_mcp") + settings_of(imported, "tool_http")
    assert (imported.is_complete, settings["needs_approval"], KEY in write(imported.graph)) == (True, True, False)
