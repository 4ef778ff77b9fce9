"""The pages on which a service is connected, and on which people sign in to one."""

import json
from uuid import uuid4

import pytest
from django.contrib.auth.models import User
from django.urls import reverse

from graphs.accounts.merging import merge
from graphs.connections.holders import Holder
from graphs.models import Connection, MemberRole, Membership, SignIn, own_team
from provod.management.archive import has_the_right_key
from tests.support.graphs import node
from tests.support.notes_service import CLIENT_ID, CLIENT_SECRET, NotesService
from tests.support.services import free_port
from tests.support.signing_in import browser_of, code_in, destination_of, follow_link, text_of
from tests.support.website import Reply, Website, plain

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def browser(ada, settings):
    settings.ALLOWED_HOSTS = ["localhost"]
    return browser_of(ada)


@pytest.fixture
def bob(ada):
    user = User.objects.create_user("bob")
    Membership.objects.create(team=own_team(ada), user=user, role=MemberRole.EDITOR)
    return user


@pytest.fixture
def new(browser, ada):
    return lambda provider, **fields: browser.post(reverse("connection_new", args=[own_team(ada).pk, provider]), fields)


@pytest.fixture
def connected(new, browser, notes):
    def connect(**fields):
        leaving = new("mcp", base_url=f"{notes.url}/mcp", **fields)
        assert "You have signed in" in text_of(browser.get(notes.consent(destination_of(leaving), "ada"), follow=True))
        return Connection.objects.get()

    return connect


def by_browser(notes):
    urls = {"authorization_url": f"{notes.url}/authorize?token_access_type=offline", "token_url": f"{notes.url}/token"}
    client = {"client_id": CLIENT_ID, "key": CLIENT_SECRET, "scope": "notes"}
    return {"name": "notes", "base_url": f"{notes.url}/api", "auth": "oauth", **urls, **client}


def outcome_of_test(browser, row):
    return text_of(browser.post(reverse("connection_test", args=[row.pk])))


def test_an_address_is_enough_to_connect_an_mcp_server(connected, browser, notes):
    row = connected()
    assert (row.name, row.auth, row.per_person) == ("mcp", "oauth", False)
    assert "Tools: 3" in outcome_of_test(browser, row)
    page = text_of(browser.get(reverse("connection", args=[row.pk])))
    assert "ada has signed in, for the whole team" in page
    stored = json.dumps(list(SignIn.objects.values()), default=str) + page + str(dict(browser.session))
    assert not any(token in stored for token in notes.issued)


@pytest.mark.parametrize("method", ["client_secret_basic", "client_secret_post"])
def test_an_http_service_is_signed_in_to_however_it_takes_its_secret(new, browser, notes, ada, method):
    form = text_of(browser.get(reverse("connection_new", args=[own_team(ada).pk, "http"])))
    notes.register(address := f"http://localhost/sign-in/return/team-{own_team(ada).pk}/", method)
    destination = destination_of(new("http", **by_browser(notes)))
    assert address in form and "access_type=offline" in destination and "code_challenge_method=S256" in destination
    browser.get(notes.consent(destination, "ada"))
    assert SignIn.objects.get().token.access == notes.issued[0]


def test_a_server_that_registers_no_app_says_what_to_do_and_then_takes_one(new, browser, notes):
    with NotesService(registers=False) as service:
        refused = text_of(new("mcp", base_url=f"{service.url}/mcp", name="typed"))
        assert "lets no app register itself" in refused and 'value="typed"' in refused
        assert not Connection.objects.exists()
        service.register(refused.partition('data-copy="')[2].partition('"')[0])
        leaving = new("mcp", base_url=f"{service.url}/mcp", auth="oauth", client_id=CLIENT_ID, key=CLIENT_SECRET)
        browser.get(service.consent(destination_of(leaving), "ada"))
        row = Connection.objects.get()
        assert "Tools: 3" in outcome_of_test(browser, row)
        # Its secret goes to no other sign-in server that it may name later.
        Connection.objects.update(issuer=notes.url)
        again = browser.post(reverse("connection_sign_in", args=[row.pk]), follow=True)
        assert row.issuer.startswith(service.url) and "now names another sign-in server" in text_of(again)


