"""Against a real OpenID Connect provider, which the tests start."""

import pytest
import requests
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.test import Client
from oidc_provider_mock import run_server_in_thread

from graphs.models import MemberRole
from tests.support.server import PASSWORD

CONFIRMED = {"email": "ada@example.com", "email_verified": True, "preferred_username": "Ada"}


@pytest.fixture(scope="module")
def issuer():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")  # for the provider, which has no certificate
        with run_server_in_thread(require_nonce=True) as server:
            yield f"http://localhost:{server.server_port}"


@pytest.fixture(autouse=True)
def _switched_on(settings, issuer, ada):
    settings.ALLOWED_HOSTS = ["testserver"]
    settings.OIDC_ISSUER, settings.OIDC_NAME = issuer, "Company"
    settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET = "provod", "secret"


@pytest.fixture
def sign_on(issuer):
    def through_the_provider(subject, claims=CONFIRMED, client=None, start="/accounts/oidc/", **posted):
        """The page that one ends on, with its `client`."""
        client = client or Client()
        requests.put(f"{issuer}/users/{subject}", json=claims).raise_for_status()
        back = requests.post(client.get(start).url, {"sub": subject, **posted}, allow_redirects=False)
        return client.get(back.headers["Location"], follow=True)

    return through_the_provider


def user_of(page):
    return get_user(page.client)


def test_an_identity_takes_over_no_account_by_its_name_or_address(sign_on, ada):
    User.objects.filter(pk=ada.pk).update(email=CONFIRMED["email"])
    first, other = user_of(sign_on("1")), user_of(sign_on("2"))
    renamed = user_of(sign_on("1", {"email": "new@example.com"}))
    assert (first.username, other.username, renamed) == ("Ada-2", "Ada-3", first)
    assert not first.has_usable_password() and not first.is_superuser


@pytest.mark.parametrize(
    ("claims", "refusal"),
    [
        (CONFIRMED | {"email": "ada@EXAMPLE.com"}, ""),
        (CONFIRMED | {"email": "ada@example.com.evil.test"}, "not in a domain"),
        (CONFIRMED | {"email": "ada@notexample.com"}, "not in a domain"),
        (CONFIRMED | {"email_verified": False}, "has not confirmed"),
        ({"email": "ada@example.com"}, "has not confirmed"),
    ],
)
def test_only_confirmed_addresses_in_the_allowed_domains_get_in(sign_on, settings, claims, refusal):
    settings.OIDC_DOMAINS = ["example.com"]
    page = sign_on("1", claims)
    assert refusal in page.text
    assert (user_of(page).is_authenticated, User.objects.count()) == ((False, 1) if refusal else (True, 2))


def test_a_newcomer_joins_the_default_team_once(sign_on, settings, team):
    settings.OIDC_TEAM = str(team.pk)
    page = sign_on("1")
    member = team.memberships.get(user=user_of(page))
    assert (member.role, page.request["PATH_INFO"]) == (MemberRole.CHAT, "/assistants/")
    member.delete()
    assert not team.memberships.filter(user=user_of(sign_on("1"))).exists()


def test_an_account_is_connected_from_its_own_page_alone(sign_on, signed_in, ada):
    link = signed_in.get("/accounts/me/").text.partition("?connect=")[2][:64]
    assert "You can now sign in" in sign_on("1", client=signed_in, start=f"/accounts/oidc/?connect={link}").text
    assert user_of(sign_on("1")) == ada
    assert user_of(sign_on("2", client=signed_in, start="/accounts/oidc/?connect=guess")) != ada


@pytest.mark.parametrize(("wanted", "reached"), [("/inbox/", "/inbox/"), ("//elsewhere.test/", "/")])
def test_one_comes_back_to_a_page_of_this_server(sign_on, wanted, reached):
    assert sign_on("1", start=f"/accounts/oidc/?next={wanted}").redirect_chain[0][0] == reached


def test_what_goes_wrong_is_a_sentence(sign_on, settings, client):
    assert "did not let you in" in sign_on("1", action="deny").text
    assert "has expired" in client.get("/accounts/oidc/callback/?code=1&state=2", follow=True).text
    User.objects.filter(pk=user_of(sign_on("1")).pk).update(is_active=False)
    assert "has been disabled" in sign_on("1").text
    settings.OIDC_ISSUER += "/gone"
    assert "does not answer" in client.get("/accounts/oidc/", follow=True).text


def test_with_passwords_off_none_opens_anything(settings, client, team, ada):
    settings.PASSWORD_SIGN_IN, settings.OPEN_SIGNUP = False, True
    account = {"username": "eve", "password1": PASSWORD, "password2": PASSWORD}
    invitation = team.invitations.create(invited_by=ada, role=MemberRole.VIEWER)
    page = client.post("/accounts/login/", {"username": "ada", "password": PASSWORD})
    for route in ("/accounts/signup/", f"/join/{invitation.secret}/"):
        client.post(route, account)
    assert "Sign in with Company" in page.text and "password" not in page.text
    assert (get_user(client).is_authenticated, User.objects.count()) == (False, 1)


def test_an_identity_that_made_a_second_account_moves_to_the_first(sign_on, signed_in, ada):
    assert "“Ada-2” is a new account" in sign_on("1").text
    link = signed_in.get("/accounts/me/").text.partition("?connect=")[2][:64]
    assert "“Ada-2”" in sign_on("1", client=signed_in, start=f"/accounts/oidc/?connect={link}").text
    assert user_of(sign_on("1")) == ada
