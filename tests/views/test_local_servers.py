"""A local MCP server, with its secrets, serves only the teams that the administrator chose."""

from importlib import import_module

import pytest
from asgiref.sync import async_to_sync
from django.apps import apps
from django.urls import reverse

from graphs.editing import library
from graphs.engine.phrases import Failure
from graphs.lookup import names_of
from graphs.models import LocalMcpServer, own_team
from graphs.publishing import launches
from graphs.services import TeamServices
from graphs.teams import membership
from tests.support import graphs
from tests.views.test_control import post

AGENT = "start.output>agent.input model.llm>agent.llm tool.extension>agent.extensions agent.output>out.input"


@pytest.fixture
def server(db):
    return LocalMcpServer.objects.create(name="files", command="serve")


def using(team, author, name="files"):
    return library.create_graph(team, author, graphs.graph(AGENT, tool=graphs.node("tool_mcp", server=name)))


def test_only_a_chosen_team_is_offered_it_and_can_start_it(transactional_db, admin_client, server, team, ada):
    assert "No team can start it yet" in admin_client.get(reverse("administration")).text
    for _click in range(2):
        post(admin_client, "administration", teams="add", server=server.pk, team=team.pk)
    assert [names_of("stdio", each.pk, ada) for each in (team, own_team(ada))] == [["files"], []]
    assert async_to_sync(TeamServices(team.pk, ada).stdio_server)("files") == server.resolve()
    for team_id in (own_team(ada).pk, None):
        with pytest.raises(Failure, match="has given this team no local MCP server"):
            async_to_sync(TeamServices(team_id, ada).stdio_server)("files")


def test_taking_it_away_or_deleting_it_first_counts_the_graphs_that_will_fail(admin_client, server, team, ada):
    server.teams.add(team)
    using(team, ada)
    fields = {"teams": "remove", "server": server.pk, "team": team.pk}
    assert "Private graphs: 1" in post(admin_client, "administration", **fields, ask="")
    assert "Private graphs: 1" in post(admin_client, "administration_remove", "server", server.pk, ask="")
    assert server.teams.exists()
    post(admin_client, "administration", **fields)
    assert not server.teams.exists()


def test_upgrading_keeps_it_for_the_teams_that_use_it(server, ada):
    draft, published, deleted, other = teams = [membership.create_team(name, ada) for name in "abcd"]
    server.teams.set(teams)
    using(draft, ada)
    launches.publish(graph := using(published, ada), ada)
    graph.nodes.filter(key="tool").update(settings={})
    library.delete(using(deleted, ada))
    using(other, ada, "another")
    server.teams.clear()
    import_module("graphs.migrations.0014_rights_of_existing_teams").grant_servers_in_use(apps, None)
    assert set(server.teams.all()) == {draft, published, deleted}
