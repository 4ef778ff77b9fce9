import html
import re

import pytest
from django.contrib.auth.models import User
from django.urls import reverse

from graphs.models import AllowedNetwork, Connection, MemberRole, Membership, own_team
from graphs.providers import outbound, trial
from tests.support.provider import KEY, Refuse

pytestmark = pytest.mark.django_db(transaction=True)

PRIVATE = "is a private address"
WORKS = "It works"


class Pages:
    """The pages of one connection, whose address is the test's own provider."""

    def __init__(self, client, team, url):
        self.client, self.team = client, team
        self.fields = {"name": "mine", "base_url": url, "timeout": 30, "header": "Authorization"}

    @property
    def row(self):
        return Connection.objects.get()

    def create(self, kind="compatible", **fields):
        posted = self.fields | {"key": KEY} | fields
        return self.client.post(reverse("connection_new", args=[self.team.pk, kind]), posted, follow=True).text

    def edit(self, **fields):
        return self.client.post(reverse("connection", args=[self.row.pk]), self.fields | fields, follow=True).text

    def test(self):
        return self.client.post(reverse("connection_test", args=[self.row.pk])).text

    def join(self, name, role=MemberRole.EDITOR, **flags):
        user = User.objects.create_user(name, **flags)
        Membership.objects.create(team=self.team, user=user, role=role)
        self.client.force_login(user)


@pytest.fixture
def pages(signed_in, ada, provider, monkeypatch):
    async def test_and_close(connection, test=trial.try_out):
        try:
            return await test(connection)
        finally:
            await outbound.close()  # the test client gives each request an event loop of its own

    monkeypatch.setattr(trial, "try_out", test_and_close)
    return Pages(signed_in, own_team(ada), provider.url)


@pytest.fixture
def trusted(pages):
    pages.join("root", is_superuser=True)
    pages.create()
    return pages


def test_the_test_sends_the_key_and_lists_the_models(trusted, provider):
    assert 'value="scripted-embedding"' in trusted.test()
    assert provider.seen[0].headers["Authorization"] == f"Bearer {KEY}"


def test_the_key_is_in_no_row_and_on_no_page(trusted, provider):
    provider.script(Refuse(401, f"Incorrect key {KEY}"))
    shown = [
        trusted.test(),
        trusted.edit(key=KEY),
        trusted.edit(key=KEY, name=""),
        trusted.client.get(reverse("connections", args=[trusted.team.pk])).text,
        str(list(Connection.objects.values())),
    ]
    assert "notice error" in shown[0]
    assert not any(KEY in text for text in shown)
    assert trusted.row.for_models().key == KEY


def test_an_empty_key_keeps_the_stored_one_until_none_is_asked_for(pages):
    pages.create()
    pages.edit(model="other")
    assert (pages.row.model, pages.row.for_models().key) == ("other", KEY)
    pages.edit(no_key="on")
    assert pages.row.sealed_key == ""


@pytest.mark.parametrize(("kind", "field"), [("compatible", "base_url"), ("http", "base_url"), ("http", "header")])
def test_a_new_address_or_header_needs_the_key_again_and_ends_the_trust(pages, kind, field):
    pages.join("root", is_superuser=True)
    pages.create(kind)
    pages.join("bob")
    change = {field: pages.fields[field] + "2"}
    assert "enter the key again" in pages.edit(**change)
    assert (getattr(pages.row, field), pages.row.trusted) == (pages.fields[field], True)
    pages.edit(**change, key="new")
    assert (getattr(pages.row, field), pages.row.trusted) == (change[field], False)


def test_an_editors_private_address_is_refused_until_its_network_is_allowed(pages, provider):
    pages.create(trusted="on")
    assert PRIVATE in pages.test()
    assert not provider.seen
    AllowedNetwork.objects.create(network="127.0.0.1/32")
    assert WORKS in pages.test()


def test_trust_survives_an_editors_choice_of_model_but_not_a_move_and_back(trusted, provider):
    trusted.join("bob")
    trusted.edit(model="scripted")
    assert WORKS in trusted.test()
    trusted.edit(base_url=provider.origin, key=KEY)
    trusted.edit(key=KEY)
    assert PRIVATE in trusted.test()


def test_an_administrator_does_not_vouch_for_an_address_by_saving_something_else(pages):
    pages.create()
    pages.join("root", is_superuser=True)
    pages.edit(model="scripted")
    assert PRIVATE in pages.test()


def test_knowledge_follows_a_renamed_connection(pages):
    pages.create()
    pages.team.knowledge_bases.create(name="Documents", connection="mine")
    pages.edit(name="ours")
    assert pages.team.knowledge_bases.get().connection == "ours"


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"name": "default"}, "name is taken"),
        ({"base_url": "example.test/v1"}, "starts with http"),
        ({"base_url": "https://ada:word@example.test"}, "Leave passwords"),
        ({"base_url": "https://example.test?key=1"}, "Leave passwords"),
        ({"key": "ключ"}, "only Latin"),
        ({"timeout": 0}, "greater than or equal to 1"),
    ],
)
def test_a_faulty_connection_is_not_stored(pages, fields, error):
    assert error in pages.create(**fields)
    assert not Connection.objects.exists()


def test_only_editors_change_test_or_delete(pages, ada):
    pages.create()
    urls = [reverse(name, args=[pages.row.pk]) for name in ("connection", "connection_test", "connection_delete")]
    pages.join("bob", MemberRole.VIEWER)
    assert {pages.client.post(url).status_code for url in urls} == {403}
    pages.client.force_login(User.objects.create_superuser("root"))
    assert {pages.client.post(url).status_code for url in urls} == {404}
    pages.client.force_login(ada)
    pages.client.post(urls[-1])
    assert not Connection.objects.exists()


