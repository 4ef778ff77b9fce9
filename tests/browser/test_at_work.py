"""A graph with nobody at its canvas: deployed, triggered, answered from the inbox, and used by colleagues."""

import json
import re
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.graphs import CHAT, document, node
from tests.support.programs import signed
from tests.support.running import text

pytestmark = pytest.mark.slow

CHECKED = "start.output>a.input a.output>check.input check.approved>out.input"


def publish(page):
    page.goto(f"{page.url}publication/")
    page.get_by_role("button", name="Publish").click()


def new_token(page, scope):
    page.goto("/accounts/tokens/")
    page.fill("[name=name]", "Deploy")
    page.select_option("[name=scope]", scope)
    page.select_option("[name=days]", "30")
    page.get_by_role("button", name="New token").click()
    expect(page.locator(".list li").first).to_contain_text("Expires")
    return page.locator(".secret").inner_text()


def test_a_webhook_run_waiting_in_the_inbox_survives_a_server_kill(new_site, visit, tmp_path):
    site = new_site()
    try:
        ada = visit(site.url)
        ada.sign_in("ada")
        page, token = ada.page, new_token(ada.page, "manage")
        api = httpx.Client(base_url=f"{site.url}/api", headers={"Authorization": f"Bearer {token}"})
        graph = api.post("/graphs", json=document()).json()["id"]
        job = re.search(r"```sh\n(.*?)```", (Path(__file__).parents[2] / "docs/automation.md").read_text(), re.S)[1]
        for verb in ("Pay", "Refund"):
            file = document(CHECKED, a=text(verb + " {{ input.sum }}"), check=node("approval"))
            (tmp_path / "bot.json").write_text(json.dumps(file))
            settings = {"PROVOD": site.url, "TOKEN": token, "GRAPH": graph, "PATH": "/usr/bin:/bin"}
            subprocess.run(["sh", "-c", job], cwd=tmp_path, env=settings, check=True, capture_output=True)

        page.goto(f"/graphs/{graph}/triggers/")
        page.get_by_role("link", name="New webhook").click()
        page.get_by_label("Signing secret").fill("shared")
        page.get_by_role("button", name="Create").dblclick()
        body = b'{"sum": 40}'
        run = httpx.post(page.locator(".secret").inner_text(), content=body, headers=signed("shared", body)).json()
        assert api.get(f"/runs/{run['id']}?wait=1").json()["status"] == "waiting"

        site.server.kill()
        site.server.wait()
        site.serve(port=site.server.port)
        page.reload()
        page.locator("#inbox").filter(has_text="1").click()
        expect(page.locator(".approval pre")).to_have_text("Refund 40")
        page.get_by_role("button", name="Approve").dblclick()
        expect(page.get_by_text("Nothing waits for you")).to_be_visible()
        assert api.get(f"/runs/{run['id']}?wait=1").json()["answer"] == "Refund 40"
    finally:
        site.close()


def test_a_schedule_can_be_managed_from_the_triggers_page(member):
    ada = member("ada", timezone_id="Asia/Tokyo")
    page = ada.open_graph(CHAT, start=node("entry", variables=[{"name": "n", "type": "number", "required": True}]))
    publish(page)
    page.get_by_role("link", name="Triggers").click()
    page.get_by_role("link", name="New schedule").click()
    page.fill("[name=cron]", "0 25 * * *")
    expect(page.locator("#when")).to_contain_text("bad hour")
    place = page.get_by_role("button", name="Create").bounding_box()
    page.fill("[name=cron]", "0 9 * * *")
    expect(page.locator("#when")).to_contain_text("At 09:00")
    assert page.get_by_role("button", name="Create").bounding_box() == place
    page.fill("[name=cron]", "0 9 1 1 *")
    expect(page.locator("#when")).to_contain_text("At 09:00, on day 1 of the month, only in January · Asia/Tokyo")
    expect(page.locator(".next-times span")).to_have_count(3)
    page.fill("[name=message]", "Report")
    page.fill("[name=field-n]", "many")
    page.get_by_role("button", name="Create").click()
    expect(page.get_by_role("alert")).to_contain_text("“n” must be a number")
    page.fill("[name=field-n]", "2")
    page.get_by_role("button", name="Create").click()

    page.get_by_role("button", name="Run it now").dblclick()
    expect(page.locator("[data-kind=answer]")).to_have_text("echo: Report")
    page.click("[data-step=reply] summary")
    expect(page.locator("[data-step=reply] .step-body")).to_contain_text("Report")
    page.locator("main").get_by_role("link", name="Triggers").click()
    expect(page.locator("#firings li")).to_have_count(1)
    for button in ("Pause", "Resume", "Pause", "Delete", "Delete"):
        with page.expect_navigation():
            page.get_by_role("button", name=button).click()
    expect(page.locator(".trigger")).to_have_count(0)


