"""An agent on llama.cpp's server reads far more than its context holds, and loses its first model on the way."""

import re
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect

from tests.support.graphs import node
from tests.support.researcher import QUESTION, page
from tests.support.services import free_port
from tests.support.website import Website, plain

pytestmark = pytest.mark.slow

PAGES, CONTEXT = 30, 1024
WIRES = (
    "start.output>agent.input model.llm>agent.llm spare.llm>model.fallback reader.extension>agent.extensions "
    "agent.output>out.input"
)
CALL = '<tool_call>\n{"name": "next_page", "arguments": {}}\n</tool_call>'


@contextmanager
def llama_server(model_file):
    command = [sys.executable, "-m", "tests.support.small_model", model_file, str(port := free_port()), str(CONTEXT)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "ready\n"
            process.url = f"http://127.0.0.1:{port}/v1"
            yield process
        finally:
            process.kill()


class Book(dict):
    """Each request gets the next page, since so small a model cannot follow a link."""

    def __init__(self, halfway):
        self.read, self._halfway = 0, halfway

    def get(self, path, otherwise):
        self.read += 1
        if self.read == PAGES // 2:
            self._halfway()
        return plain(page(self.read))


def connect(page, name, url):
    """So small a model must be made to call a tool. The server drops a kept-alive connection after a stream."""
    page.goto("/")
    page.get_by_role("link", name="Connections").click()
    page.get_by_role("button", name="New connection").click()
    page.get_by_role("link", name="Any OpenAI-compatible server").click()
    page.get_by_text("More settings").click()
    fields = {"name": name, "base_url": url, "model": name, "body_fields": '{"tool_choice": "required"}'}
    for field, value in fields.items():
        page.fill(f"[name={field}]", value)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#tested")).to_contain_text("It works", timeout=60_000)


def test_it_reads_thirty_long_pages_loses_its_first_model_halfway_and_answers(new_site, visit, model_file):
    with ExitStack() as stack:
        stack.callback((site := new_site(PROVOD_ALLOWED_NETWORKS="127.0.0.1")).close)
        first, second = (stack.enter_context(llama_server(model_file)) for _each in "12")
        website = stack.enter_context(Website())
        website.pages = book = Book(first.kill)
        (user := visit(site.url)).sign_in("ada")
        connect(user.page, "first", first.url)
        connect(user.page, "second", second.url)
        shown = [{"role": "user", "content": "Read on."}, {"role": "assistant", "content": CALL}]
        nodes = {
            "agent": node("ai_agent", max_steps=PAGES + 1, examples=shown),
            "model": node("llm", connection="first", temperature=0, max_tokens=60),
            "spare": node("llm", connection="second", temperature=0, max_tokens=60),
            "reader": node("tool_http", name="next_page", url=website.url),
        }
        page = user.open_graph(WIRES, **nodes)
        user.say(QUESTION)
        expect(page.locator(".turn .ending")).to_be_visible(timeout=400_000)
        expect(page.locator(".turn")).to_have_attribute("data-status", "ok")
        expect(user.answer).to_have_text(re.compile(r"^\s*\w[^<{]+$"))  # words, and no call written out
        expect(page.locator(".ending")).to_contain_text("The model “first” failed, so “second” took over.")
        page.get_by_role("button", name="Trace").click()
        page.click("[data-step=agent] summary")
        expect(page.locator("[data-request]", has_text="made room").first).to_be_visible()
        assert (book.read, page.locator("[data-tool=next_page]").count()) == (PAGES, PAGES)
