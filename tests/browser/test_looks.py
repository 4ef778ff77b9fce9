"""Nothing is cut off or scrolls sideways, in the longer of the two languages."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

PHONE = {"width": 375, "height": 667}
TABLET = {"width": 768, "height": 1024}
LAPTOP = {"width": 1280, "height": 720}
CUT_OFF = "elements => elements.filter(each => each.scrollWidth > each.clientWidth).map(each => each.textContent)"


def test_no_page_scrolls_sideways_on_a_phone(member):
    ada = member("ada", viewport=PHONE, locale="ru")
    page = ada.page
    page.goto("/teams/new/")
    page.fill("[name=name]", "Отдел поддержки покупателей")
    ada.press("Enter")
    page.click("form[action$='invitations/'] button")
    bob, team = member("bob").page, page.url.removesuffix("members/")
    bob.goto(page.locator(".secret").inner_text())
    bob.get_by_role("button", name="Join").click()
    page.reload()
    page.click("form[action$='invitations/'] button")
    expect(page.locator(".secret")).to_be_visible()

    page.goto(f"{team}knowledge/")
    page.select_option("[name=connection]", "default")
    page.click("main form .primary")
    files = {f"{'длинное_имя_' * 8}.txt": b"Nine.", "broken.pdf": b"?"}
    page.set_input_files("#upload", [{"name": name, "mimeType": "text/plain", "buffer": files[name]} for name in files])
    expect(page.locator("[data-state=ready], [data-state=failed]")).to_have_count(2)
    base = page.url

    page.goto(team)
    graph = ada.open_graph().url
    page.goto(f"{graph}publication/")
    page.click(".heading .primary")
    page.click("#public .row button")
    expect(page.locator("#public .secret")).to_be_visible()
    of_graph = [f"{graph}{tail}" for tail in ("", "publication/", "sharing/", "history/", "history/compare/")]
    for url in [*of_graph, team, f"{team}members/", f"{team}connections/", base]:
        page.goto(url)
        if url == base:
            page.fill("[name=q]", "nine")
            ada.press("Enter")
            expect(page.locator(".passage")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], url
        assert not page.locator(".tabs, .topbar, .list > li").evaluate_all(CUT_OFF), url

    page.set_viewport_size(TABLET)
    page.goto(f"{graph}publication/")
    assert not page.locator(".tabs").evaluate_all(CUT_OFF)
    page.set_viewport_size(PHONE)

    page.goto(graph)
    ada.ask("привет")
    page.click(".turn [hx-target='#drawer']")
    expect(page.locator("[data-action=closeDrawer]")).to_be_in_viewport(ratio=1)


def test_names_in_the_palette_and_a_wires_type_are_whole_on_a_laptop(member):
    ada = member("ada", viewport=LAPTOP, locale="ru")
    page = ada.open_graph()
    ada.select("reply.output->out.input")
    assert not page.locator(".entry, .inspector .side-body, .wire-type").evaluate_all(CUT_OFF)
