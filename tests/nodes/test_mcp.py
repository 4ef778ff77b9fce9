import asyncio
import os
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest

from graphs.credentials.service import HttpService
from graphs.engine.step import NOT_DONE
from graphs.nodes.support.services import StdioServer
from graphs.providers.addresses import Reach
from tests.nodes.test_lineage import replayed
from tests.providers.test_hosted import CASES, world_of
from tests.support.graphs import node
from tests.support.provider import Refuse, tool_call
from tests.support.running import LOOPBACK, Talk, World, run
from tests.support.server import until

COMMAND = [sys.executable, "-P", str(Path(__file__).with_name("mcp_server.py"))]
AGENT = "start.output>agent.input model.llm>agent.llm mcp.extension>agent.extensions agent.output>out.input"


@pytest.fixture(scope="module")
def url():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        process = subprocess.Popen([*COMMAND, str(listener.fileno())], pass_fds=[listener.fileno()])
    yield address
    process.kill()
    process.wait()


@pytest.fixture(autouse=True)
def _no_script_is_used_up_by_a_list_of_models(provider):
    provider.models = []


def ask(world=None, **settings):
    return run(AGENT, world=world, mcp=node("tool_mcp", **settings))


def ask_locally(*command):
    return ask(World(stdio={"local": StdioServer(list(command), {"GIVEN": "yes"})}), server="local")


def why_away(turn):
    """The agent has answered all the same."""
    [remark] = turn.of("note", in_chat=True)
    assert (turn.answer, "so the agent went on without" in remark["text"]) == ("echo: hi", True)
    return remark["cause"]


