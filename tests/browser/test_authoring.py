"""Writing with names, forms, and state, through the page."""

import pytest
from playwright.sync_api import expect

from tests.support.graphs import CHAT, node
from tests.support.pages import middle
from tests.support.running import text

pytestmark = pytest.mark.slow

DRAFTED = "start.output>draft.input draft.output>reply.input model.llm>reply.llm reply.output>out.input"
LANGUAGE = node("entry", variables=[{"name": "lang", "default": "French"}])
FIELDS = [
    {"name": "text", "label": "Your text", "type": "paragraph", "required": True},
    {"name": "code", "type": "text", "default": "a secret"},
    {"name": "count", "type": "number", "default": 2},
    {"name": "tone", "type": "choice", "options": ["dry", "very warm"], "default": "dry"},
    {"name": "short", "type": "boolean", "default": True},
]
SHOW = "start.output>show.input show.output>out.input"


def open_published(user):
    page = user.page
    token = next(cookie["value"] for cookie in user.context.cookies() if cookie["name"] == "csrftoken")
    page.request.post(f"{page.url}publication/publish/", form={"csrfmiddlewaretoken": token})
    page.goto(f"{page.url}chat/")


def test_a_name_is_picked_from_the_list_with_its_last_value_and_previewed(user):
    draft = node("expression", expression="{'title': 'Tides'}") | {"label": "First draft"}
    page = user.open_graph(DRAFTED, start=LANGUAGE, draft=draft)
    user.ask("hello")
    user.select("reply")
    field, names = page.locator("#setting-instructions"), page.locator("#names [role=option]:visible")
    field.press_sequentially("Use {{ la")
    expect(names).to_have_count(1)
    user.press("Enter")
    field.press_sequentially(" on ")
    page.locator("#field-instructions [data-offer-names]").click()
    expect(names.filter(has_text="First draft").last).to_contain_text("steps.draft")
    names.filter(has_text="steps.draft.title").filter(has_text="Tides").click()
    expect(field).to_have_value("Use {{ vars.lang }} on {{ steps.draft.title }}")
    expect(page.locator("#field-instructions mark")).to_have_count(2)

    page.get_by_text("Preview").click()
    expect(page.locator("#preview pre").first).to_have_text("Use French on Tides")


def test_a_field_opens_large_and_a_fault_shows_its_line(user):
    page = user.open_graph()
    user.select("reply")
    page.locator("#field-instructions [data-enlarge]").click()
    page.keyboard.insert_text("One\n{% iff %}\nThree")
    expect(page.locator("#field-instructions .faulty")).to_have_text("{% iff %}")
    assert page.locator("#setting-instructions").bounding_box()["width"] > 600
    user.press("Escape")
    expect(page.locator("[data-large]")).to_have_count(0)
    expect(page.locator("#setting-instructions")).to_be_focused()


def test_a_literal_system_prompt_shows_only_where_it_is_set_and_moves_with_a_click(user):
    page = user.open_graph(CHAT, reply=node("llm_response", system="Be kind."))
    user.select("reply")
    page.get_by_role("button", name="Move it to the instructions").click()
    expect(page.locator("#setting-instructions")).to_have_value("Be kind.")
    expect(page.locator("#setting-system")).to_have_count(0)


def test_copies_read_one_another(user):
    user.open_graph("start.output>a.input a.output>b.input", a=text("A"), b=text("{{ steps.a }} {{ steps.start }}"))
    user.select("a")
    user.node("b").locator(".card-title").click(modifiers=["Control"])
    user.press("Control+d")
    expect(user.node("b_2")).to_be_visible()
    assert user.exported()["b_2"]["settings"]["template"] == "{{ steps.a_2 }} {{ steps.start }}"


@pytest.mark.parametrize("where", ["editor", "published"])
def test_a_form_has_real_fields_that_outlast_a_reload(user, where):
    start = node("entry", variables=FIELDS, form=True)
    page = user.open_graph(SHOW, start=start, show=node("expression", expression="vars"))
    if where == "published":
        open_published(user)
        assert "a secret" not in page.content()
    expect(page.locator("[name=message]")).to_be_hidden()
    form, run = page.locator("#variables"), page.locator("#run-form")
    run.click()
    expect(form.get_by_label("Your text")).to_be_focused()
    form.get_by_label("Your text").fill("<b>Two</b>\nlines")
    form.get_by_label("code").fill("1.10")
    form.get_by_label("count").fill("many")
    form.get_by_label("tone").select_option("very warm")
    form.get_by_label("short").uncheck()
    page.reload()
    run.click()
    expect(page.locator("#refusal")).to_contain_text("“count” must be a number")
    form.get_by_label("count").fill("3")
    run.click()
    expect(user.answer.locator("dd")).to_have_text(["<b>Two</b> lines", "1.10", "3", "very warm", "false"])
    expect(page.locator(".question")).to_contain_text("tone: very warm")


