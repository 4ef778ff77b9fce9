"""What programs and people find is what was published, whatever has become of the draft."""

from chat.api.mcp.graphs_as_tools import tools_of
from graphs.infra.database import in_database
from graphs.models import Publication
from tests.support.graphs import document, node


async def test_the_published_name_holds_until_the_draft_is_published_again(program, signed_in, ada):
    route = await program.deploy(name="Bot")
    await program.put(route, json=document(name="Experiment"))

    async def is_known_as(name):
        asked = {"model": name, "messages": [{"role": "user", "content": "Hi"}]}
        pages = [await in_database(signed_in.get, url) for url in ("/assistants/", f"{route}/chat/")]
        [(tool_name, tool)] = (await in_database(tools_of, ada)).items()
        return {
            (await program.post("http://localhost/v1/chat/completions", json=asked)).status_code == 200,
            (await program.get("http://localhost/v1/models")).json()["data"][0]["name"] == name,
            tool.title == name,
            tool_name.startswith(name.lower()),
            *(f">{name}<" in page.text for page in pages),
        }

    assert (await is_known_as("Bot"), await is_known_as("Experiment")) == ({True}, {False})
    await program.do(f"{route}/publish")
    assert (await is_known_as("Bot"), await is_known_as("Experiment")) == ({False}, {True})


async def test_a_program_can_publish_only_the_revision_that_it_stored_and_is_told_what_went_live(program):
    await program.do("/graphs", **document(name="Helper", model=node("llm", connection="Claude")))
    calling = document("start.output>it.input it.output>out.input", it=node("subgraph", graph="Helper"))
    route = f"/graphs/{(await program.do('/graphs', **calling))['id']}"
    await program.put(route, json=calling | {"name": "Edited"})
    assert (await program.post(f"{route}/publish", headers={"If-Match": '"1"'})).status_code == 412
    assert not await Publication.objects.aexists()

    reply = (await program.post(f"{route}/publish", headers={"If-Match": '"2"'})).json()
    assert reply["calls"] == [{"name": "Helper", "revision": 1}]
    assert reply["missing"] == ["There is no connection named “Claude”."]


async def test_a_program_that_publishes_is_told_which_state_and_variables_went(program):
    def declaring(name):
        return node("entry", variables=[{"name": name}, {"name": "kept"}], state=[{"name": f"last_{name}"}])

    route = await program.deploy(start=declaring("city"))
    await program.put(route, json=document(start=declaring("town")))
    reply = await program.do(f"{route}/publish")
    assert (reply["dropped_variables"], reply["dropped_state"]) == (["city"], ["last_city"])
