"""What is read from an OpenAPI document, what is kept of it, and what a model is told."""

import json

import pytest
import yaml

from graphs.engine.phrases import Failure
from graphs.nodes.tool_openapi import changes_something
from graphs.web.openapi.document import MOST_OPERATIONS, document_of
from graphs.web.openapi.offered import SCHEMA_CHARS
from graphs.web.openapi.reducing import reduce
from tests.support.graphs import node
from tests.support.openapi import JSON, NUMBER, TEXT, body, many, one, orders, parameter, record, ref, spec
from tests.support.running import plan

AGENT = "start.output>agent.input model.llm>agent.llm api.extension>agent.extensions agent.output>out.input"
SERVER = "https://shop.example"


def reduced(document):
    return reduce(json.dumps(document).encode())


def schema_of(document):
    """It is the same before and after the document is reduced."""
    before, after = (document_of(each).operations["it"].schema for each in (document, reduced(document)))
    assert before == after
    return after


def taking(schema, **schemas):
    return spec(one("post", requestBody=body(schema)), components={"schemas": schemas})


def test_ids_have_no_space_or_comma_and_do_not_depend_on_order():
    names = {"/a/{id}": None, "/b": "list all, fast", "/c": "twice", "/d": "twice", "/e-f": None, "/e/f": None}
    paths = {path: {"get": {"operationId": name}} for path, name in names.items()}
    ids, backwards = (
        {each.path: each.id for each in document_of(spec(dict(order))).operations.values()}
        for order in (paths.items(), reversed(paths.items()))
    )
    assert ids == backwards
    assert list(ids.values())[:4] == ["get_a_id", "list_all_fast", "twice_get_c", "twice_get_d"]
    assert len(set(ids.values())) == 6
    assert document_of(spec(paths)).named("list all, fast").path == "/b"


def test_credentials_and_the_headers_of_the_transport_are_not_offered():
    headers = ("Authorization", "host", "Cookie", "X-HTTP-Method-Override", "x-key", "X-Trace")
    parameters = [*(parameter(name, "header") for name in headers), parameter("key"), parameter("sid", "cookie")]
    schemes = {"a": parameter("X-Key", "header", type="apiKey"), "b": parameter("key", type="apiKey")}
    document = spec(one(parameters=parameters), components={"securitySchemes": schemes})
    assert list(schema_of(document)["properties"]) == ["X-Trace"]


def test_a_schema_is_offered_in_the_words_of_json_schema():
    order = record(
        "id",
        "count",
        id=NUMBER | {"readOnly": True},
        count=NUMBER | {"minimum": 0, "exclusiveMinimum": True, "example": 3},
        state={"type": "string", "enum": ["open"], "nullable": True},
        code={"anyOf": [TEXT | {"pattern": "^\\p{L}$"}, {"type": "null"}]},
        kind={"const": "order"},
    )
    assert schema_of(taking({"allOf": [ref("Order"), {"required": ["kind"]}]}, Order=order)) == {
        "type": "object",
        "properties": {
            "count": {"type": "integer", "exclusiveMinimum": 0},
            "kind": {"enum": ["order"]},
            "state": {"type": ["string", "null"], "enum": ["open", None]},
            "code": {"type": ["string", "null"], "description": "Pattern: ^\\p{L}$"},
        },
        "required": ["count", "kind"],
    }


def test_a_cycle_ends_where_it_closes():
    schemas = {"Tree": record(name=TEXT, parts=many(ref("Tree"))), "A": ref("B"), "B": {"allOf": [ref("A")]}}
    offered = schema_of(taking(record(tree=ref("Tree"), loop=ref("A")), **schemas))["properties"]
    again = {"type": "object", "description": "It has the form of the one that it is in."}
    assert offered == {"tree": record(name=TEXT, parts=many(again)), "loop": {}}


@pytest.mark.parametrize("join", ["properties", "oneOf", "allOf"])
def test_references_that_multiply_give_a_small_schema(join):
    def level(below):
        return record(**{f"p{n}": below for n in range(20)}) if join == "properties" else {join: [below] * 20}

    schemas = {f"S{n}": level(ref(f"S{n + 1}")) for n in range(25)} | {"S25": TEXT}
    offered = schema_of(taking(record("top", "name", top=ref("S0"), name=TEXT, note=TEXT), **schemas))
    assert len(json.dumps(offered)) < SCHEMA_CHARS
    assert (offered["properties"]["name"], offered["properties"]["note"]) == (TEXT, TEXT)


def test_a_reference_into_a_response_survives_reducing():
    answer = {"200": {"description": "", "content": {JSON: {"schema": record(description=TEXT, example=NUMBER)}}}}
    shared = {"$ref": "#/paths/~1it~1%7Bid%7D/post/responses/200/content/application~1json/schema"}
    document = spec(one("post", "/it/{id}", requestBody=body(shared), responses=answer))
    assert schema_of(document)["properties"] == {"id": TEXT, "description": TEXT, "example": NUMBER}


