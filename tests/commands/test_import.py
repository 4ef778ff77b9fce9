import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from graphs.models import ApiToken, Graph, Publication
from graphs.teams import membership
from tests.support.graphs import document, node


@pytest.fixture
def provod_import(ada, tmp_path):
    def call(content, *flags):
        """What it prints, and its warnings."""
        (path := tmp_path / "bot.json").write_text(json.dumps(content))
        printed, warned = StringIO(), StringIO()
        call_command("import", path, "--owner", "ada", *flags, stdout=printed, stderr=warned)
        return printed.getvalue().splitlines(), warned.getvalue()

    return call


def test_an_update_keeps_the_id_and_names_what_is_missing(provod_import, ada):
    team = membership.create_team("Lab", ada)
    graph = provod_import(document(), "--team", "Lab")[0][-1]
    changed = document(model=node("llm", connection="Claude"))
    printed, warned = provod_import(changed, "--update", graph, "--if-match", "1", "--publish")
    assert printed == ["Updated “Test” to revision 2.", graph] and "no connection named “Claude”" in warned
    assert (Graph.objects.get().team, Publication.objects.get().version.revision) == (team, 2)
    with pytest.raises(CommandError, match="edited since"):
        provod_import(document(), "--update", graph, "--if-match", "1")


def test_an_update_that_cannot_be_published_changes_nothing(provod_import):
    graph = provod_import(document())[0][-1]
    with pytest.raises(CommandError, match="cannot run yet"):
        provod_import(document("start.output>reply.input"), "--update", graph, "--publish")
    assert Graph.objects.get().revision == 1


def test_a_token_only_runs_unless_it_is_asked_to_manage(ada):
    for flags in ([], ["--scope", "manage", "--days", "30"]):
        call_command("token", "ada", *flags, stdout=StringIO())
    made = [(token.scope, bool(token.expires_at)) for token in ApiToken.objects.order_by("pk")]
    assert made == [("run", False), ("manage", True)]


def test_whoever_makes_a_token_is_told_which_graphs_are_reviewed(provod_import):
    for name in ("Open", "Private"):
        Graph.objects.filter(pk=provod_import(document(name=name), "--publish")[0][-1]).update(
            keeps_for_review=name == "Open"
        )
    call_command("token", "ada", stdout=StringIO(), stderr=(warned := StringIO()))
    assert warned.getvalue().endswith("for review: Open\n")


def test_publishing_names_the_graphs_that_go_live_too_and_what_they_lack(provod_import):
    provod_import(document(name="Helper", model=node("llm", connection="Claude")))
    calling = document("start.output>it.input it.output>out.input", it=node("subgraph", graph="Helper"))
    printed, warned = provod_import(calling, "--publish")
    assert printed[0] == "Published with “Helper” at revision 1, which it calls."
    assert "no connection named “Claude”" in warned
