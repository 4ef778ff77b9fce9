"""A client's retries must not repeat what a failed run has done to another system."""

import httpx
import openai
import pytest
from langchain_openai import ChatOpenAI

from tests.support.graphs import document, node
from tests.support.provider import Pause, Refuse

WIRES = "start.output>post.input post.output>reply.input model.llm>reply.llm reply.output>out.input"
AGE = """
from datetime import timedelta
from django.db.models import F
from chat.models import Run
Run.objects.update(started_at=F("started_at") - timedelta(minutes=3))
"""


@pytest.fixture(autouse=True)
def _other_threads_see_the_database():
    """The server has a database of its own."""


@pytest.fixture(scope="module")
def site(new_site, provider_server):
    site = new_site(PROVOD_ALLOWED_NETWORKS="127.0.0.1")
    for method in ("POST", "GET"):
        request = node("http_request", method=method, url=f"{provider_server.origin}/orders")
        site.publish(document(WIRES, method, post=request))
    site.token = site.command("token", "ada").stdout.split()[-1]
    yield site
    site.close()


@pytest.fixture
def langchain(site, provider):
    """Its own retries, as in JavaScript, take no notice of the header that asks for none."""
    provider.respond = lambda body: "stream" in body and (Refuse(400),)

    def client(graph, **options):
        model = ChatOpenAI(model=graph, base_url=f"{site.url}/v1", api_key=site.token, **options)
        return model.with_retry(stop_after_attempt=4, wait_exponential_jitter=False)

    return client


def orders(provider):
    return [seen.path for seen in provider.seen].count("/orders")


def failure_of(client, message):
    with pytest.raises(openai.InternalServerError) as caught:
        client.invoke(message)
    return caught.value.body["message"]


def test_the_same_request_gets_the_same_failure_with_no_new_run_for_a_while(site, langchain, provider):
    message = failure_of(langchain("POST"), "Order one")
    assert ("“LLM response” failed" in message, "does not run again" in message, orders(provider)) == (True, True, 1)
    failure_of(langchain("POST"), "Order two")
    failure_of(langchain("POST", default_headers={"Idempotency-Key": "meant"}), "Order one")
    assert orders(provider) == 3
    site.command("shell", "--command", AGE)
    later = failure_of(langchain("POST"), "Order one")
    assert (later.partition("Reference")[0], later != message) == (message.partition("Reference")[0], True)
    assert orders(provider) == 4


def test_a_failure_that_did_nothing_outside_is_tried_again(langchain, provider):
    assert ("does not run again" in failure_of(langchain("GET"), "Look"), orders(provider)) == (False, 4)


def test_a_request_that_went_well_runs_again(langchain, provider):
    provider.respond = None
    langchain("POST").batch(["Order three"] * 2, {"max_concurrency": 1})
    assert orders(provider) == 2


def test_a_client_that_gave_up_waiting_does_not_order_twice(site, provider):
    provider.respond = lambda body: "stream" in body and ("one", Pause())
    body = {"model": "POST", "stream": True, "messages": [{"role": "user", "content": "Order four"}]}
    request = {
        "url": f"{site.url}/v1/chat/completions",
        "json": body,
        "headers": {"Authorization": f"Bearer {site.token}"},
    }
    with httpx.stream("POST", **request):
        pass
    assert (httpx.post(**request).status_code, orders(provider)) == (502, 1)