@pytest.mark.parametrize(
    ("fields", "sentence"),
    [
        ({"base_url": "http://127.0.0.1:{port}/mcp"}, "could not be reached"),
        ({"base_url": "http://127.0.0.2:{port}/mcp"}, "is a private address"),
        ({"base_url": "{url}/mcp"}, "refused the key"),
        ({"base_url": "{url}/mcp?apiKey=1"}, "Leave keys and passwords out"),
        ({"base_url": "{url}/mcp?tokenValue=1"}, "Leave keys and passwords out"),
        ({"base_url": "{url}/mcp", "per_person": "on"}, "A key serves everybody alike"),
        ({"base_url": "{url}/nothing"}, "Check the address"),
    ],
)
def test_a_server_that_cannot_be_connected_is_explained_and_the_key_kept(new, notes, ada, fields, sentence):
    User.objects.update(is_superuser=False)
    typed = {name: value.format(url=notes.url, port=free_port()) for name, value in fields.items()}
    page = text_of(new("mcp", key="typed-key-0123456789", **typed))
    assert sentence in page and "The key that you typed is kept" in page and "typed-key-0123456789" not in page
    assert not Connection.objects.exists()


def test_a_discovered_address_is_guarded_even_if_the_administrator_gave_the_first(new, notes, settings):
    User.objects.update(is_superuser=True)
    settings.ALLOWED_NETWORKS = []
    with Website() as server:
        metadata = json.dumps({"resource": f"{server.url}/mcp", "authorization_servers": [notes.url]})
        server.pages = {"/mcp": Reply(status=401), "/.well-known/oauth-protected-resource/mcp": plain(metadata)}
        assert "is a private address" in text_of(new("mcp", base_url=f"{server.url}/mcp"))
    assert "/.well-known/oauth-protected-resource/mcp" in server.seen and not notes.seen


def test_a_refused_key_can_be_left_out(new, notes):
    refused = new("mcp", base_url=f"{notes.url}/mcp", key="wrong-key").context["form"]
    assert "no_key" in refused.fields
    assert destination_of(new("mcp", base_url=f"{notes.url}/mcp", typed_key=refused.data["typed_key"], no_key="on"))


def test_connecting_again_leads_to_the_connection_and_another_server_gets_another_name(new, browser, notes, ada):
    new("mcp", base_url=f"{notes.url}/mcp")
    assert new("mcp", base_url=f"{notes.url}/mcp").url == reverse("connection", args=[Connection.objects.get().pk])
    new("mcp", base_url=f"{notes.url}/mcp?project=2")
    assert list(Connection.objects.values_list("name", flat=True)) == ["mcp", "mcp-2"]
    assert text_of(browser.get(reverse("connections", args=[own_team(ada).pk]))).count("An editor must sign in") == 2


def test_the_link_of_a_deleted_connection_says_what_to_do(connected, browser, ada):
    link = Holder(ada).link_to(connected(per_person="on"))
    Connection.objects.all().delete()
    assert "press “Not now”" in text_of(browser.get(link))


def test_publishing_says_that_visitors_cannot_sign_in(connected, browser, stored):
    connected(per_person="on")
    graph = stored(
        "start.output>it.input it.output>out.input", it=node("mcp_call", connection="mcp", tool="list_notes")
    )
    browser.post(reverse("publish", args=[graph.pk]))
    assert "so they go without: mcp" in text_of(browser.get(reverse("publication", args=[graph.pk])))


def test_a_refusal_says_so_and_leaves_the_connection(new, browser, notes):
    back = notes.consent(destination_of(new("mcp", base_url=f"{notes.url}/mcp")), "ada", deny="")
    page = text_of(browser.get(back, follow=True))
    assert "was not granted" in page and "Nobody has signed in" in page and not SignIn.objects.exists()


def test_a_sign_in_ends_only_once_and_only_in_the_browser_that_began_it(new, browser, notes, bob):
    back = notes.consent(destination_of(new("mcp", base_url=f"{notes.url}/mcp")), "bob")
    assert [browser_of(user).get(back).status_code for user in (bob, None)] == [400, 400]
    assert not SignIn.objects.exists()
    assert [browser.get(back).status_code for _time in range(2)] == [302, 200]
    assert len(notes.issued) == 2


def test_a_forwarded_link_signs_in_nobody_else(connected, notes, ada, bob):
    row = connected(per_person="on")
    link = Holder(ada).link_to(row)
    assert browser_of(bob).get(link).status_code == 403
    assert "/accounts/login/" in browser_of().get(link).url
    assert browser_of(bob).get(link.replace("/sign-in/", "/sign-in/x")).status_code == 404
    assert "You have signed in" in text_of(follow_link(browser_of(bob), notes, Holder(bob).link_to(row), "bob"))
    assert sorted(SignIn.objects.values_list("user__username", flat=True)) == ["ada", "bob"]


@pytest.mark.parametrize("change", [{"base_url": "/mcp?other"}, {"per_person": ""}, {"scope": "more"}])
def test_tokens_do_not_follow_a_change_of_address_scope_or_whom_they_serve(connected, browser, notes, bob, change):
    row = connected(per_person="on")
    late = browser_of(bob)
    back = notes.consent(destination_of(late.post(reverse("connection_sign_in", args=[row.pk]))), "bob")
    fields = {"name": "renamed", "base_url": "/mcp", "auth": "oauth", "per_person": "on"}

    def save(fields):
        browser.post(reverse("connection", args=[row.pk]), fields | {"base_url": notes.url + fields["base_url"]})

    save(fields)
    assert (Connection.objects.get().name, SignIn.objects.count()) == ("renamed", 1)
    save(fields | change)
    assert "has just been changed" in text_of(late.get(back, follow=True))
    assert not SignIn.objects.exists()


