"""Against a real OpenID Connect provider, which the tests start."""

import re
from html import unescape

import pytest
import requests
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.test import Client
from oidc_provider_mock import run_server_in_thread

from graphs import access
from graphs.accounts.views import connecting
from graphs.models import MemberRole, own_team
from tests.support.server import PASSWORD
from tests.views.test_control import make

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
    settings.OIDC_DOMAINS = ["*"]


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
    assert "You can now sign in" in connect(sign_on, signed_in, "1").text
    assert user_of(sign_on("1")) == ada
    assert user_of(sign_on("2", client=signed_in, start="/accounts/oidc/?connect=guess")) != ada


@pytest.mark.parametrize(("wanted", "reached"), [("/inbox/", "/inbox/"), ("//elsewhere.test/", "/")])
def test_sign_in_redirects_only_within_this_server(sign_on, wanted, reached):
    assert sign_on("1", start=f"/accounts/oidc/?next={wanted}").redirect_chain[0][0] == reached


def test_a_sign_in_failure_shows_an_error_message(sign_on, settings, client):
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


def begin_connecting(sign_on, client, subject):
    link = client.get("/accounts/me/").text.partition("?connect=")[2][:64]
    return sign_on(subject, client=client, start=f"/accounts/oidc/?connect={link}")


def press_connect(question):
    return question.client.post(question.request["PATH_INFO"], dict(question.context["fields"]), follow=True)


def connect(sign_on, client, subject):
    return press_connect(begin_connecting(sign_on, client, subject))


def test_connecting_first_names_the_identity_and_the_account_that_it_would_merge(sign_on, signed_in, issuer, ada):
    boss = User.objects.create_superuser("boss")
    boss.identities.create(issuer=issuer, subject="1")
    question = begin_connecting(sign_on, signed_in, "1")
    assert all(words in question.text for words in (CONFIRMED["email"], "“boss” becomes part", "administrator"))
    signed_in.post(question.request["PATH_INFO"])
    assert user_of(sign_on("1")) == boss


def test_an_abandoned_confirmation_is_not_shown_to_the_next_user(sign_on, signed_in, ada):
    question = begin_connecting(sign_on, signed_in, "1")
    assert "Are you" not in signed_in.get(question.request["PATH_INFO"], follow=True).text
    press_connect(question)
    assert not ada.identities.exists()


def test_an_answer_counts_only_for_the_identity_that_its_page_named_and_only_for_a_while(
    sign_on, signed_in, ada, monkeypatch
):
    first, second = (begin_connecting(sign_on, signed_in, subject) for subject in "12")
    assert "something has changed" in press_connect(first).text
    monkeypatch.setattr(connecting, "HELD_SECONDS", -1)
    assert "has expired" in press_connect(second).text
    assert not ada.identities.exists()


def test_connecting_merges_the_account_that_the_identity_had_made(sign_on, signed_in, settings, ada, bob):
    settings.OIDC_TEAM, settings.OIDC_ROLE = str(own_team(bob).pk), "editor"
    first = sign_on("1")
    assert "“Ada-2” is a new account" in first.text
    graph = make(own_team(second := user_of(first)), second)
    assert "“Ada-2” is now part of this one" in connect(sign_on, signed_in, "1").text
    assert (user_of(sign_on("1")), user_of(first).is_authenticated) == (ada, False)
    assert access.role_of(ada, graph.pk) == MemberRole.OWNER and access.edits_in_team(ada, own_team(bob).pk)


def test_an_account_that_keeps_its_password_is_not_merged(sign_on, signed_in, issuer, ada):
    other = User.objects.create_user("other", password=PASSWORD)
    other.identities.create(issuer=issuer, subject="1")
    question = begin_connecting(sign_on, signed_in, "1")
    assert "no longer lead to the account “other”" in question.text
    press_connect(question)
    assert user_of(sign_on("1")) == ada and Client().login(username="other", password=PASSWORD)


def test_with_no_domains_only_known_people_get_in(sign_on, signed_in, settings, ada):
    settings.OIDC_DOMAINS = []
    for start in ("/accounts/oidc/", "/accounts/oidc/?next=/join/guess/"):
        assert "only people who are invited" in sign_on("1", start=start).text
    assert User.objects.count() == 1
    connect(sign_on, signed_in, "1")
    assert user_of(sign_on("1")) == ada


@pytest.mark.parametrize("passwords", [True, False])
@pytest.mark.parametrize("role", [MemberRole.CHAT, MemberRole.EDITOR])
def test_an_invitations_button_lets_one_new_person_in(sign_on, settings, client, team, ada, role, passwords):
    settings.OIDC_DOMAINS, settings.PASSWORD_SIGN_IN = [], passwords
    secret = team.invitations.create(invited_by=ada, role=role).secret
    button = unescape(re.search(r'href="(/accounts/oidc/[^"]*)"', client.get(f"/join/{secret}/").text)[1])
    page = sign_on("1", start=button)
    assert page.request["PATH_INFO"] == (f"/teams/{team.pk}/" if role else "/assistants/")
    assert (team.memberships.get(user=user_of(page)).role, access.may_build(user_of(page))) == (role, bool(role))
    assert not user_of(sign_on("2", start=button)).is_authenticated


def test_an_invited_stranger_gets_only_what_the_invitation_gives(sign_on, settings, client, team, ada, bob):
    settings.OIDC_DOMAINS, settings.OIDC_TEAM, settings.OIDC_ROLE = [], str(team.pk), "editor"
    secret = own_team(bob).invitations.create(invited_by=bob, role=MemberRole.CHAT).secret
    button = unescape(re.search(r'href="(/accounts/oidc/[^"]*)"', client.get(f"/join/{secret}/").text)[1])
    stranger = user_of(sign_on("1", start=button))
    assert (team.memberships.filter(user=stranger).exists(), access.may_build(stranger)) == (False, False)


@pytest.mark.parametrize(("role", "builds"), [("chat", False), ("viewer", True), ("editor", True)])
def test_a_chat_only_newcomer_may_not_build(sign_on, settings, role, builds):
    settings.OIDC_ROLE = role
    assert access.may_build(user_of(sign_on("1"))) == builds
