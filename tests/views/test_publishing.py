"""Publishing, rolling back and unpublishing say what they will do, and do only that."""

import html
import re

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from chat.evaluations.spec import Spec
from graphs.editing import edits, library
from graphs.engine.phrases import Failure
from graphs.models import Publication, Spending
from graphs.providers.prices import DOLLAR
from graphs.publishing import launches
from tests.support import graphs
from tests.support.graphs import CHAT, node

CALLING = "start.output>it.input it.output>out.input"


def hidden_fields(page, action):
    form = re.search(rf'<form[^>]* action="{action}".*?</form>', page, re.S)[0]
    found = re.findall(r'<input type="hidden" name="([^"]+)" value="([^"]*)"', form)
    return {name: html.unescape(value) for name, value in found}


class Tab:
    """A page as it was drawn. Posting one of its forms leads to the next page."""

    def __init__(self, client, route, graph):
        self.client, self.graph = client, graph
        self.text = client.get(reverse(route, args=[graph.pk])).text

    def submit(self, route, *arguments, form=None, **fields):
        self.action = reverse(route, args=[self.graph.pk, *arguments])
        hidden = hidden_fields(self.text, reverse(form, args=[self.graph.pk]) if form else self.action)
        self.text = self.client.post(self.action, hidden | fields, follow=True).text
        return self.text

    def confirm(self):
        assert self.asks
        self.text = self.client.post(self.action, hidden_fields(self.text, self.action), follow=True).text
        return self.text

    @property
    def asks(self):
        return "question-page" in self.text


def instruct(graph, user, words):
    edits.apply(graph, user, {"op": "set", "node": "reply", "field": "settings.instructions", "value": words})


def rename(graph, user, name):
    edits.apply(graph, user, {"op": "rename", "name": name})


def use_connection(graph, user, name):
    edits.apply(graph, user, {"op": "set", "node": "model", "field": "settings.connection", "value": name})


def live_revisions():
    return sorted(Publication.objects.get().versions().values_list("graph__name", "revision"))


@pytest.fixture
def helper(team, ada):
    return library.create_graph(team, ada, graphs.graph(name="Helper"))


@pytest.fixture
def caller(team, ada, helper):
    return library.create_graph(team, ada, graphs.graph(CALLING, name="Caller", it=node("subgraph", graph="Helper")))


@pytest.fixture
def connection(team):
    return team.connections.create(name="Claude", provider="compatible", base_url="https://example.com")


@pytest.mark.parametrize("published", ["helper", "caller"])
def test_a_colleagues_unseen_edit_is_shown_before_it_is_published(request, signed_in, bob, helper, published):
    tab = Tab(signed_in, "publication", request.getfixturevalue(published))
    instruct(helper, bob, "Half a thought")
    asked = tab.submit("publish")
    assert "Half a thought" in asked and "<li>bob</li>" in asked and not Publication.objects.exists()

    instruct(helper, bob, "A second thought")
    assert "A second thought" in tab.confirm() and not Publication.objects.exists()
    tab.confirm()
    assert ("Helper", 3) in live_revisions()


def test_ones_own_edit_and_a_colleagues_move_need_no_question(signed_in, ada, bob, helper):
    tab = Tab(signed_in, "publication", helper)
    instruct(helper, ada, "From my other tab")
    tab.submit("publish")
    edits.apply(helper, bob, {"op": "move", "positions": {"out": [900, 40]}})
    tab.submit("publish")
    assert live_revisions() == [("Helper", 3)]


def test_a_page_that_showed_tests_asks_about_ones_own_later_edit(signed_in, ada, helper):
    helper.cases.create(spec=Spec(["Hi"]).written())
    tab = Tab(signed_in, "publication", helper)
    instruct(helper, ada, "Untested")
    assert "Untested" in tab.submit("publish") and not Publication.objects.exists()


def test_an_edit_that_was_being_typed_as_the_page_was_drawn_is_shown(signed_in, bob, helper):
    typing = {"op": "set", "node": "reply", "field": "settings.instructions", "continues": True}
    edits.apply(helper, bob, typing | {"value": "Be"})
    tab = Tab(signed_in, "publication", helper)
    edits.apply(helper, bob, typing | {"value": "Be rude"})
    assert helper.edits.count() == 1
    assert "Be rude" in tab.submit("publish")


