"""An MCP server behind OAuth, from pasting its address to two people who each see only their own."""

import pytest
from playwright.sync_api import expect

from tests.support.graphs import node
from tests.support.notes_service import CLIENT_ID, CLIENT_SECRET, NotesService
from tests.support.provider import tool_call

pytestmark = pytest.mark.slow

AGENT = "start.output>agent.input model.llm>agent.llm agent.output>out.input"
STEP = "start.output>it.input it.output>out.input"


@pytest.fixture
def service():
    with NotesService() as started:
        yield started


@pytest.fixture
def own_site(new_site, provider):
    started = new_site(PROVOD_ALLOWED_NETWORKS="127.0.0.1")
    yield started
    started.close()


@pytest.fixture
def ada(own_site, visit):
    visitor = visit(own_site.url)
    visitor.sign_in("ada")
    return visitor


def new_connection(page, title):
    page.goto("/connections/")
    page.get_by_role("button", name="New connection").click()
    page.get_by_role("link", name=title).click()


def allow(page, who):
    page.get_by_label("Who").fill(who)
    page.get_by_role("button", name="Allow").click()


def connect(page, service, per_person=False):
    new_connection(page, "MCP server")
    page.get_by_label("Address").fill(f"{service.url}/mcp")
    page.get_by_label("Each person signs in").set_checked(per_person)
    page.get_by_role("button", name="Connect").click()
    allow(page, "ada")
    expect(page.locator("#tested")).to_contain_text("Tools: 3")


def test_two_people_use_one_agent_and_each_sees_only_their_own(ada, own_site, visit, service, provider):
    service.notes |= {"ada": ["milk"], "bob": ["nails"]}
    connect(page := ada.page, service, per_person=True)
    ada.open_graph(AGENT)
    editor = page.url
    page.click("[data-type=tool_mcp]")
    page.select_option("#setting-connection", "mcp")
    page.get_by_role("button", name="Untick all").click()
    for tool in ("list_notes", "add_note"):
        page.locator(".offers").get_by_label(tool).check()
    ada.connect("tool_mcp.extension", "agent.extensions")
    expect(ada.wire("tool_mcp.extension->agent.extensions")).to_be_attached()
    assert ada.exported()["tool_mcp"]["settings"]["tools"] == ["list_notes", "add_note"]
    page.goto(f"{editor}sharing/")
    page.fill("[name=username]", "bob")
    page.get_by_role("button", name="Share", exact=True).click()
    page.goto(f"{editor}publication/")
    page.get_by_role("button", name="Publish", exact=True).click()
    expect(page.get_by_role("button", name="Unpublish")).to_be_visible()
    (bob := visit(own_site.url)).sign_in("bob")
    for person in (ada, bob):
        person.page.goto(f"{editor}chat/")

    def restart():
        own_site.close()
        own_site.serve(port=own_site.server.port)
        for person in (ada, bob):
            person.page.reload()

    def expect_own_notes(person, notes):
        provider.script(tool_call("list_notes", {}))
        person.ask("My notes?")
        expect(person.answer).to_contain_text(notes)

    def sign_in_when_asked():
        provider.script(tool_call("list_notes", {}))
        with bob.context.expect_page() as opened:
            bob.page.locator(".approval").get_by_role("link", name="Sign in").click()
        allow(opened.value, "bob")
        expect(opened.value.get_by_text("You can close this tab")).to_be_visible()
        expect(bob.answer).to_contain_text("Notes of bob: nails")
        expect(bob.page.locator(".turn").last).to_have_attribute("data-status", "ok")

    bob.say("My notes?")
    expect(bob.page.locator(".approval")).to_contain_text("Sign in to “mcp”")
    expect_own_notes(ada, "Notes of ada: milk")
    restart()  # while Bob's run waits
    sign_in_when_asked()
    service.expire()
    restart()
    expect_own_notes(ada, "Notes of ada: milk")
    expect_own_notes(bob, "Notes of bob: nails")
    assert service.refreshes == 2

    provider.script(tool_call("add_note", {"text": "tea"}))
    ada.say("Note tea")
    expect(page.locator(".approval")).to_contain_text("add_note")
    assert service.notes["ada"] == ["milk"]
    page.get_by_role("button", name="Approve").click()
    expect(page.locator(".turn").last).to_have_attribute("data-status", "ok")
    assert service.notes == {"ada": ["milk", "tea"], "bob": ["nails"]}

    bob.page.goto("/accounts/me/")
    bob.page.locator("#sign-ins").get_by_role("button", name="Remove").click()
    expect(bob.page.locator("#sign-ins")).to_be_hidden()
    bob.page.goto(f"{editor}chat/")
    bob.say("My notes?")
    expect(bob.page.locator(".approval").get_by_role("link", name="Sign in")).to_be_visible()
    sign_in_when_asked()


def test_a_tools_form_and_its_expression_follow_each_other(ada, service):
    connect(page := ada.page, service)
    ada.open_graph(STEP, it=node("mcp_call", connection="mcp"))
    ada.select("it")
    page.locator(".offers").get_by_role("radio", name="add_note").check()
    text, pinned, tags = (page.locator(f"[data-argument={name}]") for name in ("text", "pinned", "tags"))
    text.press_sequentially('Say "{{ input }}", ok')
    pinned.fill("true")
    tags.fill('["a", "12"]')
    ada.ask("hi")
    expect(ada.answer).to_contain_text("12")
    assert service.notes["ada"] == ['Say "hi", ok']
    ada.reload()
    ada.select("it")
    for field, typed in ((text, 'Say "{{ input }}", ok'), (pinned, "true"), (tags, '["a", "12"]')):
        expect(field).to_have_value(typed)
    page.fill("#setting-arguments", "{'text': message | upper}")
    expect(text).to_have_value("{{ message | upper }}")
    expect(tags).to_have_value("")
    page.fill("#setting-arguments", "input")
    expect(page.get_by_text("The form is hidden")).to_be_visible()
    page.fill("#setting-arguments", "")
    text.fill("12")
    tags.fill('["<{{ input }}>", {{ input }}]')
    ada.ask('a"b')
    assert (service.notes["ada"][-1], service.tags) == ("12", ['<a"b>', 'a"b'])
    pinned.fill("perhaps")
    expect(pinned).to_have_attribute("aria-invalid", "true")
    page.locator(".offers").get_by_role("radio", name="list_notes").check()
    expect(page.get_by_text("this tool has no such argument")).to_have_count(3)
    ada.wait_until_saved()
    page.get_by_label("Undo").click()
    expect(page.locator(".offers").get_by_role("radio", name="add_note")).to_be_checked()
    expect(text).to_have_value("12")


def test_a_services_form_shows_the_fields_of_its_kind_and_signs_in(ada, service):
    new_connection(page := ada.page, "HTTP service")
    expect(page.get_by_label("Token URL")).to_be_hidden()
    page.get_by_label("Authentication").select_option("oauth")
    expect(page.get_by_label("Header", exact=True)).to_be_hidden()
    service.register(page.locator("code.secret").inner_text())
    typed = {"name": "notes", "base_url": f"{service.url}/api", "client_id": CLIENT_ID, "key": CLIENT_SECRET}
    for name, value in (typed | {"authorization_url": f"{service.url}/authorize"}).items():
        page.fill(f"#id_{name}", value)
    page.get_by_role("button", name="Save").click()
    page.get_by_label("Token URL").fill(f"{service.url}/token")  # the secret is kept meanwhile
    page.get_by_role("button", name="Save").click()
    allow(page, "ada")
    expect(page.locator("#signed-in")).to_contain_text("ada has signed in, for the whole team")
