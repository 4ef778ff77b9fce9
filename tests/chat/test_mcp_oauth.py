"""The rules of /mcp's authorization server: what it refuses, and when a grant ends."""

import asyncio
import base64
import hashlib
from datetime import timedelta
from urllib.parse import parse_qsl, urlencode, urlsplit

import httpx
import pytest
from asgiref.sync import async_to_sync
from django.apps import apps
from django.contrib.auth.models import User
from django.core import serializers
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from chat.models import OAuthClient, OAuthGrant, OAuthSecret
from chat.oauth import clients
from graphs.accounts import departure, merging
from graphs.models import ApiToken
from provod import housekeeping
from provod.asgi import application

SITE, BACK, VERIFIER = "http://testserver", "https://app.example/back?tab=1", "v" * 43
CHALLENGE = base64.urlsafe_b64encode(hashlib.sha256(VERIFIER.encode()).digest()).decode().rstrip("=")


@async_to_sync
async def at_once(count, method, path, **options):
    async with httpx.AsyncClient(transport=httpx.ASGITransport(application), base_url=SITE) as http:
        return await asyncio.gather(*(http.request(method, path, **options) for _ in range(count)))


def post(path, **options):
    return at_once(1, "POST", path, **options)[0]


def register(*uris, **more):
    return post("/mcp/oauth/register", json={"redirect_uris": uris or [BACK], "client_name": "Notes"} | more)


def ping(token, **headers):
    headers |= {"Authorization": f"Bearer {token}", "Accept": "application/json, text/event-stream"}
    return post("/mcp", headers=headers, json={"jsonrpc": "2.0", "id": 1, "method": "ping"}).status_code


class App:
    def __init__(self, browser, *uris, **more):
        registered = register(*uris, **more).json()
        self.browser, self.credentials = browser, {key: registered[key] for key in ("client_id", "client_secret")}

    def address(self, **changes):
        asked = {"client_id": self.credentials["client_id"], "redirect_uri": BACK, "response_type": "code"}
        asked |= {"code_challenge": CHALLENGE, "code_challenge_method": "S256", "state": "a b&c"}
        return f"/mcp/authorize?{urlencode(asked | changes)}"

    def answer(self, button="allow", **changes):
        back = self.browser.post(self.address(**changes), {button: ""})["Refresh"].removeprefix("0; url=")
        return dict(parse_qsl(urlsplit(back).query))

    def with_code(self, code):
        form = {"grant_type": "authorization_code", "code": code, "code_verifier": VERIFIER, "redirect_uri": BACK}
        return self.credentials | form

    def exchange(self, code, **changes):
        return post("/mcp/oauth/token", data=self.with_code(code) | changes).json()

    def sign_in(self):
        return self.exchange(self.answer()["code"])

    def refresh(self, tokens, **changes):
        form = {"grant_type": "refresh_token", "refresh_token": tokens["refresh_token"]}
        return post("/mcp/oauth/token", data=self.credentials | form | changes).json()


@pytest.fixture
def app(transactional_db, signed_in):
    return App(signed_in)


@pytest.fixture
def later(monkeypatch):
    def move(**time):
        moment = timezone.now() + timedelta(**time)
        monkeypatch.setattr(timezone, "now", lambda: moment)

    return move


def test_a_refusal_says_where_to_sign_in_and_a_page_may_read_it(transactional_db):
    headers = post("/mcp", json={}).headers
    metadata = f"{SITE}/.well-known/oauth-protected-resource/mcp"
    assert headers["www-authenticate"] == f'Bearer resource_metadata="{metadata}", scope="run"'
    assert "www-authenticate" in headers["access-control-expose-headers"]
    assert at_once(1, "GET", metadata)[0].json()["resource"] == f"{SITE}/mcp"


def test_only_a_browser_must_use_one_of_the_servers_names(transactional_db, ada):
    token = ApiToken.issue(ada, "Script")
    assert (ping(token, Host="other.example"), ping(token, Host="other.example", Origin="null")) == (200, 403)


