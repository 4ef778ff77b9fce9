import pytest
from jsonschema import validate

from graphs.providers.connection import Connection
from graphs.providers.tool_parameters import as_offered, offered_name, with_own_names
from tests.support.graphs import node
from tests.support.hosted import messages
from tests.support.provider import tool_call
from tests.support.running import World, run

AGENT = "start.output>agent.input model.llm>agent.llm tool.extension>agent.extensions agent.output>out.input"
TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
WEATHER = node("tool_code", name="weather", parameters=[{"name": "город", "description": "Где"}], code="город")


def having(*required, **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


@pytest.mark.parametrize(
    ("schema", "offered", "valid"),
    [
        (having("a", a=TEXT), having("a", a=TEXT), [{"a": ""}]),
        ({}, {"type": "object", "properties": {}}, [{}]),
        (
            having("a", a=TEXT, b=TEXT, c=TEXT) | {"anyOf": [{"required": ["b"]}, {"required": ["c"]}]},
            having("a", a=TEXT, b=TEXT, c=TEXT),
            [{"a": "", "b": ""}, {"a": "", "c": ""}],
        ),
        (
            {"oneOf": [having("id", "a", id=TEXT, a=TEXT), having("id", id=NUMBER)]},
            having("id", id={"anyOf": [TEXT, NUMBER]}, a=TEXT),
            [{"id": "", "a": ""}, {"id": 1}],
        ),
        (
            {"allOf": [{"$ref": "#/$defs/A"}, having("b", b=NUMBER)], "$defs": {"A": having("a", a=TEXT)}},
            having("a", "b", a=TEXT, b=NUMBER) | {"$defs": {"A": having("a", a=TEXT)}},
            [{"a": "", "b": 1}],
        ),
        (having(a=True, b=False), having(a={}), [{"a": [1]}]),
    ],
)
def test_a_schema_becomes_one_object_that_allows_all_that_it_did(schema, offered, valid):
    assert as_offered(schema) == offered
    for arguments in valid:
        validate(arguments, schema)
        validate(arguments, offered)


def test_references_that_go_round_come_to_an_end():
    loop = {"anyOf": [{"$ref": "#/$defs/A"}] * 2, "properties": {"a": TEXT}}
    assert as_offered({"$ref": "#/$defs/A", "$defs": {"A": loop}})["properties"].keys() == {"a"}


def test_names_that_differ_stay_apart_and_come_back():
    names = ["город", "страна", "a b", "a+b", "x" * 65, "plain"]
    schema = having(*names, **dict.fromkeys(names, TEXT))
    offered = as_offered(schema)
    assert offered["required"] == list(offered["properties"])
    assert with_own_names(dict(zip(offered["properties"], names, strict=True)), schema) == {n: n for n in names}


async def test_claude_takes_a_parameter_with_a_russian_name(provider):
    claude = messages.Claude(provider)
    world = World(connections={"default": Connection("it", "anthropic", provider.url, model="claude-opus-5-5")})
    assert ((await run(AGENT, world=world, tool=WEATHER)).status, claude.refused) == ("ok", [])
    [parameter] = provider.requests[0]["tools"][0]["input_schema"]["properties"].values()
    assert parameter["description"] == "город. Где"


@pytest.mark.parametrize("name", [offered_name("город"), "город"])
async def test_the_tool_and_the_trace_have_the_parameters_own_name(provider, name):
    provider.script(tool_call("weather", {name: "Казань"}))
    turn = await run(AGENT, tool=WEATHER)
    assert (turn.answer, turn.of("tool_called")[0]["arguments"]) == ("tool said: Казань", {"город": "Казань"})
