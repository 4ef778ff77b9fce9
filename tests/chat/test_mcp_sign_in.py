"""The official client signs in to /mcp of a real server, knowing only its address."""

import html
import re
from contextlib import asynccontextmanager
from urllib.parse import parse_qsl, urlsplit

import httpx2
import pytest
from mcp import Client
from mcp.client.auth import OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientMetadata

from tests.support.graphs import document, node
from tests.support.remote import Account
from tests.support.services import free_port

WRITES = document("start.output>a.input a.output>out.input", "Writes", a=node("write_file", name="note.txt"))


@pytest.fixture(autouse=True)
def _other_threads_see_the_database():
    """The server has a database of its own."""


class App:
    """What a client keeps between requests, and its person's browser."""

    def __init__(self, browser, auth_method):
        self.browser, self.consents = browser, 0
        self.tokens = self.registration = None
        self.metadata = OAuthClientMetadata(
            client_name="Notes", redirect_uris=["http://127.0.0.1:1"], token_endpoint_auth_method=auth_method
        )

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens):
        self.tokens = tokens

    async def get_client_info(self):
        return self.registration

    async def set_client_info(self, registration):
        self.registration = registration

    async def allow(self, address):
        page = await self.browser.post(address.removeprefix(self.browser.url), data={"allow": ""})
        self.returned_to = html.unescape(re.search(r'href="(http://127.0.0.1:1/[^"]+)"', page)[1])
        self.consents += 1

    async def returned(self):
        return AuthorizationCodeResult(**dict(parse_qsl(urlsplit(self.returned_to).query)))

    @asynccontextmanager
    async def connected(self, transport):
        address = f"{self.browser.url}/mcp"
        self.auth = OAuthClientProvider(address, self.metadata, self, self.allow, self.returned)
        async with (
            httpx2.AsyncClient(auth=self.auth, timeout=60, transport=transport) as http,
            Client(streamable_http_client(address, http_client=http)) as client,
        ):
            yield client


class Proxy(httpx2.AsyncHTTPTransport):
    """Passes on only what is under a path, and to each of the servers in turn."""

    def __init__(self, path, ports):
        super().__init__()
        self.path, self.ports = path, ports

    async def handle_async_request(self, request):
        if not request.url.path.startswith(self.path):
            return httpx2.Response(404)
        self.ports.append(port := self.ports.pop(0))
        url = request.url.copy_with(port=port)
        return await super().handle_async_request(
            httpx2.Request(
                request.method, url, headers=request.headers, stream=request.stream, extensions=request.extensions
            )
        )


@pytest.mark.parametrize(
    ("prefix", "passed_on", "auth_method"),
    [
        ("", "/", "none"),
        pytest.param("/provod", "/", "client_secret_basic", marks=pytest.mark.slow),
        pytest.param("/provod", "/provod/", "client_secret_post", marks=pytest.mark.slow),
    ],
)
async def test_it_signs_in_runs_a_graph_and_refreshes(migrated, prefix, passed_on, auth_method):
    url = f"http://127.0.0.1:{(port := free_port())}{prefix}"
    migrated.environment |= {"PROVOD_URL": url} if prefix else {}
    migrated.serve(port=port)
    migrated.add_users("ada")
    graph = migrated.publish(WRITES)
    async with Account(url) as ada:
        app = App(ada, auth_method)
        async with app.connected(Proxy(passed_on, [port])) as client:
            result = await client.call_tool(graph, {"message": "Buy milk"})
            first = app.tokens
            app.auth.context.token_expiry_time = 1
            tools = (await client.list_tools()).tools
        file = await ada.get(str(result.content[-1].uri).removeprefix(url))
    assert (file.strip(), [tool.title for tool in tools], app.consents) == ("Buy milk", ["Writes"], 1)
    assert app.tokens.access_token != first.access_token and app.tokens.refresh_token != first.refresh_token


@pytest.mark.slow
async def test_any_process_of_a_cluster_takes_any_step(installation, services):
    installation.environment |= services.cluster()
    servers = [installation.serve(), installation.serve()]
    installation.add_users("ada")
    graph = installation.publish(WRITES)
    async with Account(servers[0].url) as ada:
        app = App(ada, "client_secret_post")
        async with app.connected(Proxy("/", [server.port for server in servers])) as client:
            first = app.tokens
            app.auth.context.token_expiry_time = 1
            result = await client.call_tool(graph, {"message": "Buy milk"})
    assert (result.is_error, app.consents, app.tokens == first) == (False, 1, False)
