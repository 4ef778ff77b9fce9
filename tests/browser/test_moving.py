import pytest
from playwright.sync_api import expect

from tests.importers.dify import answer, file, llm

pytestmark = pytest.mark.slow


def test_an_imported_flow_runs_once_its_report_is_resolved(user, provider):
    plugin = {"type": "tool", "provider_id": "acme", "tool_name": "fly"}
    flow = file(
        "start>reply start>fly reply>say",
        reply=llm("user: {{#sys.query#}}"),
        fly=plugin,
        say=answer("{{#reply.text#}}"),
    )
    page = user.page
    page.goto("/")
    page.set_input_files("[name=file]", {"name": "flow.yml", "mimeType": "text/yaml", "buffer": flow})
    expect(page.locator("[data-level=missing]")).to_contain_text("acme/fly")
    page.get_by_label("gpt-4o: Model").fill("ours")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Fly").click()
    expect(page.locator("[name=original]")).to_contain_text("acme")
    user.press("Delete")
    user.ask("hi")
    expect(user.answer).to_have_text("echo: hi")
    assert provider.requests[0]["model"] == "ours"
    page.get_by_label("Actions for").click()
    page.get_by_role("link", name="Report on the import").click()
    expect(page.locator("[data-level=missing]")).to_contain_text("Its node has been deleted.")