def test_a_colleagues_unseen_edit_is_shown_before_a_version_is_named(signed_in, bob, helper):
    tab = Tab(signed_in, "history", helper)
    instruct(helper, bob, "Half a thought")
    assert "Half a thought" in tab.submit("version_name", name="Good") and not helper.versions.exists()
    tab.confirm()
    assert helper.versions.values_list("name", "revision").get() == ("Good", 2)


def test_a_version_that_lacks_a_connection_does_not_replace_one_that_works(signed_in, ada, helper, caller, connection):
    use_connection(helper, ada, "Claude")
    launches.publish(caller, ada)
    first = caller.releases.get()
    use_connection(helper, ada, "default")
    launches.publish(caller, ada)
    connection.delete()
    page = Tab(signed_in, "publication", caller).submit("roll_back", first.pk, ask="")
    assert "no connection named “Claude”" in page and "live again" not in page

    use_connection(helper, ada, "Claude")
    with pytest.raises(Failure, match="no connection named “Claude”"):
        launches.publish(caller, ada)
    assert live_revisions() == [("Caller", 1), ("Helper", 3)]


def test_a_first_publication_names_what_it_lacks_before_and_after(signed_in, stored):
    nodes = {"it": node("knowledge_search", knowledge="Manuals"), "spare": node("llm", connection="Unused")}
    tab = Tab(signed_in, "publication", stored(CALLING, **nodes))
    asked = tab.submit("publish")
    assert "no knowledge base named “Manuals”" in asked and "Unused" not in asked
    assert not Publication.objects.exists()
    assert "no knowledge base named “Manuals”" in tab.confirm() and Publication.objects.exists()


def test_a_roll_back_shows_what_it_changes_and_keeps_the_published_name(signed_in, ada, helper):
    instruct(helper, ada, "Be kind")
    launches.publish(helper, ada)
    first = helper.releases.get()
    instruct(helper, ada, "Be rude")
    rename(helper, ada, "Aide")
    launches.publish(helper, ada)
    tab = Tab(signed_in, "publication", helper)
    assert '"added">Be kind' in tab.submit("roll_back", first.pk, ask="")
    assert "live again" in tab.confirm()
    assert Publication.objects.values_list("name", "version__revision").get() == ("Aide", 2)


def test_publishing_under_a_new_name_says_that_the_old_one_ends(signed_in, ada, helper):
    launches.publish(helper, ada)
    rename(helper, ada, "Aide")
    tab = Tab(signed_in, "publication", helper)
    assert "goes by the name “Helper”" in tab.text and "has not changed" not in tab.text
    assert "from “Helper” to “Aide”" in tab.submit("publish")
    tab.confirm()
    assert Publication.objects.get().name == "Aide"


def test_two_graphs_of_a_team_are_never_published_under_one_name(team, ada, helper):
    launches.publish(helper, ada)
    rename(helper, ada, "Aide")
    newcomer = library.create_graph(team, ada, graphs.graph(name="Helper"))
    with pytest.raises(Failure, match="still published as “Helper”"):
        launches.publish(newcomer, ada)
    library.delete(helper)
    launches.publish(newcomer, ada)
    library.restore(helper)
    assert dict(Publication.objects.values_list("graph", "name")) == {helper.pk: "Aide", newcomer.pk: "Helper"}


def test_releases_that_differ_only_in_a_called_graph_are_told_apart_and_compared(signed_in, ada, helper, caller):
    launches.publish(caller, ada)
    instruct(helper, ada, "Be brief")
    launches.publish(caller, ada)
    page = Tab(signed_in, "publication", caller).text
    assert re.findall(r"Calls (Helper \(\d\))", page) == ["Helper (2)", "Helper (1)"]
    newer, older = re.findall(r'\?from=(release-\d+)">Compare', page)
    for query in ({"from": older}, {"from": older, "to": newer}):
        compared = signed_in.get(reverse("compare", args=[caller.pk]), query).text
        assert "called graph “Helper”" in compared and "Be brief" in compared and "are the same" not in compared
    assert "are the same" in signed_in.get(reverse("compare", args=[caller.pk]), {"from": newer}).text


