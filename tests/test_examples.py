import json
import re
from pathlib import Path

import pytest

from graphs.editing.library import example
from graphs.engine import graphfile
from graphs.engine.planner import make_plan
from graphs.engine.run import Run, RunInput
from graphs.nodes.catalogue import CATALOGUE
from provod.management.files import FileServices, PastInMemory
from tests.support.provider import tool_call
from tests.support.running import World
from tests.support.website import Website, page

EXAMPLES = Path(__file__).parents[1] / "examples"


class Chat:
    def __init__(self, name):
        self.services, self.past = FileServices(EXAMPLES / f"{name}.json"), PastInMemory()

    async def say(self, message, **variables):
        self.events = []
        outcome = await Run(
            self.services.main, RunInput(message, variables), self.past, self.services, self.events.append
        ).execute()
        self.past.add(message, outcome)
        assert outcome.finished["status"] == "ok", outcome.finished["error"]
        return outcome.finished["answer"]

    @property
    def sections(self):
        return [
            (each["title"], each["text"])
            for each in self.events
            if each["event"] == "part" and each["kind"] == "section"
        ]


@pytest.fixture
def chat(provider, outbound_closed):
    return Chat


def said(request):
    return [message["content"] for message in request["messages"][1:]]


@pytest.mark.parametrize("path", sorted(EXAMPLES.iterdir()), ids=lambda path: path.stem)
def test_an_example_has_no_problems(provider, path):
    assert FileServices(path).problems() == []


@pytest.mark.parametrize("key", sorted(path.stem for path in EXAMPLES.iterdir()))
def test_an_example_in_russian_has_no_problems_and_no_english(key):
    graph = example(key, "ru")
    assert make_plan(graph, CATALOGUE).problems == []
    shown = r'"(?:label|title|greeting|description|instructions|prompt|template)": "(.*)"'
    for text in re.findall(shown, graphfile.write(graph)):
        assert re.search("[а-я]", text) or not re.search("[a-z]", re.sub(r"\{[{%].*?[%}]\}|\\n", "", text)), text


def test_every_russian_text_belongs_to_an_example():
    files = "".join(path.read_text() for path in EXAMPLES.iterdir())
    table = json.loads((EXAMPLES.parent / "locale/ru/examples.json").read_bytes())
    assert [text for text in table if json.dumps(text, ensure_ascii=False) not in files] == []


async def test_chat_remembers(chat, provider):
    talk = chat("chat")
    assert [await talk.say("one"), await talk.say("two")] == ["echo: one", "echo: two"]
    assert said(provider.requests[1]) == ["one", "echo: one", "two"]


async def test_thinking_goes_to_its_section(chat, provider):
    provider.script("<thi", "nk>Two and two.</think>", "Four.")
    talk = chat("thinking")
    assert (await talk.say("2+2?"), talk.sections) == ("Four.", [("Thinking", "Two and two.")])


async def test_the_agent_calculates_and_remembers_it(chat, provider):
    provider.script(tool_call("calculator", {"expression": "6*7"}))
    talk = chat("agent")
    assert await talk.say("6*7?") == "tool said: 42"
    await talk.say("again")
    assert "42" in said(provider.requests[-1])


async def test_the_lead_asks_the_analyst_and_then_the_writer(chat, provider):
    provider.script(tool_call("analyst", {"task": "Find 6*7"}))
    provider.script(tool_call("calculator", {"expression": "6*7"}))
    provider.script("It is 42.")
    provider.script(tool_call("writer", {"task": "Write up 42"}, "call_2"))
    provider.script(tool_call("house_style", {}))
    provider.script("42 apples.")
    assert await chat("team").say("How many?") == "tool said: 42 apples."
    last = [said(request)[-1] for request in provider.requests]
    assert last[1:5] == ["Find 6*7", "42", "It is 42.", "Write up 42"]
    assert "Lead with the conclusion" in last[5]


@pytest.fixture
def documents(chat, monkeypatch):
    """Its reranker likes later pages better."""
    texts = [
        "Tea is free.",
        "Coffee is dear.",
        "The office opens at nine.",
        "The cat is Biscuit.",
        "Rent is due in May.",
    ]
    texts.insert(
        0, "| Part | Price | Wholesale |\n| --- | --- | --- |\n| PN-4230 | 7189 | 70 |\n| PN-4231 | 7146 | 65 |"
    )

    async def search(knowledge, query, count, progress, labels):
        found = {"source": "a.pdf", "score": 0}
        return [found | {"text": text, "page": page, "url": "/a" * (page > 1)} for page, text in enumerate(texts, 1)]

    async def rerank(connection, model, query, texts, progress):
        talk.reranked.append(query)
        return list(range(len(texts)))

    talk = chat("documents")
    talk.reranked = []
    monkeypatch.setattr(talk.services, "search", search)
    monkeypatch.setattr("graphs.providers.client.rerank", rerank)
    return talk


