"""A translation flow as people build it elsewhere: a form, a branch, and prompts that read further back."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

VARIABLES = {"source_text": "paragraph", "source_lang": "text", "target_lang": "text", "country": "text"}
REVIEW = "Review {{ steps.llm_response }} against {{ vars.source_text }}"
# The port that each step is added at, what is searched for, its id, its title and its settings.
STEPS = [
    ("entry.output", "LLM response", "llm_response", "TRANSLATION", {"prompt": "{{ vars.source_text }}"}),
    ("llm_response.output", "Condition", "condition", "COUNTRY IS NULL", {"expression": "not vars.country"}),
    ("condition.true", "LLM response", "llm_response_2", "EXPERT_SUGGESTIONS", {"prompt": REVIEW}),
    (
        "condition.false",
        "LLM response",
        "llm_response_3",
        "EXPERT_SUGGESTIONS_WITH_COUNTRY",
        {"prompt": REVIEW + " for {{ vars.country }}"},
    ),
    ("llm_response_2.output", "LLM response", "llm_response_4", "IMPROVE_TRANSLATE", {"prompt": "Apply: {{ input }}"}),
    ("llm_response_4.output", "Exit", "exit", "", {}),
]
TITLES = """titles => titles.map(title => ({
    pixels: parseFloat(getComputedStyle(title).fontSize) * title.getBoundingClientRect().width / title.offsetWidth,
    isWhole: title.scrollHeight <= title.clientHeight + 1,
}))"""


def test_it_is_built_by_hand_in_few_nodes_and_can_be_read_when_fitted(member):
    user = member("ada", viewport={"width": 1600, "height": 900})
    page = user.open_graph("")
    page.click("#palette [data-type=entry]")
    page.check("[name=form]")
    for name, kind in VARIABLES.items():
        page.locator("#field-variables [data-column=name]").last.fill(name)
        page.locator("#field-variables [data-column=type]").nth(-2).select_option(kind)
    for port, words, key, title, settings in STEPS:
        user.port(port).press("Enter")
        user.pick(words)
        expect(page.locator("[data-inspects]")).to_have_attribute("data-inspects", key)
        for name, value in {"label": title, **settings}.items():
            page.fill(f"#inspected [name={name}]", value)
    user.node("exit").focus()
    user.press("Escape", "l")
    user.wait_until_saved()
    user.connect("llm_response_3.output", "llm_response_4.input")
    page.locator("#canvas").press("l")
    user.reload()

    assert (page.locator("[data-node]").count(), page.locator("[data-wire]").count()) == (8, 11)
    assert user.wires_behind_cards() == []
    page.mouse.move(0, 0)
    for title in page.locator(".large-title").evaluate_all(TITLES):
        assert title["pixels"] >= 11 and title["isWhole"]
    page.locator("#variables").get_by_label("source_text").fill("Hello")
    page.locator("#variables").get_by_label("country").fill("Peru")
    page.click("#run-form")
    expect(user.answer).to_have_text("echo: Apply: echo: Review echo: Hello against Hello for Peru")