@pytest.mark.parametrize("change", [{"token_url": "https://other.example/token"}, {"auth": "query"}])
def test_a_stored_secret_does_not_follow_to_another_place(new, browser, notes, change):
    fields = by_browser(notes) | {"auth": "client_credentials"}
    new("http", **fields)
    page = browser.post(reverse("connection", args=[Connection.objects.get().pk]), fields | change | {"key": ""})
    assert "enter the key again" in text_of(page)


@pytest.mark.parametrize(
    ("change", "sentence"),
    [
        ({}, "the service has given a token"),
        ({"key": "wrong"}, "refused the client ID or its secret"),
        ({"token_url": "/login"}, "not available just now"),
        ({"token_url": "/nothing"}, "gave no token"),
    ],
)
def test_client_credentials_are_tested(new, browser, notes, change, sentence):
    fields = by_browser(notes) | {"auth": "client_credentials", "token_url": "/machine-token"} | change
    new("http", **fields | {"token_url": notes.url + fields["token_url"]})
    assert sentence in outcome_of_test(browser, Connection.objects.get())


@pytest.mark.parametrize(("given", "seconds"), [("3600.0", 3600), (60, 60), ("never", None), ({}, None)])
def test_a_tokens_lifetime_may_be_spelled_in_any_way(new, browser, notes, given, seconds):
    with Website() as server:
        server.otherwise = plain(json.dumps({"access_token": "abc", "expires_in": given, "expires_at": "soon"}))
        new("http", **by_browser(notes) | {"auth": "client_credentials", "token_url": server.url})
        assert "has given a token" in outcome_of_test(browser, Connection.objects.get())
    token = SignIn.objects.get().token
    assert (token.expires_at and round(token.expires_at - token.issued_at)) == seconds


def test_removing_a_member_names_the_connections_that_act_as_them(connected, browser, ada, bob):
    connected(name="Shared notes")
    SignIn.objects.update(user=bob)
    asked = browser.post(reverse("member", args=[own_team(ada).pk, bob.pk]), {"remove": "", "ask": "1"})
    assert "Shared notes" in text_of(asked)


def test_a_backup_knows_the_wrong_server_key_by_tokens_alone(connected, settings):
    connected()
    assert has_the_right_key()
    settings.SECRET_KEY = "another"
    assert not has_the_right_key()


def test_a_bots_code_is_shown_again_on_a_reload(connected, notes):
    link, phone = Holder(bot=uuid4(), sender="1").link_to(connected(per_person="on")), browser_of()
    back = notes.consent(destination_of(phone.post(link)), "ann")
    assert code_in(text_of(phone.get(back))) == code_in(text_of(phone.get(back)))


def test_a_viewer_signs_in_for_themselves_but_not_for_the_team(connected, bob):
    row = connected()
    Membership.objects.filter(user=bob).update(role=MemberRole.VIEWER)
    begin = reverse("connection_sign_in", args=[row.pk])
    assert browser_of(bob).post(begin).status_code == 403
    Connection.objects.update(per_person=True)
    assert destination_of(browser_of(bob).post(begin))


def test_people_see_and_remove_their_own(connected, browser, bob):
    connected(per_person="on", name="Notes")
    remove = reverse("sign_in_remove", args=[SignIn.objects.get().pk])
    assert "only for you" in text_of(browser.get(reverse("account")))
    assert "not signed in" in text_of(browser_of(bob).post(remove, follow=True)) and SignIn.objects.exists()
    assert "not signed in" in text_of(browser.post(remove, follow=True)) and not SignIn.objects.exists()


def test_merged_accounts_keep_one_sign_in(connected, notes, ada, bob):
    row = connected(per_person="on")
    own = SignIn.objects.get().pk
    follow_link(browser_of(bob), notes, Holder(bob).link_to(row), "bob")
    merge(bob, ada)
    assert SignIn.objects.get().pk == own


def test_the_client_document_needs_a_public_address(browser, settings):
    assert browser.get(reverse("oauth_client")).status_code == 404
    settings.PUBLIC_URL, settings.CSRF_TRUSTED_ORIGINS = "https://provod.example", ["https://provod.example"]
    document = browser_of().get(reverse("oauth_client")).json()
    assert document["client_id"] == "https://provod.example/sign-in/client.json"
    assert document["redirect_uris"] == ["https://provod.example/sign-in/return/cimd/"]
