import pytest
from playwright.sync_api import expect

from tests.browser.test_knowledge import create_base, finished, open_example
from tests.knowledge.files import pdf, picture, sheet
from tests.support.graphs import node

pytestmark = pytest.mark.slow

BRING = """(box, how) => {
  const files = new DataTransfer();
  files.items.add(new File([`by ${how}`], `${how}.txt`, { lastModified: 1 }));
  const options = { bubbles: true, cancelable: true };
  if (how === "paste") box.dispatchEvent(new ClipboardEvent(how, { ...options, clipboardData: files }));
  else box.dispatchEvent(new DragEvent(how, { ...options, dataTransfer: files }));
}"""


def as_file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def attach(page, *files):
    with page.expect_file_chooser() as chooser:
        page.click("#attach")
    chooser.value.set_files(files)


def test_files_come_by_button_paste_and_drop_and_outlast_a_reload(user, provider):
    page = user.open_graph()
    attach(
        page,
        as_file("cat.png", picture()),
        as_file("cut.pdf", pdf("Text")[:300]),
        as_file("huge.txt", bytes(20_000_001)),
    )
    for how in ("paste", "drop", "drop"):
        page.locator("[name=message]").evaluate(BRING, how)
    expect(page.locator("#tray [data-state=ready]")).to_have_count(4)
    expect(page.locator("#tray .warning")).to_contain_text("cut off")
    expect(page.locator("#tray [data-state=refused]")).to_contain_text("20 MB")
    user.say("Look")
    expect(page.locator("#refusal")).to_contain_text("Remove the rejected file")
    page.locator("#tray [data-state=refused] [data-detach]").click()
    expect(page.locator("#refusal")).to_be_hidden()
    user.reload()
    page.locator("[name=message]").evaluate(BRING, "drop")
    expect(page.locator("#tray li")).to_have_count(4)
    provider.script("Seen")
    page.click("#send")
    expect(user.answer).to_have_text("Seen")
    expect(page.locator(".turn .attached img")).to_have_js_property("naturalWidth", 40)
    expect(page.locator("#tray li")).to_have_count(0)
    expect(page.locator(".turn")).to_contain_text("“cut.pdf”: It was not read.")
    assert all(words in str(provider.requests[0]) for words in ("by paste", "by drop", "data:image/png", "Look"))


def test_a_message_waits_for_its_file_and_a_refused_one_gets_it_back(user, provider):
    start = node("entry", variables=[{"name": "doc", "type": "file", "required": True}])
    page = user.open_graph(start=start, reply=node("llm_response", prompt="{{ vars.doc.text }}"))
    release = user.hold("**/attachments/")
    attach(page, as_file("notes.txt", b"Buy tea"))
    user.say("Look")
    release()
    expect(page.locator("#refusal")).to_contain_text("“doc” must be filled in")
    expect(page.locator("#tray li")).to_contain_text(["notes.txt"])
    page.set_input_files("[data-file-for=doc]", as_file("terms.txt", b"Pay now"))
    page.click("#send")
    expect(user.answer).to_contain_text("Pay now")
    expect(user.answer).to_contain_text("Buy tea")


def test_a_first_file_dropped_on_the_chat_goes_to_the_base_and_a_question_waits_for_it(user):
    page = user.page
    create_base(page, "Dropped")
    user.open_graph("start.output>a.input a.output>out.input", a=node("knowledge_search", knowledge="Dropped"))
    release = user.hold(page.get_attribute("#upload", "data-url"))
    page.locator("#log").evaluate(BRING, "drop")
    user.say("How?")
    release()
    expect(user.answer).to_contain_text("by drop")
    expect(page.locator("#offer [data-state=ready]")).to_be_visible()
    page.locator("#log").evaluate(BRING, "drop")
    expect(page.locator("#tray li")).to_have_count(1)


def test_answers_cite_uploaded_spreadsheets_and_pdfs(visit, migrated, provider):
    migrated.environment |= provider.environment
    ada = visit(migrated.serve().url)
    page = ada.page
    page.goto("/")
    ada.submit_account("ada")
    open_example(page, "documents")
    rows = [["Артикул", "Название", "Цена"], ["00123", "Насос садовый", 1250], ["A-7", "Кран шаровой", 310]]
    terms = pdf("The office opens at nine.", "The name of the office cat is Biscuit.")
    page.set_input_files("#offer [type=file]", [as_file("Прайс.xlsx", sheet(*rows)), as_file("Rules.pdf", terms)])
    finished(page.locator("#offer [data-state=ready], #offer [data-state=failed]").nth(1))
    expect(page.locator("#problems")).not_to_contain_text("no knowledge base")
    for reply in ("Кота зовут Biscuit.", "Сколько стоят насосы?", "Насос стоит 1250."):  # the second is a rewrite
        provider.script(reply)
    for turn, (question, cited) in enumerate(
        [("Как зовут кота?", "Rules.pdf, page 2"), ("Сколько стоят насосы?", "Прайс.xlsx")]
    ):
        ada.say(question)
        source = finished(page.locator(".turn[data-status=ok]").nth(turn)).locator("[data-kind=section] a").first
        expect(source).to_have_text(cited)
    expect(source.locator("..")).to_have_text("Прайс.xlsx: 00123 · Насос садовый · 1250")
    page.goto(source.get_attribute("href"))
    expect(page.locator(".passage:target td")).to_contain_text(["00123", "Насос садовый", "1250"])