def has_ended(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return True
    return False


async def test_the_chosen_tools_are_offered_and_called(provider, url):
    provider.script(tool_call("add", {"a": 2, "b": 3}), tool_call("always_fails", {}, "b", 1))
    turn = await ask(url=url, tools=["add", "always_fails"])
    add, _fails = (tool["function"] for tool in provider.requests[0]["tools"])
    assert (add["description"], add["parameters"]["required"]) == ("Adds two numbers.", ["a", "b"])
    assert turn.of("tool_returned", result="5", failed=False)
    assert "always.fails" in turn.of("tool_returned", failed=True)[0]["result"]


async def test_a_tool_is_chosen_by_its_real_name_even_beside_one_that_differs_by_a_dot(provider, url):
    provider.script(tool_call("files_list", {}), tool_call("files_list_2", {}, "b", 1))
    await ask(url=url, tools=["files.list", "files_list"])
    assert [message["content"] for message in provider.requests[-1]["messages"][-2:]] == ["a.md", "made"]


async def test_a_test_calls_only_the_tools_that_declare_themselves_read_only(provider, url):
    provider.script(tool_call("files_list", {}), tool_call("add", {"a": 2, "b": 3}, "b", 1))
    turn = Talk(AGENT, mcp=node("tool_mcp", url=url, tools=["files.list", "add"])).say()
    no_reply = AsyncMock(return_value=None)
    turn.run.evaluation_context = SimpleNamespace(allows_effects=False, earlier_reply=no_reply, keep_reply=no_reply)
    await turn
    assert [message["content"] for message in provider.requests[-1]["messages"][-2:]] == ["a.md", NOT_DONE]


async def test_a_tool_that_the_server_lacks_is_named_and_the_others_are_offered(provider, url):
    assert "has no tool “subtract”. It has: add, " in why_away(await ask(url=url, tools=["subtract", "add"]))
    assert [tool["function"]["name"] for tool in provider.requests[0]["tools"]] == ["add"]
    assert "cannot be reached now: subtract." in provider.requests[0]["messages"][0]["content"]


async def test_a_services_credential_arrives_and_is_never_shown(provider, url):
    provider.script(tool_call("credential", {}))
    world = World(services={"api": HttpService(url, "Authorization", "marker-9", LOOPBACK)})
    nodes = {"mcp": node("tool_mcp"), "api": node("http_service", service="api")}
    assert (await run(AGENT + " api.data>mcp.service", world=world, **nodes)).answer == "tool said: got Bearer …"


async def test_the_address_rule_holds(provider):
    assert "is a private address" in why_away(await ask(World(allowed=Reach()), url=provider.url))
    assert [seen.path for seen in provider.seen] == ["/v1/chat/completions"]


@pytest.mark.parametrize(
    ("status", "cause"), [(None, "The MCP server failed"), (401, "wants a credential"), (404, "Not Found")]
)
async def test_an_address_that_gives_no_mcp_session(provider, status, cause):
    provider.respond = lambda body: (Refuse(status),) if status and "messages" not in body else None
    assert cause in why_away(await ask(url=provider.url))


async def test_a_local_server_gets_only_its_own_environment_and_ends_with_the_step(provider):
    provider.script(tool_call("process", {}))
    pid, given, key = (await ask_locally(*COMMAND)).answer.removeprefix("tool said: ").split()
    assert (given, key) == ("yes", "None")
    await asyncio.to_thread(until, lambda: has_ended(int(pid)))


async def test_a_local_server_that_dies_is_a_failed_tool_and_is_started_again_for_the_next(provider):
    provider.script(tool_call("crash", {}))
    provider.script(tool_call("add", {"a": 2, "b": 3}))
    turn = await ask_locally(*COMMAND)
    assert turn.of("tool_returned")[0]["result"].startswith("Error: The MCP server failed")
    assert (turn.answer, "were not available" in turn.of("note", in_chat=True)[0]["text"]) == ("tool said: 5", True)


async def test_a_local_server_that_does_not_start(provider, tmp_path):
    for command in ([str(tmp_path / "missing")], [sys.executable, "-c", "pass"]):
        assert why_away(await ask_locally(*command)).startswith("The MCP server failed")


async def test_a_server_that_speaks_only_sse(provider, url):
    provider.script(tool_call("add", {"a": 2, "b": 3}))
    turn = await ask(url=url.replace("/mcp", "/sse"))
    assert (turn.error, turn.answer) == (None, "tool said: 5")


async def test_the_servers_instructions_join_the_system_prompt_once(provider, url):
    provider.script(tool_call("add", {"a": 2, "b": 3}))
    await ask(url=url)
    assert [body["messages"][0] for body in provider.requests] == [
        {"role": "system", "content": "Add before you subtract."}
    ] * 2


async def test_every_kind_of_content_reaches_the_model_and_only_a_given_link_can_be_read(provider, url):
    provider.script(tool_call("everything", {}))
    provider.script(tool_call("read_resource", {"uri": "notes://long"}))
    provider.script(tool_call("read_resource", {"uri": "notes://other"}))
    result, linked, other = (each["result"] for each in (await ask(url=url, tools=["everything"])).of("tool_returned"))
    assert result.splitlines() == [
        '&lt;resource_link uri="notes://other"/>',
        *('<resource uri="repo://a.md">', "# A", "</resource>"),
        *('<resource uri="repo://b.txt">', "Привет", "</resource>"),
        '<resource_link uri="notes://long" name="A note"/>',
        '<image type="image/png">4 bytes that are not text, and cannot be shown to you.</image>',
        '{"files": 2}',
    ]
    assert ("The whole note." in linked, other.startswith("Error: No tool has given")) == (True, True)
    assert [len(body["tools"]) for body in provider.requests] == [1, 2, 2, 2]


async def test_a_call_has_the_time_that_its_node_gives_it(provider, url):
    provider.script(tool_call("slow", {}))
    assert (await ask(url=url, timeout=1)).answer.endswith("did not answer within 1 s.")


@pytest.mark.parametrize("name", ["OpenAI", "OpenAI, older", "Claude", "Gemini", "Mistral"])
async def test_a_picture_reaches_the_model_and_the_chat_and_no_traced_request_holds_its_bytes(provider, url, name):
    hosted = CASES[name].stand_in(provider)
    turn = await ask(world_of(CASES[name], provider), url=url, tools=["screenshot"])
    assert (turn.error, hosted.refused, str(provider.requests[1]).count("iVBOR")) == (None, [], 1)
    assert turn.of("tool_returned")[0]["result"] == 'The home page\n<image name="screenshot.png"/>'
    assert [(file["name"], file["type"]) for file in turn.of("files_made")[0]["files"]] == [
        ("screenshot.png", "image/png")
    ]
    assert "iVBOR" not in str([event["request"] for event in turn.of("model_call")])


async def test_a_model_that_cannot_see_is_told_of_the_picture_and_is_sent_it_only_once(provider, url):
    provider.respond = lambda body: (Refuse(400, "image input is not supported"),) if "iVBOR" in str(body) else None
    provider.script(tool_call("screenshot", {}))
    provider.script(tool_call("add", {"a": 2, "b": 3}, "b"))
    turn = await ask(url=url)
    assert (turn.answer, ["iVBOR" in str(body) for body in provider.requests]) == (
        "tool said: 5",
        [False, True, False, False],
    )
    assert "screenshot.png is attached, but you cannot see it" in provider.requests[-1]["messages"][3]["content"]
    assert "cannot see pictures" in turn.of("note", in_chat=True)[0]["text"]


async def test_a_run_that_resumes_while_the_server_is_away_has_its_tools_and_results(provider, url):
    provider.script(tool_call("screenshot", {}))
    provider.script(tool_call("add", {"a": 2, "b": 3}, "b"))
    talk = Talk(AGENT, mcp=node("tool_mcp", url=url))
    _outcome, events = await replayed(talk, [])
    talk.world.allowed = Reach()
    last_result = max(place for place, event in enumerate(events) if event["event"] == "tool_returned")
    outcome, _added = await replayed(talk, events[:last_result])
    assert (outcome.finished["answer"], outcome.finished["remarks"]) == ("tool said: 5", [])
    assert provider.requests[-1] == provider.requests[-2]
