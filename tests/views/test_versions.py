import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from graphs.editing import edits, versions
from graphs.editing.drafts import draft_of
from graphs.models import Graph
from tests.support.graphs import CHAT, node


@pytest.fixture
def graph(stored, ada):
    """Revision 2 sets a prompt, 3 adds a delay, 4 deletes the model."""
    graph = stored(CHAT, reply=node("llm_response", system="Be brief."))
    edits.apply(graph, ada, {"op": "set", "node": "reply", "field": "settings.system", "value": "Be kind."})
    edits.apply(graph, ada, {"op": "add", "type": "delay", "position": [0, 500]})
    edits.apply(graph, ada, {"op": "delete", "nodes": ["model"]})
    return graph


def test_history_says_who_changed_what(signed_in, graph):
    page = signed_in.get(f"/graphs/{graph.pk}/history/").text
    assert page.index("Deleted model") < page.index("Added delay") < page.index("Changed reply: system")
    assert page.count("ada ·") == 3


def test_the_difference_marks_nodes_and_wires(signed_in, graph):
    page = signed_in.get(f"/graphs/{graph.pk}/history/compare/?from=1")
    assert page.context["marks"] == {
        "reply": "changed",
        "delay": "added",
        "model": "removed",
        "model.llm->reply.llm": "removed",
    }
    assert "Be brief." in page.text and 'data-node="model"' in page.text
    assert signed_in.get(f"/graphs/{graph.pk}/history/compare/?from=99").status_code == 404


def test_a_named_version_is_restored_and_that_can_be_undone(signed_in, graph, ada):
    signed_in.post(f"/graphs/{graph.pk}/history/name/", {"name": "Broken"})
    named = draft_of(graph).file()
    versions.restore(graph, ada, 1)
    first = draft_of(graph).file()
    assert "Be brief." in first and "delay" not in first
    signed_in.post(f"/graphs/{graph.pk}/history/{graph.versions.get(name='Broken').revision}/restore/")
    assert draft_of(Graph.objects.get()).file() == named
    edits.apply(graph, ada, {"op": "undo"})
    assert draft_of(graph).file() == first


def test_a_graph_with_an_error_is_not_published(signed_in, graph):
    page = signed_in.post(f"/graphs/{graph.pk}/publication/publish/", follow=True).text
    assert "needs a model" in page and "Not published" in page


def test_export_and_import_round_trip_exactly(signed_in, stored, tmp_path):
    nodes = {
        "odd": node("from_the_future", z=1, a=[1.0, True, "\0"]),
        "data": node("constant", value={"b": 1, "a": "я"}),
    }
    graph = stored(f"{CHAT}=off odd.x>reply.system data.data>reply.history=execute_data", **nodes)
    exported = signed_in.get(f"/graphs/{graph.pk}/export/").content
    signed_in.post(f"/graphs/{graph.pk}/delete/")
    url = signed_in.post(f"/teams/{graph.team_id}/import/", {"file": SimpleUploadedFile("g.json", exported)}).url
    assert signed_in.get(f"{url}export/").content == exported
    assert [edge["edgeType"] for edge in json.loads(exported)["edges"]][-2:] == [None, "execute_data"]

    signed_in.post(f"{url}delete/")
    (tmp_path / "g.json").write_bytes(exported)
    call_command("import", tmp_path / "g.json", "--owner", "ada", stdout=(printed := io.StringIO()))
    call_command("export", printed.getvalue().split()[-1], stdout=(again := io.StringIO()))
    assert again.getvalue().encode() == exported
