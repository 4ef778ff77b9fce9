"""Graphs follow what they name to its new name, and are named themselves before it is deleted."""

import pytest
from asgiref.sync import async_to_sync
from django.urls import reverse

from graphs.editing import edits, library, versions
from graphs.editing.drafts import draft_of
from graphs.models import own_team
from graphs.publishing import launches
from graphs.services import TeamServices
from tests.support import graphs
from tests.support.graphs import CHAT, node

pytestmark = pytest.mark.django_db(transaction=True)

ADDRESS = {"base_url": "https://example.test/v1", "timeout": 30}
STEP = "start.output>it.input it.output>out.input"


def setting(graph, key, name):
    graph.refresh_from_db()
    return draft_of(graph).plan.nodes[key].settings[name]


@pytest.fixture
def connection(ada):
    return own_team(ada).connections.create(name="old", provider="compatible", **ADDRESS)


@pytest.fixture
def callee(stored):
    return stored(name="Helper")


@pytest.fixture
def caller(stored, callee):
    return stored(STEP, name="Caller", it=node("subgraph", graph="Helper"))


def test_drafts_and_published_versions_follow_a_connection(signed_in, stored, connection, ada):
    launches.publish(graph := stored(CHAT, model=node("llm", connection="old")), ada)
    for name in ("newer", "newest"):
        signed_in.post(reverse("connection", args=[connection.pk]), {"name": name, **ADDRESS})
    assert setting(graph, "model", "connection") == "newest"
    assert async_to_sync(TeamServices(graph.team_id, None).connection)("old").name == "newest"


def test_deleting_a_connection_first_names_graphs_and_bases(signed_in, stored, connection, ada):
    published = stored(CHAT, name="Live one", model=node("llm", connection="old"))
    launches.publish(published, ada)
    edits.apply(published, ada, {"op": "settings", "node": "model", "settings": {"connection": None}})
    stored(CHAT, name="Unrelated")
    connection.team.knowledge_bases.create(name="Manuals", connection="old")
    page = signed_in.post(reverse("connection_delete", args=[connection.pk]), {"ask": ""}).text
    assert [name in page for name in ("Live one", "Manuals", "Unrelated")] == [True, True, False]
    assert connection.team.connections.exists()


def test_graphs_follow_a_knowledge_base_and_its_model_can_be_corrected(signed_in, stored, connection):
    base = connection.team.knowledge_bases.create(name="Manuals", connection="old", model="mistyped")
    failed = base.documents.create(name="a.txt", state="failed")
    graph = stored(STEP, name="Asker", it=node("knowledge_search", knowledge="Manuals"))
    signed_in.post(base.get_absolute_url(), {"name": "Guides", "connection": "old", "model": "right"})
    failed.refresh_from_db()
    assert (setting(graph, "it", "knowledge"), failed.state) == ("Guides", "waiting")
    base.documents.update(state="ready")
    signed_in.post(base.get_absolute_url(), {"name": "Guides", "connection": "old", "model": "another"})
    assert (connection.team.knowledge_bases.get().model, base.documents.get().state) == ("another", "waiting")
    assert "Asker" in signed_in.post(reverse("knowledge_delete", args=[base.pk]), {"ask": ""}).text


def test_a_caller_follows_a_graphs_rename_and_its_undo(signed_in, callee, caller, ada):
    edits.apply(callee, ada, {"op": "rename", "name": "Aide"})
    assert setting(caller, "it", "graph") == "Aide"
    edits.apply(callee, ada, {"op": "undo"})
    assert setting(caller, "it", "graph") == "Helper"
    assert "Caller" in signed_in.post(reverse("graph_delete", args=[callee.pk]), {"ask": ""}).text


def test_a_private_graphs_new_name_is_not_written_into_others_graphs(team, ada, bob):
    private = library.create_graph(team, bob, graphs.graph(name="Helper"), shared=False)
    theirs = library.create_graph(team, ada, graphs.graph(STEP, it=node("subgraph", graph="Helper")), shared=False)
    edits.apply(private, bob, {"op": "rename", "name": "Aide"})
    assert setting(theirs, "it", "graph") == "Helper"


def test_whether_a_publication_has_changed_goes_by_content(signed_in, callee, caller, ada):
    launches.publish(caller, ada)
    library.delete(caller)
    library.restore(caller)
    edits.apply(callee, ada, {"op": "rename", "name": "Aide"})
    assert "has not changed" in signed_in.get(reverse("publication", args=[caller.pk])).text
    edits.apply(callee, ada, {"op": "set", "node": "reply", "field": "settings.system", "value": "Be brief."})
    page = signed_in.get(reverse("publication", args=[caller.pk])).text
    assert ("has changed since: Aide" in page, "has not changed" in page) == (True, False)


def test_a_name_that_a_publication_still_uses_cannot_go_to_something_else(signed_in, stored, connection, ada):
    launches.publish(graph := stored(CHAT, model=node("llm", connection="old")), ada)
    signed_in.post(reverse("connection", args=[connection.pk]), {"name": "newer", **ADDRESS})
    another = reverse("connection_new", args=[connection.team_id, "compatible"])
    assert "still refers to “newer” by this name" in signed_in.post(another, {"name": "old", **ADDRESS}).text
    graph.refresh_from_db()
    launches.publish(graph, ada)
    assert signed_in.post(another, {"name": "old", **ADDRESS}).status_code == 302


def test_a_restored_version_calls_a_graph_by_its_name_of_today(callee, caller, ada):
    edits.apply(callee, ada, {"op": "rename", "name": "Aide"})
    versions.restore(caller, ada, 1)
    assert setting(caller, "it", "graph") == "Aide"