def test_reducing_drops_responses_and_what_only_they_use():
    kept = json.loads(reduce(orders().encode()))
    assert list(kept["components"]["schemas"]) == ["Order"]
    assert kept["paths"]["/orders/{number}"]["get"]["responses"] == {"default": {"description": ""}}


HAND_WRITTEN = """\
# Магазин
swagger: 2.0
info: {title: Магазин, version: 2026-01-02}
paths:
  /it:
    get:
      operationId: it
      parameters:
        - {name: on, in: query, type: string, enum: [on, no, 2026-01-02, 012, 7]}
      responses:
        200: {description: "Fine \x92"}
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_yaml_is_read_as_its_author_meant(encoding):
    document = document_of(reduce(HAND_WRITTEN.replace("\n", "\r\n").encode(encoding)))
    assert (document.title, document.version) == ("Магазин", "2026-01-02")
    assert document.operations["it"].schema["properties"]["on"]["enum"] == ["on", "no", "2026-01-02", "012", "7"]


BOMB = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("<!doctype html><title>Swagger UI</title>", "This is a web page."),
        ('{\n"openapi": "3.0.0",\n"paths": {', "Mend line 3."),
        ("openapi: 3.0.0\npaths: [", "Mend line"),
        ('{"name": "a package"}', "not an OpenAPI document"),
        ('{"swagger": "1.2"}', "Version 1.2 is not read."),
        ("openapi: 3.1.0", "no operations"),
        (json.dumps(spec({"/a": {"$ref": "a.yaml"}})), "Its paths are in other files"),
        (BOMB, "expands to too much data"),
        (json.dumps(spec({f"/{n}": {"get": {}} for n in range(MOST_OPERATIONS + 1)})), "more than 5000 operations"),
    ],
    ids=lambda text: text[:20],
)
def test_a_broken_document_gets_a_sentence(content, words):
    with pytest.raises(Failure, match=words):
        reduce(content.encode())


def damaged(value):
    """Each copy of the value in which one part is of another type."""
    yield from (None, 1, True, "x", [], ["x", None], [{}], {}, {"$ref": 1})
    if isinstance(value, dict):
        yield from (value | {key: each} for key in value for each in damaged(value[key]))
    elif isinstance(value, list):
        yield from ([each, *value[1:]] for each in damaged(value[0]))


@pytest.mark.parametrize("text", [orders(SERVER), HAND_WRITTEN.replace("\x92", "").replace("2026-01-02", "x")])
def test_a_part_of_the_wrong_type_gives_operations_or_a_sentence(text):
    read = 0
    for document in damaged(yaml.safe_load(text)):
        plan(AGENT, api=node("tool_openapi", spec=document))
        try:
            read += bool(schemas := [each.schema for each in document_of(reduced(document)).operations.values()])
        except Failure:
            continue
        assert all(schema["type"] == "object" for schema in schemas)
    assert read > 100


@pytest.mark.parametrize(
    ("settings", "field", "words"),
    [
        ({}, "spec", "Upload a document"),
        ({"spec": orders(SERVER), "operations": ["getOrder", "gone"]}, "operations", "no operation “gone”"),
        ({"spec": orders("/v1")}, "url", "no whole address"),
        ({"spec": spec(one("post")), "url": SERVER}, "operations", "No operation of the document only reads."),
        (
            {"spec": reduced(taking({"$ref": "models.yaml#/Pet"})), "operations": ["it"], "url": SERVER},
            "operations",
            "“it” needs “models.yaml#/Pet”, which is not in the document.",
        ),
    ],
)
def test_the_checker_says_what_is_missing(settings, field, words):
    [problem] = plan(AGENT, api=node("tool_openapi", **settings)).problems
    assert problem.field == field
    assert words in str(problem.message)


@pytest.mark.parametrize(("names", "changes"), [([], False), (["getOrder", "gone"], False), (["deleteOrder"], True)])
def test_it_is_known_whether_the_chosen_operations_change_something(names, changes):
    assert changes_something({"spec": orders(), "operations": names}) is changes


def test_a_description_says_which_arguments_are_required_in_turn():
    either = record(id=NUMBER, owner=TEXT, name=TEXT) | {
        "oneOf": [{"required": ["id"]}, {"required": ["owner", "name"]}]
    }
    document = spec(one("post", summary="Adds it", description="At once.", requestBody=body(either)))
    described = document_of(reduced(document)).operations["it"].description
    assert described == "Adds it. At once. Give id, or owner and name. (POST /it)"