def test_an_access_token_works_only_at_mcp_and_nothing_else_stands_for_it(app):
    tokens = app.exchange(code := app.answer(scope="manage")["code"], resource=f"{SITE}/mcp/")
    bearer = {"Authorization": f"Bearer {tokens['access_token']}"}
    assert (tokens["scope"], ping(tokens["access_token"])) == ("run", 200)
    assert [at_once(1, "GET", path, headers=bearer)[0].status_code for path in ("/api/graphs", "/v1/models")] == [
        401
    ] * 2
    assert [ping(each) for each in (code, tokens["refresh_token"], ApiToken.objects.get().digest)] == [401] * 3
    assert app.refresh({"refresh_token": tokens["access_token"]})["error"] == "invalid_grant"


def test_no_secret_is_stored_as_it_is(app):
    tokens = app.exchange(code := app.answer()["code"])
    stored = "".join(serializers.serialize("json", model.objects.all()) for model in apps.get_models())
    secrets = (code, tokens["access_token"], tokens["refresh_token"], app.credentials["client_secret"])
    assert "Notes" in stored and not [each for each in secrets if each in stored]


def test_the_answer_keeps_the_state_and_the_addresss_own_query(app):
    assert app.answer("deny") == {"tab": "1", "error": "access_denied", "state": "a b&c", "iss": SITE}
    assert not OAuthGrant.objects.exists()


def test_consent_takes_the_pages_own_form(app, ada):
    (elsewhere := Client(enforce_csrf_checks=True)).force_login(ada)
    assert elsewhere.post(app.address(), {"allow": ""}).status_code == 403
    assert "Refresh" not in app.browser.get(app.address(allow="")) and not OAuthGrant.objects.exists()


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"client_id": "a\0"}, None),
        ({"redirect_uri": "https://app.example/other"}, None),
        ({"redirect_uri": "https://app.example:8443/back?tab=1"}, None),
        ({"redirect_uri": "http://["}, None),
        ({"code_challenge": ""}, "invalid_request"),
        ({"code_challenge_method": "plain"}, "invalid_request"),
        ({"response_type": "token"}, "invalid_request"),
        ({"state": "a" * 2_001}, "invalid_request"),
        ({"resource": "https://other.example/mcp"}, "invalid_target"),
    ],
)
def test_a_bad_request_gives_no_code_and_leads_nowhere_by_itself(app, changes, error):
    page = app.browser.post(app.address(**changes), {"allow": ""})
    assert (page.status_code, "Refresh" in page, OAuthGrant.objects.count()) == (400, False, 0)
    assert f"error={error}" in page.text if error else 'href="http' not in page.text


@pytest.mark.parametrize(
    ("registered", "asked", "shown"),
    [
        ("http://127.0.0.1/back", "http://127.0.0.1:5123/back", "a program on this computer (127.0.0.1:5123)"),
        ("http://[::1]:1", "http://[::1]:2", "a program on this computer ([::1]:2)"),
        ("notes://bank.example/back", "notes://bank.example/back", "the app that opens “notes:” links"),
        ("https://аpp.example/", "https://аpp.example/", "xn--pp-6kc.example"),
    ],
)
def test_the_page_says_who_gets_the_code(transactional_db, signed_in, registered, asked, shown):
    app = App(signed_in, registered)
    assert f">{shown}</b>" in signed_in.get(app.address(redirect_uri=asked)).text
    assert ping(app.exchange(app.answer(redirect_uri=asked)["code"], redirect_uri=asked)["access_token"]) == 200


def test_a_code_is_refused_without_all_that_it_was_given_for(app, later):
    code = app.answer()["code"]
    wrong = [{"code_verifier": "w" * 43}, {"redirect_uri": f"{BACK}2"}, {"client_secret": "x"}, {"resource": SITE}]
    errors = [app.exchange(code, **each)["error"] for each in (*wrong, App(app.browser).credentials)]
    assert errors == ["invalid_grant", "invalid_request", "invalid_client", "invalid_target", "invalid_grant"]
    assert "Notes" not in app.browser.get("/accounts/tokens/").text
    later(minutes=11)
    assert app.exchange(code)["error"] == "invalid_grant"


def test_a_code_works_once_and_a_late_repeat_ends_the_grant(app, later):
    replies = at_once(8, "POST", "/mcp/oauth/token", data=app.with_code(code := app.answer()["code"]))
    [token] = (reply.json()["access_token"] for reply in replies if reply.status_code != 400)
    assert ping(token) == 200
    later(minutes=1)
    assert (app.exchange(code)["error"], ping(token)) == ("invalid_grant", 401)


