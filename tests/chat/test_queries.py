"""The number of queries on the hot paths. One more is a decision, not an accident."""

from contextlib import contextmanager
from uuid import uuid4

import pytest
from django.db import connection, connections
from django.test.utils import CaptureQueriesContext

from chat import access
from chat.api.exchange import HttpExchange
from chat.api.openai import endpoint
from chat.journal import store, writer
from chat.runs import allowances, submitting
from graphs.engine.values import as_text
from graphs.models import ApiToken, Call
from graphs.publishing import launches
from tests.support.graphs import node
from tests.support.sockets import Tab


@contextmanager
def statements(*verbs):
    with CaptureQueriesContext(connection) as captured:
        yield
    made = [query["sql"].split()[0] for query in captured]
    assert [verb for verb in made if verb not in ("BEGIN", "COMMIT")] == list(verbs)


@pytest.fixture(params=[0, 300])
def graph(request, stored, ada, monkeypatch):
    monkeypatch.setattr(allowances, "_estimated_runs", 0)
    graph = stored(**{f"spare{number}": node("constant") for number in range(request.param)})
    launches.publish(graph, ada)
    return graph


def test_a_message_in_the_editor(graph, ada):
    conversation = uuid4()

    def send():
        return submitting.accept(access.draft_grant(ada, graph.pk), submitting.Submission(uuid4(), conversation, "Hi"))[
            0
        ]

    with statements("SELECT", "SELECT", "INSERT", "INSERT"):
        run = send()
    with statements("SELECT", "INSERT"):
        store.append(run, store.Page(0, [{"event": "run_resumed", "time": 0}]))
    store.give_up(run, "enough")
    with statements("SELECT", "SELECT", "SELECT", "SELECT", "UPDATE", "INSERT"):
        send()


def test_a_request_to_the_api(graph, ada):
    body = as_text({"model": str(graph.pk), "messages": [{"role": "user", "content": "Hi"}]}).encode()
    authorization = (b"authorization", f"Bearer {ApiToken.issue(ada, 'test')}".encode())
    exchange = HttpExchange({"headers": [authorization]}, None, None)
    submitting.accept(*endpoint._CompletionRequest(exchange, body, endpoint.read_completion).admit())
    with statements("SELECT", "SELECT", "SELECT", "SELECT", "INSERT", "INSERT"):
        submitting.accept(*endpoint._CompletionRequest(exchange, body, endpoint.read_completion).admit())


def test_the_list_of_graphs_does_not_grow(signed_in, stored, django_assert_num_queries):
    graphs = [stored() for _ in range(20)]
    url = f"/teams/{graphs[0].team_id}/"
    signed_in.get(url)
    with django_assert_num_queries(9):
        signed_in.get(url)


async def test_a_plain_chat_takes_two_commits(program, cookie, monkeypatch):
    graph, commits = await program.deploy(), []
    monkeypatch.setattr(writer, "FLUSH_SECONDS", 600)  # as for an answer that takes less than a second
    async with Tab(f"{graph}/", cookie) as tab:
        await tab.say("one")
        await tab.ended()
        real = type(connections["default"]).commit
        monkeypatch.setattr(type(connections["default"]), "commit", lambda self: commits.append(real(self)))
        await tab.say("two")
        await tab.ended()
    assert (len(commits), await Call.objects.filter(ending="ok").acount()) == (2, 2)
