import re

import pytest
from playwright.sync_api import expect

from tests.support.provider import Pause

pytestmark = pytest.mark.slow


def test_a_public_link_serves_a_co_edited_graph_until_it_is_revoked(user, visit, site, provider):
    ada = user.page
    ada.goto("/teams/new/")
    ada.fill("[name=name]", "Lab")
    ada.keyboard.press("Enter")
    ada.get_by_role("button", name="Make an invitation link").click()
    members, guest = ada.url, visit(site.url)
    guest.page.goto(ada.locator(".secret").inner_text())
    guest.submit_account("grace")
    ada.get_by_role("link", name="Graphs").click()
    user.open_graph()
    grace = guest.page
    grace.goto(ada.url)

    guest.select("reply")
    expect(user.node("reply")).to_have_attribute("data-peer", "grace")
    expect(grace.locator("#peers")).to_have_text("A")
    user.select("reply")
    grace.fill("[name=instructions]", "Be kind")
    ada.fill("[name=label]", "Answer")
    expect(guest.node("reply")).to_contain_text("Answer")
    expect(ada.locator("[name=instructions]")).to_have_value("Be kind")
    expect(grace.locator("[name=instructions]")).to_be_focused()

    guest.context.set_offline(True)
    grace.fill("[name=instructions]", "Be kind and brief")
    expect(grace.locator("#save-state")).to_have_attribute("data-state", "offline")
    ada.fill("[name=instructions]", "Be exact")
    expect(user.node("reply")).to_contain_text("Be exact")
    ada.click("[data-type=delay]")
    expect(user.node("delay")).to_be_visible()
    guest.context.set_offline(False)
    expect(grace.locator("#conflict")).to_contain_text("Be exact")
    grace.get_by_role("button", name="Keep mine").click()
    expect(user.node("reply")).to_contain_text("Be kind and brief")
    expect(guest.node("delay")).to_be_attached()

    ada.get_by_role("link", name="Publish").click()
    ada.get_by_role("button", name="Publish").click()
    ada.get_by_role("button", name="Make a public link").click()
    phone = visit(site.url, viewport={"width": 375, "height": 667}, is_mobile=True)
    link = ada.locator("#public .secret").inner_text()
    phone.page.goto(link)
    provider.script("Hello", rest := Pause(), " there")
    phone.say("hi")
    expect(phone.answer).to_have_text("Hello")
    phone.page.reload()
    rest.set()
    expect(phone.answer).to_have_text("Hello there")
    assert provider.requests[-1]["messages"][0]["content"] == "Be kind and brief"
    assert "Be kind" not in phone.page.content()
    assert phone.page.evaluate("document.documentElement.scrollWidth") == 375

    other_site = visit(site.url).page
    other_site.goto(provider.origin.replace("127.0.0.1", "localhost"))
    other_site.set_content(f'<iframe src="{link}" width="400" height="600"></iframe>')
    frame = other_site.frame_locator("iframe")
    frame.locator("[name=message]").fill("framed")
    frame.locator("#send").click()
    expect(frame.locator("[data-part]")).to_have_text("echo: framed")

    ada.get_by_role("button", name="Revoke").click()
    ada.locator(".question-page").get_by_role("button", name="Revoke").click()
    expect(phone.page.get_by_text("This chat has been closed.")).to_be_visible()
    assert phone.page.goto(link).status == 404
    other_site.set_content(f'<iframe src="{link}"></iframe>')
    expect(frame.get_by_text("This chat has been closed.")).to_be_visible()
    ada.goto(members)
    ada.locator("[data-member=grace]").get_by_role("button", name="Remove").click()
    expect(ada.locator("h1")).to_have_text("Remove grace from the team?")
    ada.get_by_role("button", name="Remove").click()
    expect(grace.locator("#save-state")).to_have_attribute("data-state", "locked")
    assert grace.reload().status == 404


def test_two_versions_are_compared_on_the_canvas_and_one_restored(user):
    page = user.open_graph()
    user.select("model")
    page.keyboard.press("Delete")
    expect(user.node("model")).to_have_count(0)
    page.get_by_role("link", name="History").last.click()
    page.get_by_role("link", name="Compare").click()
    expect(user.node("model")).to_have_attribute("data-change", "removed")
    expect(user.wire("model.llm->reply.llm").locator(".line")).to_have_attribute("d", re.compile("^M"))
    page.get_by_role("button", name="Restore").click()
    expect(page.locator("#problems")).to_contain_text("ready to run")
