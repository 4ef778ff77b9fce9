"""The number of queries on the hot paths. One more is a decision, not an accident."""

from contextlib import contextmanager
from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from chat import access
from chat.api.exchange import Exchange
from chat.api.openai import endpoint
from chat.journal import store
from chat.runs import submitting
from graphs.engine.values import as_text
from graphs.models import ApiToken
from graphs.publishing import launches
from tests.support.graphs import node


@contextmanager
def statements(*verbs):
    with CaptureQueriesContext(connection) as captured:
        yield
    made = [query["sql"].split()[0] for query in captured]
    assert [verb for verb in made if verb not in ("BEGIN", "COMMIT")] == list(verbs)


@pytest.fixture(params=[0, 300])
def graph(request, stored, ada):
    graph = stored(**{f"spare{number}": node("constant") for number in range(request.param)})
    launches.publish(graph, ada)
    return graph


def test_a_message_in_the_editor(graph, ada):
    conversation = uuid4()

    def send():
        return submitting.accept(access.draft_door(ada, graph.pk), submitting.Submission(uuid4(), conversation, "Hi"))[
            0
        ]

    with statements("SELECT", "SELECT", "SELECT", "INSERT", "INSERT"):
        run = send()
    with statements("SELECT", "INSERT"):
        store.append([store.Page(run.pk, 1, 0, [{"event": "run_resumed", "time": 0}])])
    store.give_up(run, "enough")
    with statements("SELECT", "SELECT", "SELECT", "SELECT", "SELECT", "UPDATE", "INSERT"):
        send()


def test_a_request_to_the_api(graph, ada):
    body = as_text({"model": str(graph.pk), "messages": [{"role": "user", "content": "Hi"}]}).encode()
    authorization = (b"authorization", f"Bearer {ApiToken.issue(ada, 'test')}".encode())
    exchange = Exchange({"headers": [authorization]}, None, None)
    submitting.accept(*endpoint._CompletionRequest(exchange, body).admit())
    with statements("SELECT", "SELECT", "SELECT", "SELECT", "SELECT", "SELECT", "INSERT", "INSERT"):
        submitting.accept(*endpoint._CompletionRequest(exchange, body).admit())


def test_the_list_of_graphs_does_not_grow(signed_in, stored, django_assert_num_queries):
    graphs = [stored() for _ in range(20)]
    url = f"/teams/{graphs[0].team_id}/"
    signed_in.get(url)
    with django_assert_num_queries(9):
        signed_in.get(url)
