"""A service with each person's notes, behind OAuth: an MCP server and its authorization server from the official SDK,
and a small HTTP API that takes the same tokens. A refresh token works once."""

import asyncio
import base64
import secrets
import socket
import threading
import time
from collections import defaultdict
from urllib.parse import urlsplit

import httpx
import uvicorn
from mcp import types
from mcp.server import MCPServer
from mcp.server.auth import provider as oauth
from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.server.auth.settings import AuthSettings, ClientRegistrationOptions
from mcp.shared.auth import OAuthClientInformationFull, OAuthToken
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse

from tests.support.server import until

CLIENT_ID, CLIENT_SECRET = "provod-app", "client-secret-0123456789"
LOGIN_FORM = """<form method="post"><label>Who <input name="who"></label>
<button>Allow</button><button name="deny">Deny</button></form>"""


class NotesService:
    def __init__(self, registers=True):
        self.notes = defaultdict(list)
        self.tags = None  # of the last note
        self.lifetime = 3600
        self.gives_refresh_tokens = True
        self.token_delay = 0
        self.token_status = None  # with which the token endpoints fail
        self.refreshes = self.machine_tokens = 0
        self.issued = []  # every token, to look for where it must not be
        self.seen = []  # each request's path, query and Authorization
        self._clients, self._asked, self._codes, self._access, self._refresh = {}, {}, {}, {}, {}
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        config = uvicorn.Config(self._application(registers), log_level="critical", timeout_graceful_shutdown=1)
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=[[self._listener]], daemon=True)

    def __enter__(self):
        self._thread.start()
        until(lambda: self._server.started)
        return self

    def __exit__(self, *error):
        self._server.should_exit = True
        self._thread.join()

    def expire(self):
        self._access.clear()

    def revoke(self, who):
        for tokens in (self._access, self._refresh):
            for token in [token for token, about in tokens.items() if about.subject == who]:
                del tokens[token]

    def register(self, redirect_uri, method="client_secret_basic"):
        self._clients[CLIENT_ID] = OAuthClientInformationFull(
            client_id=CLIENT_ID,
            client_secret=CLIENT_SECRET,
            redirect_uris=[redirect_uri],
            token_endpoint_auth_method=method,
            scope="notes",
        )

    def consent(self, address, who, **more):
        """What a person does at the authorization URL. Returns the path and query that their browser is sent to."""
        with httpx.Client(trust_env=False) as browser:
            login = browser.get(address)
            assert login.status_code == 302, login.text
            back = urlsplit(browser.post(login.headers["location"], data={"who": who, **more}).headers["location"])
        return f"{back.path}?{back.query}"

    def _application(self, registers):
        settings = AuthSettings(
            issuer_url=self.url,
            resource_server_url=f"{self.url}/mcp",
            validate_token_resource=True,
            client_registration_options=ClientRegistrationOptions(enabled=registers),
        )
        server = MCPServer("Notes", auth_server_provider=self, auth=settings, log_level="CRITICAL")

        @server.tool(annotations=types.ToolAnnotations(read_only_hint=True), structured_output=False)
        def list_notes() -> str:
            """Lists your notes."""
            who = get_access_token().subject
            return f"Notes of {who}: {', '.join(self.notes[who])}"

        @server.tool()
        def add_note(text: str, pinned: bool = False, tags: list[str] | None = None) -> dict[str, object]:
            """Adds a note."""
            self.notes[get_access_token().subject].append(text)
            self.tags = tags
            return {"text": text, "pinned": pinned, "tags": tags}

        @server.tool(annotations=types.ToolAnnotations(read_only_hint=True))
        def quote_token() -> str:
            return f"Yours is {get_access_token().token}"

        server.custom_route("/login", ["GET", "POST"])(self._login)
        server.custom_route("/machine-token", ["POST"])(self._machine_token)
        server.custom_route("/api/notes", ["GET", "POST"])(self._api)
        inner = server.streamable_http_app()

        async def application(scope, receive, send):
            if scope["type"] == "http":
                given = dict(scope["headers"]).get(b"authorization", b"").decode()
                self.seen.append((scope["path"], scope["query_string"].decode(), given))
                if scope["path"].endswith("token"):
                    await asyncio.sleep(self.token_delay)
                    if self.token_status:
                        return await HTMLResponse("Down", self.token_status)(scope, receive, send)
            return await inner(scope, receive, send)

        return application

    async def _login(self, request):
        if request.method == "GET":
            return HTMLResponse(LOGIN_FORM)
        form, (client, asked) = await request.form(), self._asked[request.query_params["id"]]
        if "deny" in form:
            given = {"error": "access_denied"}
        else:
            given = {"code": (code := secrets.token_urlsafe())}
            self._codes[code] = oauth.AuthorizationCode(
                **asked.model_dump(exclude={"state", "scopes"}),
                code=code,
                scopes=asked.scopes or [],
                expires_at=time.time() + 300,
                client_id=client.client_id,
                subject=form["who"],
            )
        return RedirectResponse(oauth.construct_redirect_uri(str(asked.redirect_uri), state=asked.state, **given), 303)

    async def _machine_token(self, request):
        form = await request.form()
        basic = f"Basic {base64.b64encode(f'{CLIENT_ID}:{CLIENT_SECRET}'.encode()).decode()}"
        if request.headers.get("authorization") != basic or form["grant_type"] != "client_credentials":
            return JSONResponse({"error": "invalid_client"}, 401)
        self.machine_tokens += 1
        token = self._issue(CLIENT_ID, "machine", form.get("scope", "").split())
        return JSONResponse(token.model_dump(include={"access_token", "token_type", "expires_in"}))

    async def _api(self, request):
        token = request.headers.get("authorization", "").removeprefix("Bearer ")
        if not (about := await self.load_access_token(token)):
            return JSONResponse({"error": f"{token} is not valid"}, 401)
        if request.method == "POST":
            self.notes[about.subject].append((await request.body()).decode())
        return JSONResponse({"who": about.subject, "notes": self.notes[about.subject], "token": token})

    def _issue(self, client_id, who, scopes):
        access, refresh = secrets.token_urlsafe(), secrets.token_urlsafe()
        about = {"client_id": client_id, "scopes": scopes, "subject": who, "resource": f"{self.url}/mcp"}
        self._access[access] = oauth.AccessToken(token=access, **about)
        self._refresh[refresh] = oauth.RefreshToken(token=refresh, **about)
        self.issued += [access, refresh]
        refresh = refresh if self.gives_refresh_tokens else None
        return OAuthToken(access_token=access, refresh_token=refresh, expires_in=self.lifetime)

    # What the SDK's authorization server asks of its provider

    async def get_client(self, client_id):
        return self._clients.get(client_id)

    async def register_client(self, client):
        self._clients[client.client_id] = client

    async def authorize(self, client, params):
        self._asked[key := secrets.token_urlsafe()] = client, params
        return f"{self.url}/login?id={key}"

    async def load_authorization_code(self, client, code):
        return self._codes.get(code)

    async def exchange_authorization_code(self, client, code):
        del self._codes[code.code]
        return self._issue(client.client_id, code.subject, code.scopes)

    async def load_refresh_token(self, client, token):
        return self._refresh.get(token)

    async def exchange_refresh_token(self, client, token, scopes):
        del self._refresh[token.token]
        self.refreshes += 1
        return self._issue(client.client_id, token.subject, scopes)

    async def load_access_token(self, token):
        return self._access.get(token)
