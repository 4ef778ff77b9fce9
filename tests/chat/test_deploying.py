"""Graphs through the API, and its tokens."""

import json
from datetime import timedelta
from pathlib import Path

import jsonschema
import pytest
from django.utils import timezone

from graphs.editing import edits
from graphs.infra.database import in_database
from graphs.models import ApiToken, Graph, Publication
from tests.support.graphs import CHAT, document, node
from tests.support.programs import Program

EXAMPLES = Path(__file__).parents[2] / "examples"


def saying(words, name="Test"):
    return document(CHAT, name, reply=node("llm_response", instructions=words))


async def test_a_file_replaces_the_draft_as_one_edit_and_keeps_its_link_and_its_arranging(program, ada):
    route = await program.deploy()
    await Publication.objects.aupdate(link="open")
    graph = await Graph.objects.aget()
    await in_database(edits.apply, graph, ada, {"op": "move", "positions": {"out": [900, 40]}})
    before = await program.get(route)

    revisions = [(await program.put(route, json=saying("Be brief.", "Bot"))).json()["revision"] for _twice in range(2)]
    after = await program.get(route)
    nodes = {each["id"]: each for each in after.json()["nodes"]}
    assert (revisions, after.headers["etag"], after.json()["name"]) == ([3, 3], '"3"', "Bot")
    assert (nodes["reply"]["settings"], nodes["out"]["position"]) == ({"instructions": "Be brief."}, [900, 40])
    assert (await Publication.objects.aget()).link == "open"

    await in_database(edits.apply, graph, ada, {"op": "undo"})
    assert (await program.get(route)).text == before.text


@pytest.mark.parametrize(
    ("tag", "status"), [('"2"', 200), ('W/"2"', 200), ("2", 200), ("*", 200), ('"1"', 412), ("", 412)]
)
async def test_a_draft_that_was_edited_since_is_not_replaced(program, tag, status):
    route = await program.deploy()
    await program.put(route, json=saying("Theirs"))
    assert (await program.put(route, json=saying("Mine"), headers={"If-Match": tag})).status_code == status
    assert ("Mine" in (await program.get(route)).text) == (status == 200)


async def test_a_name_that_another_graph_has_is_no_reason_to_refuse(program):
    _first, second = await program.deploy(), await program.deploy()
    assert (await program.put(second, json=saying("New"))).json()["name"] == "Test 2"


async def test_what_the_team_lacks_is_named(program):
    nodes = {"model": node("llm", connection="Claude"), "sub": node("subgraph", graph="Helper")}
    stored = await program.do("/graphs", **document(f"{CHAT} start.output>sub.input", **nodes))
    said = " ".join(problem["message"] for problem in stored["problems"])
    assert "no connection named “Claude”" in said and "no graph named “Helper”" in said


@pytest.mark.parametrize(
    ("body", "cause"),
    [(b"", "empty"), (b"{", "line 1"), (json.dumps(document() | {"nodez": []}).encode(), "“nodez” is unknown")],
)
async def test_a_bad_file_is_refused_with_its_cause_and_stores_nothing(program, body, cause):
    response = await program.post("/graphs", content=body)
    assert response.status_code == 422 and cause in response.json()["error"]["message"]
    assert not await Graph.objects.aexists()


async def test_a_token_that_has_expired_opens_nothing(program):
    await ApiToken.objects.aupdate(expires_at=timezone.now() + timedelta(minutes=1))
    routes = ("/graphs", "http://localhost/v1/models")
    assert [(await program.get(route)).status_code for route in routes] == [200, 200]
    await ApiToken.objects.aupdate(expires_at=timezone.now())
    assert [(await program.get(route)).status_code for route in routes] == [401, 401]


async def test_the_schema_of_the_file_takes_every_example_and_finds_a_wrong_setting():
    validator = jsonschema.Draft202012Validator((await Program().get("/graph.schema.json")).json())
    validator.check_schema(validator.schema)
    for path in EXAMPLES.iterdir():
        validator.validate(json.loads(path.read_text()))
    for wrong in (node("llm", temperature="hot"), node("llm", temprature=1), node("lmm")):
        assert not validator.is_valid(document(model=wrong))