def test_a_colleague_who_may_only_chat_finds_their_conversations_on_another_device(member):
    page = member("ada").open_graph(CHAT, name="Helpdesk")
    graph = page.url
    publish(page)
    page.goto(f"{graph}sharing/")
    page.fill("[name=username]", "bob")
    page.select_option("[name=role]", label="Chat only")
    page.get_by_role("button", name="Share", exact=True).click()

    laptop, phone = member("bob"), member("bob", viewport={"width": 375, "height": 667})
    laptop.page.goto("/assistants/")
    laptop.page.get_by_role("link", name="Helpdesk").click()
    laptop.ask("My leave?")
    phone.page.goto(laptop.page.url)
    phone.page.get_by_label("Earlier conversations").click()
    phone.page.get_by_role("button", name="My leave?").click()
    expect(phone.answer).to_have_text("echo: My leave?")
    phone.page.on("dialog", lambda dialog: dialog.accept() if "“My leave?”" in dialog.message else dialog.dismiss())
    with phone.page.expect_navigation():
        phone.page.get_by_label("New conversation").click()
    phone.ask("Newer")
    release = phone.hold(phone.page.url)  # the list gains a first row while Delete has the focus
    phone.page.get_by_label("Earlier conversations").click()
    phone.page.get_by_label("Delete").focus()
    release()
    expect(phone.page.locator("#earlier [data-opens]")).to_have_text(["Newer", "My leave?"])
    phone.press("Enter")
    expect(laptop.page.locator("#refusal")).to_contain_text("has been deleted")
    assert laptop.page.goto(graph).status == 403


def test_the_snippets_work_as_they_are_pasted(user, visit, site, tmp_path):
    page = user.page
    token = new_token(page, "run")
    user.open_graph(CHAT, start=node("entry", variables=[{"name": "n", "type": "number", "required": True}]))
    publish(page)
    page.get_by_role("button", name="Make a public link").click()
    expect(page.locator(".snippet")).to_have_count(8)
    bubble, _frame, curl, python, openai, address, bridge, mcp = page.locator(".snippet pre").all_text_contents()
    for command in (["sh", "-c", curl], [sys.executable, "-c", python], [sys.executable, "-c", openai]):
        assert "echo: Hello" in subprocess.check_output([word.replace("TOKEN", token) for word in command], text=True)
    assert json.loads(mcp)["mcpServers"]["provod"]["url"] == address == f"{site.url}/mcp"
    assert json.loads(bridge)["mcpServers"]["provod"]["args"][-2:] == [address, "--allow-http"]

    (tmp_path / "shop.html").write_text(f"<!doctype html><h1>A shop</h1>{bubble}")
    shop = visit(site.url).page
    shop.goto((tmp_path / "shop.html").as_uri())
    shop.get_by_role("button").click()
    chat = shop.frame_locator("iframe")
    expect(chat.locator("#log")).not_to_have_attribute("data-conversation", "")  # its script has started
    chat.locator("[data-variable=n]").fill("1")
    chat.locator("[name=message]").fill("hi")
    chat.locator("[name=message]").press("Enter")
    expect(chat.locator("[data-kind=answer]")).to_have_text("echo: hi")
