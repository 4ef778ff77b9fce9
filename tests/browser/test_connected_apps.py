"""An MCP client is allowed in the browser, and revoked there."""

from urllib.parse import parse_qsl, urlencode, urlsplit

import httpx
import pytest
from authlib.oauth2.rfc7636 import create_s256_code_challenge
from playwright.sync_api import expect

from tests.support.services import free_port

pytestmark = pytest.mark.slow

VERIFIER, NAME = "v" * 43, "<b>Notes</b>"


def test_a_person_signs_in_allows_an_app_and_revokes_it(site, visit):
    back = f"http://localhost:{free_port()}/back"
    registration = {"client_name": f"{NAME}\u202e", "redirect_uris": [back], "token_endpoint_auth_method": "none"}
    client = {"client_id": httpx.post(f"{site.url}/mcp/oauth/register", json=registration).json()["client_id"]}
    asked = client | {"response_type": "code", "code_challenge": create_s256_code_challenge(VERIFIER), "state": "s"}
    user = visit(site.url)
    page = user.page
    page.route(f"{back}*", lambda route: route.fulfill(body="The app"))

    def answer(button):
        page.get_by_role("button", name=button).click()
        page.wait_for_url(f"{back}?*")
        return dict(parse_qsl(urlsplit(page.url).query))

    page.goto(f"/mcp/authorize?{urlencode(asked)}")
    user.submit_account("bob")
    expect(page.locator("main")).to_contain_text(f"“{NAME}” asks to act as bob")
    expect(page.locator("#destination")).to_contain_text(urlsplit(back).netloc)
    expect(page.locator("#kept")).to_contain_text("for review")
    assert answer("Cancel")["error"] == "access_denied"

    page.goto(f"/mcp/authorize?{urlencode(asked)}")
    form = client | {"grant_type": "authorization_code", "code": answer("Allow")["code"], "code_verifier": VERIFIER}
    token = httpx.post(f"{site.url}/mcp/oauth/token", data=form).json()["access_token"]

    def ping():
        headers = {"Authorization": f"Bearer {token}", "Accept": "application/json, text/event-stream"}
        return httpx.post(f"{site.url}/mcp", headers=headers, json={"jsonrpc": "2.0", "id": 1, "method": "ping"})

    assert ping().status_code == 200
    page.goto("/accounts/tokens/")
    expect(page.locator("#apps .name")).to_have_text(NAME)
    page.locator("#apps").get_by_role("button", name="Revoke").click()
    expect(page.locator("#apps")).to_have_count(0)
    assert 'error="invalid_token"' in ping().headers["www-authenticate"]