@pytest.mark.parametrize(("kind", "is_for_models"), [("compatible", True), ("http", False)])
def test_a_saved_model_connection_says_where_to_choose_it(pages, kind, is_for_models):
    page = pages.create(kind)
    assert "Saved." in page
    assert ("To use it, choose it" in page) is is_for_models


def test_a_typed_key_outlasts_errors_in_other_fields(pages):
    page = pages.create(timeout=0)
    for timeout in (-1, 30):
        page = pages.create(key="", timeout=timeout, typed_key=re.search(r'name="typed_key" value="(.+?)"', page)[1])
    assert pages.row.for_models().key == KEY


def test_a_stored_key_cannot_be_passed_off_as_a_typed_one(pages):
    pages.create()
    assert "enter the key again" in pages.edit(base_url="https://example.test", typed_key=pages.row.sealed_key)


def test_an_address_is_corrected_without_the_key_being_asked_for_again(pages, provider):
    pages.create(base_url=f"{provider.origin}/chat/completions")
    assert pages.row.base_url == provider.origin
    pages.edit(base_url=provider.url)
    assert (pages.row.base_url, pages.row.for_models().key) == (provider.url, KEY)


def test_an_older_page_does_not_quietly_undo_a_colleagues_changes(pages):
    def seen_on(page):
        return html.unescape(re.search(r'name="seen" value="(.+?)"', page)[1])

    older = seen_on(pages.create())
    pages.edit(name="prod", seen=older)
    page = pages.edit(model="other", seen=older)
    assert ("Name: prod" in page, pages.row.name) == (True, "prod")
    pages.edit(model="other", seen=seen_on(page))
    assert (pages.row.name, pages.row.model) == ("mine", "other")


HEADERS = "X-Gateway: marker-header-7\r\n\r\nX-Team:support"


def test_a_protocol_headers_and_fields_reach_the_provider_and_headers_no_page(trusted, provider):
    shown = [
        trusted.edit(key=KEY, headers=HEADERS, name=""),
        trusted.edit(key=KEY, headers=HEADERS, protocol="responses", body_fields='{"top_p": 0.5}', model="m"),
        trusted.edit(protocol="responses", body_fields='{"top_p": 0.5}', model="m"),
        str(list(Connection.objects.values())),
    ]
    trusted.test()
    call = provider.seen[-1]
    assert (call.path, call.body["top_p"], call.headers["X-Gateway"]) == ("/v1/responses", 0.5, "marker-header-7")
    assert ("X-Gateway, X-Team" in shown[2], any("marker-header" in text for text in shown)) == (True, False)


def test_headers_that_were_typed_outlast_an_error_in_another_field(trusted):
    page = trusted.edit(key=KEY, headers=HEADERS, name="")
    carried = dict(re.findall(r'name="(typed_\w+)" value="([^"]+)"', page))
    trusted.edit(**carried)
    assert trusted.row.headers() == {"X-Gateway": "marker-header-7", "X-Team": "support"}
    trusted.edit(typed_key=carried["typed_headers"], no_headers="on")
    assert trusted.row.headers()


def test_no_stored_secret_follows_a_new_address_or_new_headers(trusted):
    assert "enter the key again" in trusted.edit(headers=HEADERS)
    trusted.edit(key=KEY, headers=HEADERS)
    assert "enter the headers again" in trusted.edit(key="mine", base_url="https://elsewhere.example.com")
    trusted.join("eve")
    trusted.edit(key="mine", no_headers="on")
    assert (trusted.row.headers(), trusted.row.trusted) == ({}, False)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"headers": "X-A: 1\nno colon"}, "Line 2 is not"),
        ({"headers": "X-A: да"}, "Line 1 is not"),
        ({"headers": "host: example.com"}, "Provod sets “host” itself"),
        ({"body_fields": "{top_p: 1}"}, "not valid JSON"),
        ({"body_fields": "[1]"}, "Write a JSON object"),
        ({"body_fields": '{"stream": false}'}, "Provod sets “stream” itself"),
    ],
)
def test_a_wrong_header_or_field_is_named(pages, fields, cause):
    assert (cause in pages.create(**fields), Connection.objects.exists()) == (True, False)


def test_an_azure_address_can_be_pasted_whole(pages):
    deployment = "https://ours.openai.azure.com/openai/deployments/d"
    pages.create("azure", base_url=f"{deployment}/chat/completions?api-version=2024-10-21")
    assert pages.row.for_models().url_of("/embeddings") == f"{deployment}/embeddings?api-version=2024-10-21"


def test_an_address_that_ends_in_a_protocol_chooses_it(pages):
    pages.create(base_url="https://api.example.com/v1/messages")
    assert (pages.row.base_url, pages.row.protocol) == ("https://api.example.com/v1", "messages")


def test_invalid_headers_are_shown_again_for_correction(pages):
    assert "X-A: one\nX-B two</textarea>" in pages.create(headers="X-A: one\nX-B two")


def test_new_fields_of_the_body_ask_for_the_key_again(trusted):
    assert "enter the key again" in trusted.edit(body_fields='{"api_base": "https://elsewhere.example.com"}')


@pytest.mark.parametrize("path", ["", "/", "/api/chat", "/v1"])
def test_ollamas_address_is_taken_as_its_manual_gives_it(pages, provider, path):
    pages.create("ollama", base_url=provider.origin + path, calls_at_once=2)
    assert (pages.row.base_url, pages.row.for_models().calls_at_once) == (provider.url, 2)
