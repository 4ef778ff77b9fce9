"""Several editors, each of whom catches up only now and then, must all end with what a fresh load shows."""

import random
import re

import pytest
from django.contrib.auth.models import User
from django.test import Client

from graphs.editing import drafts
from graphs.models import MemberRole

TYPES = ["template", "llm_response", "llm", "exit", "merge", "for_each", "constant"]


class Page:
    """Applies the server's fragments as the editor's script does."""

    def __init__(self, user, graph):
        self.client = Client()
        self.client.force_login(user)
        self.url, self.revision, self.shapes = graph.get_absolute_url(), 0, {}
        self.catch_up()

    def take(self, update):
        if update["whole"]:
            self.shapes = {}
        for html in re.split(r'(?=<div class="card[ "]|<div title=)', update["cards"] + update["lines"])[1:]:
            self.shapes[re.search(r'data-(?:node|wire)="(.*?)"', html)[1].replace("&gt;", ">")] = html
        for key in update["gone"]:
            del self.shapes[key]
        self.revision, self.problems = update["revision"], update["problems"]

    def catch_up(self):
        self.take(self.client.get(f"{self.url}changes/?since={self.revision}").json())

    def edit(self, operation):
        response = self.client.post(f"{self.url}edit/?since={self.revision}", operation, "application/json")
        assert response.status_code in (200, 409, 422), operation
        self.take(response.json())
        return response

    def random_operation(self, chance):
        nodes = sorted(key for key in self.shapes if "->" not in key)
        kind = chance.choice(["add", "move", "connect", "connect", "connect", "set", "delete", "cut", "undo", "redo"])
        if len(nodes) < 5 or (kind == "add" and len(nodes) < 12):
            return {"op": "add", "type": chance.choice(TYPES), "position": [chance.randrange(900), 0]}
        node, html = chance.choice(nodes), "".join(self.shapes[key] for key in nodes)
        ends = [
            re.findall(f'data-port="([^"]*)" data-side="{side}"', html) or ["no.port"] for side in ("output", "input")
        ]
        value = {
            "value": chance.choice(["{{ a }}", "{{ b }}", "{{"]),
            "field": "settings.template" if "template" in node else "label",
        }
        return {
            "move": {"op": "move", "positions": {node: [chance.randrange(900), chance.randrange(900)]}},
            "connect": {"op": "connect", "from": chance.choice(ends[0]), "to": chance.choice(ends[1])},
            "set": {"op": "set", "node": node, **value},
            "delete": {"op": "delete", "nodes": [node]},
            "cut": {"op": "delete", "wires": [chance.choice(sorted(self.shapes))]},
        }.get(kind, {"op": "redo" if kind == "redo" else "undo"})


@pytest.fixture
def pages(stored, ada):
    graph = stored()
    others = [User.objects.create_user(name) for name in ("bob", "eve")]
    for user in others:
        graph.team.memberships.create(user=user, role=MemberRole.EDITOR)
    return [Page(user, graph) for user in (ada, *others)]


@pytest.mark.slow
def test_a_thousand_interleaved_edits_leave_each_page_equal_to_a_fresh_load(pages):
    chance = random.Random(7)
    while max(page.revision for page in pages) <= 1000:
        page = chance.choice(pages)
        page.edit(page.random_operation(chance))
    for page in pages:
        page.catch_up()
    patched = [(page.shapes, page.problems) for page in pages]
    drafts._cache.clear()  # so that the fresh load reads the rows
    pages[0].revision = 0
    pages[0].catch_up()
    assert len(pages[0].shapes) > 5
    assert patched == [(pages[0].shapes, pages[0].problems)] * 3


def test_only_edits_to_the_same_field_conflict(pages):
    ada, bob, eve = pages
    system = {"op": "set", "node": "reply", "field": "settings.system", "base": ""}
    assert ada.edit(system | {"value": "Ada's"}).status_code == 200
    assert eve.edit({"op": "set", "node": "reply", "field": "label", "base": "", "value": "Eve's"}).status_code == 200
    refused = bob.edit(system | {"value": "Bob's"})
    assert (refused.status_code, refused.json()["theirs"]) == (409, "Ada's")
    assert bob.edit(system | {"value": "Bob's", "base": "Ada's"}).status_code == 200

    assert "depends on it" in ada.edit({"op": "undo"}).json()["error"]
    eve.edit({"op": "undo"})
    assert "Bob" in eve.shapes["reply"] and "Eve" not in eve.shapes["reply"]