def test_a_private_called_graph_is_said_to_differ_and_is_not_shown(team, ada, bob):
    private = library.create_graph(team, ada, graphs.graph(name="Helper"), shared=False)
    caller = library.create_graph(team, ada, graphs.graph(CALLING, it=node("subgraph", graph="Helper")))
    launches.publish(caller, ada)

    release = f"release-{caller.releases.get().pk}"

    def compared():
        return bob.client.get(reverse("compare", args=[caller.pk]), {"from": release}).text

    assert "are the same" in compared()
    instruct(private, ada, "A secret")
    assert "cannot open differs" in compared() and "A secret" not in compared()


def test_the_links_budget_and_limits_outlast_unpublishing(signed_in, ada, helper):
    launches.publish(helper, ada)
    tab = Tab(signed_in, "publication", helper)
    tab.submit("public_link", per_minute=3, per_day=7, budget="2.00", takes_files="on")
    tab.submit("unpublish", form="publish")
    tab.confirm()
    Spending.objects.create(team=helper.team, graph=helper, origin="public", day=timezone.now().date(), cost=DOLLAR)
    tab.submit("publish")
    live = Publication.objects.get()
    assert (live.per_minute, live.per_day, live.budget, live.takes_files) == (3, 7, 2, True)
    assert (live.percent_used, live.link) == (50, "")


def test_revoking_asks_first_and_ends_only_the_link_that_it_asked_about(signed_in, ada, stored):
    launches.publish(graph := stored(CHAT), ada)
    Publication.objects.update(link="open")
    tab = Tab(signed_in, "publication", graph)
    assert "every site that embeds it" in tab.submit("public_link", revoke="open")
    assert Client().get("/chat/open/").status_code == 200
    tab.confirm()
    assert Client().get("/chat/open/").status_code == 404

    Publication.objects.update(link="second")
    tab = Tab(signed_in, "publication", graph)
    tab.submit("public_link", revoke="second")
    Publication.objects.update(link="third")
    assert "This is a newer one" in tab.confirm() and Publication.objects.get().link == "third"


def test_unpublishing_names_its_triggers_and_asks_again_if_a_link_was_made_meanwhile(signed_in, ada, helper):
    launches.publish(helper, ada)
    helper.triggers.create(maker=ada, kind="webhook", name="New orders")
    helper.triggers.create(maker=ada, kind="webhook", name="Resting", paused=True)
    tab = Tab(signed_in, "publication", helper)
    asked = tab.submit("unpublish", form="publish")
    assert ("New orders" in asked, "Resting" in asked, "stops working permanently" in asked) == (True, False, False)
    Publication.objects.update(link="open")
    assert "stops working permanently" in tab.confirm() and Publication.objects.exists()
    tab.confirm()
    assert not Publication.objects.exists()


def test_publishing_names_the_stored_state_that_a_rename_leaves_behind(signed_in, team, ada):
    state = [{"name": "cart", "scope": "user"}, {"name": "scratch", "scope": "run"}]
    graph = library.create_graph(team, ada, graphs.graph(start=node("entry", state=state)))
    launches.publish(graph, ada)
    edits.apply(graph, ada, {"op": "settings", "node": "start", "settings": {"state": [{"name": "basket"}]}})
    tab = Tab(signed_in, "publication", graph)
    asked = tab.submit("publish")
    assert (tab.asks, "cart" in asked, "scratch" in asked, live_revisions()) == (True, True, False, [("Test", 1)])


def test_publishing_names_a_variable_that_schedules_and_programs_can_no_longer_give(signed_in, team, ada):
    graph = library.create_graph(team, ada, graphs.graph(start=node("entry", variables=[{"name": "harbour"}])))
    launches.publish(graph, ada)
    edits.apply(graph, ada, {"op": "settings", "node": "start", "settings": {"variables": [{"name": "port"}]}})
    tab = Tab(signed_in, "publication", graph)
    asked = tab.submit("publish")
    assert (tab.asks, "harbour" in asked, live_revisions()) == (True, True, [("Test", 1)])
