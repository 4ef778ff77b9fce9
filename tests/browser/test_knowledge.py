from itertools import combinations
from pathlib import Path
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from tests.knowledge.files import pdf
from tests.support.graphs import node
from tests.support.provider import KEY
from tests.support.server import unavailable
from tests.support.website import Website

pytestmark = pytest.mark.slow

MODEL_MS = 600_000  # the first run downloads three models
EXAMPLES = sorted(path.stem for path in (Path(__file__).parents[2] / "examples").iterdir())


def open_tab(page, name):
    page.goto("/")
    page.get_by_role("link", name=name, exact=True).click()


def create_base(page, name):
    open_tab(page, "Knowledge")
    page.fill("[name=name]", name)
    page.select_option("[name=connection]", "default")
    page.get_by_role("button", name="Create").click()
    expect(page.locator("h1")).to_have_text(name)


def open_example(page, key):
    page.goto("/")
    page.get_by_role("link", name="New graph").first.click()
    page.click(f"button[value={key}]")
    page.wait_for_selector("#canvas[data-ready]")


def finished(locator):
    locator.wait_for(timeout=MODEL_MS)
    if "could not be downloaded" in locator.text_content():
        unavailable(locator.text_content())
    return locator


def test_an_uploaded_pdf_answers_with_its_sources_on_built_in_models(visit, migrated):
    kept = {name: value for name, value in migrated.environment.items() if not name.startswith("OPENAI_")}
    migrated.environment = kept | {"PROVOD_LOCAL_MODEL": "HuggingFaceTB/SmolLM2-135M-Instruct"}
    ada = visit(migrated.serve().url)
    page = ada.page
    page.goto("/")
    ada.submit_account("ada")
    open_tab(page, "Knowledge")
    page.get_by_role("button", name="Create").click()
    content = pdf("The office opens at nine.", "The name of the office cat is Biscuit.", "Invoices are paid monthly.")
    page.set_input_files("[name=files]", {"name": "Справка.PDF", "mimeType": "application/pdf", "buffer": content})
    expect(finished(page.locator("[data-state=ready], [data-state=failed]"))).to_contain_text("Passages: 3")
    page.fill("[name=q]", "pet")
    page.keyboard.press("Enter")
    expect(page.locator(".passage").first).to_contain_text("page 2")

    open_example(page, "documents")
    ada.say("What is the name of the office cat?")
    finished(page.locator(".turn[data-status=ok], .turn[data-status=failed]"))
    expect(ada.answer).to_contain_text("Biscuit")
    expect(page.locator("[data-kind=section] li").first).to_contain_text("Справка.PDF, page 2")


def site_form(page):
    page.reload()
    page.get_by_text("Address, limit, schedule and labels").click()
    return {name: page.locator(f".site-form [name={name}]") for name in ("address", "page_limit", "schedule", "labels")}


def save_site(page):
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Saved.")).to_be_visible()


def test_a_sites_settings_stay_as_set_and_an_old_page_changes_only_what_is_typed_in_it(member):
    page, old_page = member("ada").page, member("ada").page
    create_base(page, f"Sites {uuid4().hex[:8]}")
    with Website() as website:
        page.get_by_text("Add a site").click()
        page.fill(".site-form [name=address]", f"{website.url}/")
        page.get_by_role("button", name="Add the site").click()
        old_page.goto(address := page.locator("[id^=site-] a").get_attribute("href"))
        stale = site_form(old_page)
        page.goto(address)
        for path, limit, schedule, labels in (("a", "7", "daily", "help, public"), ("b", "100", "weekly", "")):
            wanted = {"address": f"{website.url}/{path}/", "page_limit": limit, "schedule": schedule, "labels": labels}
            for name, field in site_form(page).items():
                (field.select_option if name == "schedule" else field.fill)(wanted[name])
            save_site(page)
            assert {name: field.input_value() for name, field in site_form(page).items()} == wanted

        stale["labels"].fill("late")
        save_site(old_page)
        assert {name: field.input_value() for name, field in site_form(page).items()} == wanted | {"labels": "late"}


@pytest.mark.parametrize("kind", ["knowledge_search", "tool_knowledge"])
def test_the_labels_of_a_search_stay_as_set(user, kind):
    page = user.open_graph("", search=node(kind))
    for labels, match in (("[user, 'public']", "all"), ("", "any")):
        user.select("search")
        page.fill("#setting-labels", labels)
        page.select_option("#setting-labels_match", match)
        user.reload()
        user.select("search")
        expect(page.locator("#setting-labels")).to_have_value(labels)
        expect(page.locator("#setting-labels_match")).to_have_value(match)


def test_a_connection_is_tested_and_its_model_picked(user, provider):
    page = user.page
    open_tab(page, "Connections")
    page.get_by_role("button", name="New connection").click()
    page.get_by_role("link", name="Ollama").click()
    page.fill("[name=base_url]", provider.url)
    page.fill("[name=key]", KEY)
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_role("button", name="scripted", exact=True).click()
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_role("button", name="Test").click()
    expect(page.locator("#tested")).to_contain_text("It works")
    expect(page.locator("[name=model]")).to_have_value("scripted")
    assert KEY not in page.content()


def test_no_example_has_a_card_over_another_or_over_a_wire(user):
    for key in EXAMPLES:
        open_example(user.page, key)
        boxes = user.page.locator("[data-node]").evaluate_all(
            "cards => cards.map(card => ({id: card.dataset.node, ...card.getBoundingClientRect().toJSON()}))"
        )
        assert len(boxes) >= 5
        assert user.wires_behind_cards() == [], key
        for a, b in combinations(boxes, 2):
            gaps = a["left"] - b["right"], b["left"] - a["right"], a["top"] - b["bottom"], b["top"] - a["bottom"]
            assert max(gaps) > 0, (key, a["id"], b["id"])


def test_more_than_a_hundred_files_arrive_although_a_poll_fails(user):
    page = user.page
    create_base(page, "Many")
    page.route(page.url, lambda route: route.abort(), times=1)
    files = [
        {"name": f"{number}.txt", "mimeType": "text/plain", "buffer": b"" if number else b"One."}
        for number in range(101)
    ]
    page.set_input_files("[name=files]", files[::-1])
    expect(page.locator("#refusals p")).to_have_count(100, timeout=60_000)
    expect(page.locator("[data-state=ready]")).to_contain_text("0.txt")


def test_labels_filter_a_search(user):
    page = user.page
    create_base(page, f"Labelled {uuid4().hex}")
    for name in ("acme", "globex"):
        page.set_input_files("[name=files]", {"name": f"{name}.txt", "mimeType": "text/plain", "buffer": b"Prices"})
        page.get_by_role("checkbox", name="acme.txt").check()  # the tick outlasts the list's refreshing
    expect(page.locator("[data-state=ready]")).to_have_count(2, timeout=60_000)
    page.get_by_label("Labels, with commas between them").fill("Acme")
    page.keyboard.press("Enter")
    expect(page.locator(".document:has(.badge) a")).to_have_text(["acme.txt"])
    page.get_by_label("Only files labelled").fill("Acme")
    page.fill("[name=q]", "prices")
    page.keyboard.press("Enter")
    expect(page.locator(".passage a")).to_have_text(["acme.txt"])
