"""What the chat, the inbox and a triggered run's page show of a question, and what becomes of its answer."""

import pytest
from django.test import Client
from django.urls import reverse
from lxml import html

from graphs.infra.database import in_database
from graphs.inputs.fields import trimmed
from graphs.templatetags.exact import exactly
from tests.support.graphs import node
from tests.support.programs import Program
from tests.support.provider import tool_call

COMMAND = 'rm -rf /data/*/tmp/* **a** `b` <i> &amp; "C:\\x"\n  # [c](d) $e$'
APPROVES = "start.output>a.input a.approved>out.input"
ASKS = "start.output>a.input a.output>out.input"
CALLS = "start.output>agent.input agent.output>out.input model.llm>agent.llm tool.extension>agent.extensions"
FIELDS = [{"name": "age", "label": "Your age", "type": "number"}, {"name": "ok", "label": "Agreed", "type": "boolean"}]


@pytest.fixture
def page(ada):
    """Loads a page as Ada."""
    client = Client()
    client.force_login(ada)

    async def load(url):
        return html.fromstring((await in_database(client.get, url)).text)

    return load


async def triggered(program, message, wires, **nodes):
    url = (await program.do(f"{await program.deploy(wires, **nodes)}/triggers", kind="webhook"))["url"]
    return (await Program().post(f"{url}?wait=1", content=message)).json()


async def answered(program, run, **answer):
    return await program.do(f"/runs/{run['id']}/answers", ask=run["asks"][0]["id"], wait=True, **answer)


def texts(document, path):
    return [element.text_content().removeprefix("\n") for element in document.xpath(path)]


def page_of(run):
    return reverse("triggered_run", args=[run["id"]])


@pytest.mark.parametrize("text", [COMMAND, "x" * 60_000 + "; rm -rf /"], ids=["marks", "long"])
async def test_what_is_approved_is_shown_exactly_before_and_after(program, page, text):
    run = await triggered(program, text, APPROVES, a=node("approval"))
    assert texts(await page("/inbox/"), "//form[@class='approval']/pre") == [text]
    await answered(program, run, approved=True)
    assert texts(await page(page_of(run)), "//div[@class='approval']/pre") == [text]


async def test_a_call_is_shown_as_the_tool_will_get_it_and_its_rejection_is_no_failure(program, page, provider):
    provider.script(tool_call("calculator", {"expression": COMMAND, "more": [1, None]}))
    nodes = {"agent": node("ai_agent"), "model": node("llm"), "tool": node("tool_calculator", needs_approval=True)}
    run = await triggered(program, "Go", CALLS, **nodes)
    assert texts(await page("/inbox/"), "//form[@class='approval']//pre") == [COMMAND, "[1, null]"]
    await answered(program, run, approved=False)
    [call] = (await page(page_of(run))).xpath("//*[@data-tool]")
    assert "failed" not in call.classes
    assert "rejected" in call.text_content() and "Error" not in call.text_content()


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("cat \u202etxt.exe", "cat <mark>U+202E</mark>txt.exe"),
        ("ls\rrm\0", "ls<mark>U+000D</mark>rm<mark>U+0000</mark>"),
        ("pay\u200dpal", "pay<mark>U+200D</mark>pal"),
        ("a\r\n\tб 👩\u200d💻 <", "a\n\tб 👩\u200d💻 &lt;"),
    ],
)
def test_a_character_that_cannot_be_seen_shows_as_its_code(text, shown):
    assert exactly(text) == shown


@pytest.mark.parametrize("fields", [[], [{"name": "text", "type": "choice", "options": ["yes", "no"]}]])
async def test_an_answer_is_trimmed(program, fields):
    run = await triggered(program, "Sure?", ASKS, a=node("ask", fields=fields))
    done = await answered(program, run, fields={"text": " yes\n"})
    assert done["value"] == ({"text": "yes"} if fields else "yes")


async def test_an_approvals_comment_is_trimmed_and_its_edited_text_is_not(program):
    wires = "start.output>a.input a.approved>both.input a.comment>both.comment both.output>out.input"
    both = node("template", template="[{{ input }}][{{ comment }}]")
    run = await triggered(program, "Draft", wires, a=node("approval"), both=both)
    assert (await answered(program, run, approved=True, text="fine\n", edited=" New\n"))["answer"] == "[ New\n][fine]"


def test_several_lines_keep_their_indentation():
    assert trimmed("\n  if a:\n    b\n\n") == "  if a:\n    b"


async def test_an_answered_question_shows_labels_and_words(program, page):
    run = await triggered(program, "Who?", ASKS, a=node("ask", fields=FIELDS))
    await answered(program, run, fields={"ok": False, "age": 30})
    assert texts(await page(page_of(run)), "//dl[@class='answers']/*") == ["Your age", "30", "Agreed", "No"]
