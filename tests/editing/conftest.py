import json

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse

from graphs.editing import drafts
from graphs.models import MemberRole, Membership
from tests.support.graphs import CHAT, node


class Editor:
    def __init__(self, client, graph):
        self.client, self.graph = client, graph

    def post(self, op, **posted):
        self.graph.refresh_from_db()
        drafts.draft_of(self.graph)
        url = f"{reverse('edit', args=[self.graph.pk])}?since={self.graph.revision}"
        return self.client.post(url, json.dumps({"op": op, **posted}), "application/json")

    def do(self, op, **posted):
        response = self.post(op, **posted)
        assert response.status_code == 200, response.json()["error"]
        return response

    def state(self):
        """As the database has it."""
        nodes = self.graph.nodes.order_by("place").values("key", "type", "label", "x", "y", "settings")
        edges = self.graph.edges.order_by("place").values_list("key", "edge_type", "stream")
        self.graph.refresh_from_db()
        return {"name": self.graph.name} | {row.pop("key"): row for row in nodes} | {row[0]: row[1:] for row in edges}


@pytest.fixture
def editor(signed_in, stored):
    wires = f"{CHAT} start.output>spare.input=data"
    return Editor(signed_in, stored(wires, spare=node("exit") | {"position": [-900, 5]}))


@pytest.fixture
def colleague(editor):
    client, bob = Client(), User.objects.create_user("bob")
    Membership.objects.create(team=editor.graph.team, user=bob, role=MemberRole.EDITOR)
    client.force_login(bob)
    return Editor(client, editor.graph)