async def test_documents_answers_from_the_best_three_and_cites_the_one_that_it_used(documents, provider):
    provider.script("He is called Biscuit.")
    await documents.say("Who is the cat?")
    assert said(provider.requests[0])[0].startswith("Rent is due in May.\n\nThe cat is Biscuit.\n\nThe office opens")
    assert documents.sections == [("Sources", "- [a.pdf, page 5](/a): The cat is Biscuit.\n")]


async def test_documents_follows_a_part_through_the_conversation(documents, provider):
    for text in ("It is 7146.", whole := "What is the wholesale price of PN-4231?", "It is 65."):
        provider.script(text)
    await documents.say("What is the price of PN-4231?")
    assert await documents.say("And wholesale?") == "It is 65."
    *history, prompt = said(provider.requests[-1])
    assert (history, documents.reranked[-1]) == (["What is the price of PN-4231?", "It is 7146."], whole)
    assert "PN-4231 | 7146 | 65" in prompt and "7189" not in prompt
    assert documents.sections == [("Sources", "- a.pdf, page 1: PN-4231 · 7146 · 65\n")]


async def test_documents_says_that_a_part_does_not_exist_and_cites_nothing(documents, provider):
    assert await documents.say("What is the price of PN-9999?") == "I found nothing about that in the documents."
    assert (documents.sections, provider.requests) == ([], [])


async def test_documents_cites_nothing_for_an_answer_that_they_do_not_give(documents, provider):
    provider.script("The text does not say who runs the office.")
    await documents.say("Who runs the office?")
    assert documents.sections == []


@pytest.mark.parametrize(("topic", "prompt"), [("billing", "invoices"), ("technical", "step by step")])
async def test_the_router_asks_one_specialist(chat, provider, topic, prompt):
    provider.script(json.dumps({"class": topic}))
    assert await chat("router").say("Help") == "echo: Help"
    [_classifier, specialist] = provider.requests
    assert prompt in specialist["messages"][0]["content"]


async def test_the_router_asks_back_about_anything_else(chat, provider):
    provider.script('{"class": "other"}')
    assert (await chat("router").say("Hello")).endswith("Which is it?")


async def test_critique_rewrites_twice(chat, provider):
    for text in ("First", "Too short", "Second", "Too dull", "Third"):
        provider.script(text)
    talk = chat("critique")
    assert (await talk.say("Write"), talk.sections) == ("Third", [("Critique", "Too short"), ("Critique", "Too dull")])
    assert said(provider.requests[-1]) == ["Text:\nSecond\n\nCritique:\nToo dull"]


@pytest.mark.parametrize(("verdict", "answer"), [("harmless", "echo: Hello"), ("harmful", "I can't help with that.")])
async def test_the_guard_lets_no_token_out_against_its_verdict(chat, provider, verdict, answer):
    provider.respond = lambda body: [json.dumps({"class": verdict})] if "harmful" in json.dumps(body) else None
    talk = chat("guard")
    assert await talk.say("Hello") == answer
    assert any("echo" in each["text"] for each in talk.events if each["event"] == "token") == (verdict == "harmless")


async def test_the_last_translation_reads_the_form_and_both_earlier_steps(chat, provider):
    for text in ("Erst", "Too stiff", "Besser"):
        provider.script(text)
    assert await chat("translate").say("", text="First", language="German") == "Besser"
    assert said(provider.requests[-1]) == ["Original:\nFirst\n\nTranslation:\nErst\n\nReview:\nToo stiff"]


async def test_the_interview_asks_for_what_is_still_missing(chat, provider):
    for facts in ({"name": "Ada", "guests": 2}, {"day": "Friday"}):
        provider.script(json.dumps(facts))
    talk = chat("interview")
    assert [await talk.say("Ada, two of us"), await talk.say("Friday")] == [
        "On which day will you come?",
        "A table for 2 on Friday, in the name of Ada.",
    ]


async def test_research_reads_a_page_remembers_the_person_and_has_a_fallback(chat, provider, monkeypatch):
    talk = chat("research")
    with Website() as site:
        site.pages["/"] = page("Tea grows in Assam.")
        monkeypatch.setattr(talk.services, "reach", World().reach)
        provider.script(
            tool_call("remember", {"fact": "Trades in tea"}), tool_call("read_page", {"url": site.url}, "b", 1)
        )
        assert await talk.say("Where does tea grow?") == "tool said: Tea grows in Assam."
    await talk.say("And coffee?")
    assert "Trades in tea" in provider.requests[-1]["messages"][0]["content"]
    assert "spare.llm->model.fallback" in talk.services.main.wires