def test_a_greeting_and_suggestions_open_an_empty_chat(user):
    page = user.open_graph(CHAT, start=node("entry", greeting="Welcome!", suggestions=["Prices?", "Hours?"]))
    expect(page.locator("#opening")).to_contain_text("Welcome!")
    page.get_by_role("button", name="Hours?").click()
    expect(user.answer).to_have_text("echo: Hours?")
    expect(page.locator("#opening")).to_be_hidden()


def test_state_persists_until_retry_or_reset(user):
    state = [{"name": "here", "default": 0}, {"name": "ever", "default": 0, "scope": "user"}]
    add = node("set_state", values=[{"name": name, "expression": f"state.{name} + 1"} for name in ("here", "ever")])
    wires = "start.output>add.input add.output>show.input show.output>out.input"
    page = user.open_graph(
        wires, start=node("entry", state=state), add=add, show=text("{{ state.here }}/{{ state.ever }}")
    )
    user.ask("a")
    user.ask("b")
    retried = page.locator(".turn").last.get_attribute("id")
    page.locator("[data-retry]").last.click()
    expect(page.locator(f"#{retried}")).to_have_count(0)
    expect(user.answer).to_have_text("2/2")
    page.get_by_role("button", name="New conversation").click()
    expect(page.locator(".turn")).to_have_count(0)
    user.ask("c")
    expect(user.answer).to_have_text("1/3")

    page.get_by_role("button", name="Trace").click()
    page.locator("#drawer").get_by_text("Set state").click()
    expect(page.locator("#drawer .value").filter(has_text="→")).to_have_text(["state.here 0 → 1", "state.ever 2 → 3"])
    page.get_by_role("button", name="Reset the state").click()
    expect(page.locator("#drawer")).to_contain_text("begins with the default state")
    user.ask("d")
    expect(user.answer).to_have_text("1/1")


def test_an_approval_passes_on_its_comment_and_edited_text(user, provider):
    page = user.page
    page.goto("/")
    page.get_by_role("link", name="New graph").click()
    page.get_by_role("button", name="Revise until approved").click()
    expect(page.locator("#canvas[data-ready] [data-node]")).to_have_count(7)
    provider.script("Roses are red.")
    provider.script("Roses are blue.")
    user.say("A poem")
    page.locator("[data-answer=comment]").fill("More blue")
    page.reload()
    expect(page.locator("[data-answer=comment]")).to_have_value("More blue")
    page.get_by_role("button", name="Reject", exact=True).click()
    expect(page.locator(".approval").last).to_contain_text("Roses are blue.")
    assert provider.requests[1]["messages"][-1]["content"].endswith("Roses are red.\n\nChange this: More blue")
    page.get_by_text("Edit the text").click()
    page.locator("[data-answer=text]").fill("Violets are blue.")
    page.get_by_role("button", name="Approve", exact=True).click()
    expect(user.answer).to_have_text("Violets are blue.")
    page.reload()
    expect(page.locator(".approval .answers dd")).to_have_text(["More blue", "Violets are blue."])


def test_a_question_with_fields_is_asked_again_until_its_answer_fits(user):
    fields = [{"name": "age", "type": "number", "required": True}, {"name": "city", "type": "text"}]
    page = user.open_graph(SHOW, show=node("ask", question="Who are you?", fields=fields))
    user.say("hi")
    page.locator("[data-answer=age]").fill("old")
    page.locator("[data-answer=city]").fill("Oslo")
    page.get_by_role("button", name="Send the answer").click()
    expect(page.locator(".approval .error")).to_contain_text("“age” must be a number")
    page.reload()
    page.locator("[data-answer=age]").fill("41")
    page.get_by_role("button", name="Send the answer").click()
    expect(user.answer.locator("dd")).to_have_text(["41", "Oslo"])


def test_a_question_that_does_not_show_its_input_does_not_offer_it_for_editing(user):
    nodes = {"a": text("a secret"), "check": node("approval", question="Go?")}
    page = user.open_graph("start.output>a.input a.output>check.input", **nodes)
    user.say("hi")
    expect(page.locator("[data-answer]")).to_have_count(1)
    assert "a secret" not in page.locator("#chat").inner_html()


def test_the_first_model_step_brings_an_llm_and_the_next_shares_it(user):
    page = user.open_graph("", start=node("entry"))
    for kind in ("llm_response", "classify"):
        page.click(f"#palette [data-type={kind}]")
        expect(page.locator("[data-inspects]")).to_have_attribute("data-inspects", kind)
    assert user.wire_types() == {"llm.llm->llm_response.llm": "link_llm", "llm.llm->classify.llm": "link_llm"}


def test_a_click_beside_a_large_field_only_closes_it(user):
    page = user.open_graph()
    user.select("reply")
    page.locator("#field-instructions [data-enlarge]").click()
    page.mouse.click(*middle(page.locator("#palette [data-type=delay]")))
    expect(page.locator("[data-large]")).to_have_count(0)
    assert "delay" not in user.exported()
