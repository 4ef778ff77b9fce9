from types import SimpleNamespace

import pytest
from django.contrib.auth.models import User
from django.test import Client

from chat.evaluations.spec import Spec
from chat.journal import packing, stored_transcript
from chat.journal.transcript import Item, Transcript
from chat.models import Bot, Conversation, Run
from graphs import models
from graphs.editing import library
from graphs.models import MemberRole
from graphs.publishing import launches
from graphs.teams import membership
from tests.support import graphs
from tests.support.graphs import CHAT, node
from tests.views.routes import PEOPLE


@pytest.fixture
def world(transactional_db, provider, settings):
    """A team with one of everything, and an argument for every route."""
    settings.ALLOWED_HOSTS = ["localhost", "testserver"]
    people = {
        name: User.objects.create_user(name, is_superuser=name == "administrator")
        for name in PEOPLE
        if name != "anonymous"
    }
    owner = people["owner"]
    team = membership.create_team("Team", owner)
    for name in ("editor", "viewer"):
        team.memberships.create(user=people[name], role=MemberRole[name.upper()])
    team.memberships.create(user=people["chatter"], role=MemberRole.CHAT)
    graph = library.create_graph(
        team, owner, graphs.graph(f"{CHAT} start.output>text.input", text=node("template"), how=node("skill"))
    )
    deleted = library.create_graph(team, owner, graphs.graph())
    library.delete(deleted)
    launches.publish(graph, owner)
    models.Publication.objects.update(link="open")
    conversation = Conversation.objects.create(graph=graph, user=owner)
    run = Run.objects.create(
        conversation=conversation, version=graph.versions.get(), question="Hi", reply=with_a_table()
    )
    step = {"node": "text", "at": "text", "time": 0}
    finished = {"event": "node_finished", **step, "output": "", "fired": ["output"]}
    run.journal.create(first=0, packed=packing.pack([finished]).events)
    trigger = graph.triggers.create(maker=owner, kind="webhook")
    fired = Run.objects.create(
        conversation=graph.conversations.create(team=team, user=owner, origin="webhook"),
        version=run.version,
        status="stopped",
    )
    bot = Bot.objects.create(trigger=graph.triggers.create(maker=owner, kind="telegram", paused=True))
    visited = Run.objects.create(
        conversation=graph.conversations.create(team=team, origin="public", reviewable=True),
        version=run.version,
        status="stopped",
        reviewable=True,
    )
    base = team.knowledge_bases.create(name="Documents", connection="default")
    document = base.documents.create(name="a.txt", state="ready")
    document.pieces.create(content=b"Text")
    invitation = team.invitations.create(invited_by=owner, role=MemberRole.VIEWER)
    spec = Spec(["Hi"]).written()
    case = graph.cases.create(spec=spec)
    evaluation = graph.evaluations.create(team=team, user=owner, version=run.version, state="done")
    result = evaluation.results.create(case=case.pk, spec=spec, passed=True)
    arguments = {
        "alert_id": 1,
        "case_id": case.pk,
        "evaluation_id": evaluation.pk,
        "old_id": result.pk,
        "new_id": result.pk,
        "release_id": graph.releases.get().pk,
        "team_id": team.pk,
        "graph_id": graph.pk,
        "conversation_id": conversation.pk,
        "run_id": run.pk,
        "trigger_id": trigger.pk,
        "base_id": base.pk,
        "connection_id": team.connections.create(name="c", provider="compatible", base_url=provider.url).pk,
        "document_id": document.pk,
        "site_id": base.sites.create(address=provider.url, state="reading", schedule="never").pk,
        "attachment_id": conversation.attachments.create(
            graph=graph, origin="draft", user=owner, name="a.txt", size=1, weight=1, digest="0"
        ).pk,
        "file_id": fired.conversation.attachments.create(
            graph=graph, origin="webhook", user=owner, name="a.txt", size=1, weight=1, digest="0"
        ).pk,
        "invitation_id": invitation.pk,
        "secret": invitation.secret,
        "user_id": people["viewer"].pk,
        "node_id": "how",
        "provider": "openai",
        "kind": "network",
        "key": 1,
        "token_id": 1,
        "sign_in_id": 1,
        "ticket": "forged",
        "mark": "team-1",
        "revision": 1,
        "link": "open",
        "uidb64": "MQ",
        "token": "stale",
    }
    return SimpleNamespace(
        people=people,
        arguments=arguments,
        deleted=deleted,
        graph=graph,
        trigger=trigger,
        fired=fired,
        bot=bot,
        visited=visited,
    )


def with_a_table():
    table = Item("table", "answer", "", [0], ['[{"a": 1}]'], done=True, is_json=True)
    return stored_transcript.write(Transcript({"table": table}))


@pytest.fixture
def team(ada):
    return membership.create_team("Lab", ada)


@pytest.fixture
def bob(team):
    user = User.objects.create_user("bob")
    team.memberships.create(user=user, role=MemberRole.EDITOR)
    user.client = Client()
    user.client.force_login(user)
    return user