def test_a_refresh_token_may_be_repeated_at_once_but_not_later(app, later):
    first = app.sign_in()
    later(minutes=61)
    renewed = [app.refresh(first), app.refresh(first, scope="run offline_access")]
    assert [ping(each["access_token"]) for each in (first, *renewed)] == [401, 200, 200]
    later(minutes=1)
    assert app.refresh(first)["error"] == app.refresh(renewed[0])["error"] == "invalid_grant"
    assert ping(renewed[1]["access_token"]) == 401


@pytest.mark.parametrize("kind", ["access_token", "refresh_token"])
def test_a_client_revokes_only_its_own_grant(app, kind):
    tokens, statuses = app.sign_in(), []
    for caller in (App(app.browser), app, app):
        assert post("/mcp/oauth/revoke", data=caller.credentials | {"token": tokens[kind]}).status_code == 200
        statuses.append(ping(tokens["access_token"]))
    assert (statuses, ApiToken.objects.count()) == ([200, 401, 401], 0)


def test_a_grant_follows_its_account(app, ada):
    tokens, bob = app.sign_in(), User.objects.create_user("bob")
    User.objects.filter(pk=ada.pk).update(is_active=False)
    assert (ping(tokens["access_token"]), app.refresh(tokens)["error"]) == (401, "invalid_grant")
    User.objects.filter(pk=ada.pk).update(is_active=True, password="!")
    merging.merge(ada, bob)
    assert (ping(app.refresh(tokens)["access_token"]), OAuthGrant.objects.get().token.user) == (200, bob)
    departure.remove_account(bob)
    assert (ping(tokens["access_token"]), OAuthSecret.objects.count()) == (401, 0)


def test_an_administrator_revokes_grants_and_codes_with_the_tokens(app, ada):
    tokens, code = app.sign_in(), app.answer()["code"]
    app.browser.force_login(User.objects.create_superuser("root"))
    form = {"new_password1": "a-new-one-77", "new_password2": "a-new-one-77", "revoke_tokens": "on"}
    app.browser.post(reverse("administration_account", args=[ada.pk]), form)
    assert (ping(tokens["access_token"]), app.exchange(code)["error"]) == (401, "invalid_grant")


@pytest.mark.parametrize(
    "uris",
    [
        *(["JavaScript:alert(1)"], ["data:text/html,a"], ["file:///a"], ["http://app.example/"]),
        *(["http://localhost.app.example/"], ["https://bank.example@app.example/"], [f"{BACK}#a"]),
        *([BACK, "blob:a"], [BACK + "a" * 500], [BACK] * 11),
    ],
)
def test_a_bad_redirect_uri_is_not_registered(transactional_db, uris):
    assert (register(*uris).json()["error"], OAuthClient.objects.count()) == ("invalid_redirect_uri", 0)


def test_a_malformed_call_is_refused(transactional_db):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    replies = [
        register(client_name="a" * 20_000),
        post("/mcp/oauth/register", content=b"\xff"),
        register(redirect_uris=None),
        post("/mcp/oauth/token", json={}),
        post("/mcp/oauth/token", content="a=1&" * 2_000, headers=form),
        post("/mcp/oauth/token", content=b"client_id=%00\xff", headers=form),
    ]
    assert [reply.status_code for reply in replies] == [413, 400, 400, 400, 400, 401]


def test_registration_is_bounded_and_pushes_out_no_client_in_use(app, monkeypatch):
    monkeypatch.setattr(clients, "REGISTRATIONS_AN_HOUR", 5)
    monkeypatch.setattr(clients, "UNAPPROVED_CLIENTS", 2)
    app.sign_in()
    assert [register(client_name=name).status_code for name in "abcde"] == [201] * 4 + [429]
    assert set(OAuthClient.objects.values_list("name", flat=True)) == {"Notes", "c", "d"}


def test_what_nobody_uses_is_cleared_out(app, ada):
    app.refresh(app.sign_in())
    app.answer()
    register()
    ApiToken.issue(ada, "Its owner sees that it has expired", days=1)
    left = []
    for days in (8, 31, 91, 366):
        async_to_sync(housekeeping.clear_out)(timezone.now() + timedelta(days=days))
        left.append([model.objects.count() for model in (OAuthClient, OAuthGrant, OAuthSecret, ApiToken)])
    assert left == [[2, 1, 1, 2], [1, 1, 1, 2], [1, 0, 0, 1], [0, 0, 0, 1]]
