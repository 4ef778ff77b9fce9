import pytest
from aiohttp import web

from graphs.retrieval.labels import LabelFilter
from tests.support.graphs import node
from tests.support.provider import finish, tool_call
from tests.support.running import Talk, World, constant, run, run_step

PRICE = "What is the price of PN-4231?"
TABLE = "| Part | Price |\n| --- | --- |\n"


class Library(World):
    """Gives every passage, and notes what was asked."""

    def __init__(self, *texts):
        super().__init__()
        self.texts, self.asked = texts, []

    async def search(self, knowledge, query, count, progress, labels=None):
        self.asked.append((query, labels))
        return [{"text": text, "source": "a.txt", "score": 1, "url": "/a", "labels": ["ann"]} for text in self.texts]


def conversation(*earlier):
    wires = "start.output>it.input model.llm>it.llm it.output>say.event it.query>say.data say.output>out.input"
    nodes = {"it": node("knowledge_search", knowledge="Docs"), "say": node("template", template="{{ data }}")}
    talk = Talk(wires, Library("Tea."), **nodes)
    for question in earlier:
        talk.messages += [{"role": "user", "content": question}, {"role": "assistant", "content": "It is 7146."}]
    return talk


async def test_a_first_question_is_searched_with_no_model_call(provider):
    assert ((await conversation().say(PRICE)).answer, provider.requests) == (PRICE, [])


async def test_a_follow_up_is_searched_as_a_whole_question_and_traced_but_not_streamed(provider):
    provider.script("What is the wholesale ", "price of PN-4231?")
    talk = conversation(PRICE)
    turn = await talk.say("And wholesale?")
    assert turn.answer == talk.world.asked[0][0] == "What is the wholesale price of PN-4231?"
    assert PRICE in provider.requests[0]["messages"][-1]["content"]
    assert (len(turn.of("model_call", node="it")), turn.tokens()) == (1, [])


@pytest.mark.parametrize(
    ("message", "reply", "searched"),
    [
        ("And wholesale?", ["Sure! Wholesale is…\n\nAnything else?"], f"{PRICE} And wholesale?"),
        ("And wholesale?", ["wholesale " * 40], f"{PRICE} And wholesale?"),
        ("And wholesale?", ["What is the wholesale", finish("length")], f"{PRICE} And wholesale?"),
        ("And wholesale?", ["What is the length of PN-4231?"], f"{PRICE} And wholesale?"),
        ("And wholesale?", ["What is the wholesale price of PN-4321?"], f"{PRICE} And wholesale?"),
        ("And wholesale?", ["What is the wholesale price?"], "What is the wholesale price? PN-4231"),
        ("And wholesale?", ["And wholesale?"], "And wholesale? PN-4231"),
        ("Who is the CEO?", ["Who is the CEO of Velmora?"], "Who is the CEO?"),
        ("And PN-4001?", [PRICE], "And PN-4001?"),
        ("When are invoices paid?", ["When are invoices paid?"], "When are invoices paid?"),
        ("Сколько стоят насосы?", ["How old is the cat?"], "Сколько стоят насосы?"),
    ],
)
async def test_a_poor_rewrite_loses_neither_the_users_words_nor_their_code(provider, message, reply, searched):
    provider.script(*reply)
    turn = await conversation(PRICE, "And retail?").say(message)
    assert (turn.answer, turn.of("note", in_chat=True)) == (searched, [])


async def test_the_search_goes_on_when_the_model_fails(provider):
    provider.respond = lambda body: web.json_response({"error": {"message": "No such model"}}, status=404)
    turn = await conversation(PRICE).say("And wholesale?")
    assert turn.answer == f"{PRICE} And wholesale?"
    assert "could not rewrite" in turn.of("note")[-1]["text"]


@pytest.mark.parametrize(
    ("question", "exact", "found"),
    [
        (PRICE, True, [TABLE + "| PN-4231 | 7146 |", "Returns take a week."]),
        ("PN-9999 or PN-4231?", True, [TABLE + "| PN-4231 | 7146 |", "Returns take a week."]),
        ("What is the price of PN-7146?", True, []),
        ("What costs 50000?", True, None),
        ("What is the price of PN-9999?", False, None),
    ],
)
async def test_a_search_can_be_held_to_exact_codes(question, exact, found):
    texts = [TABLE + "| PN-42310 | 1 |", TABLE + "| PN-4230 | 2 |\n| PN-4231 | 7146 |", "Returns take a week."]
    turn = await run_step(
        node("knowledge_search", knowledge="Docs", exact_codes=exact), question, world=Library(*texts)
    )
    assert [passage["text"] for passage in turn.output("it")] == (texts if found is None else found)


@pytest.mark.parametrize(
    ("question", "kept"),
    [
        ("the price of PN-4231", ["PN-4231 price 7146", "PN-4231 or PN-77"]),
        ("the price of PN-77 and PN-4231", ["PN-4231 or PN-77", "PN-4231 price 7146"]),
        ("the price of 7146", ["PN-4231 price 7146", "the price of PN-42310"]),
        ("the price of tea", ["the price of PN-42310"]),
    ],
)
async def test_rerank_keeps_every_passage_that_holds_the_querys_code(provider, question, kept):
    texts = constant(["the price of PN-42310", "PN-4231 price 7146", "PN-4231 or PN-77"])
    nodes = {"k": texts, "it": node("rerank", top_n=1), "how": node("rerank_config", model="ranker")}
    turn = await run("k.data>it.input how.rerank_config>it.rerank_config", question, start=node("entry"), **nodes)
    assert [passage["text"] for passage in turn.output("it")] == kept


@pytest.mark.parametrize(
    ("model", "searched", "order"), [("", [0.9, 0.2], "ab"), ("", [7, 2], "ba"), ("ranker", [0.9, 0.2], "ba")]
)
async def test_the_built_in_reranker_also_weighs_the_searchs_score(provider, monkeypatch, model, searched, order):
    async def rerank(connection, model, query, texts, progress):
        return [0, 1]

    monkeypatch.setattr("graphs.providers.client.rerank", rerank)
    passages = constant([{"text": text, "score": score} for text, score in zip("ab", searched, strict=True)])
    nodes = {"start": node("entry"), "k": passages, "it": node("rerank"), "how": node("rerank_config", model=model)}
    turn = await run("k.data>it.input how.rerank_config>it.rerank_config", **nodes)
    assert "".join(passage["text"] for passage in turn.output("it")) == order


@pytest.mark.parametrize("customer", ["ann", ""])
async def test_a_search_is_held_to_labels_and_fails_without_them(customer):
    world = Library("Tea.")
    nodes = {"it": node("knowledge_search", knowledge="Docs", labels="vars.customer")}
    talk = Talk("start.output>it.input", world, start=node("entry", variables=[{"name": "customer"}]), **nodes)
    turn = await talk.say("tea", variables={"customer": customer})
    assert world.asked == ([("tea", LabelFilter(frozenset({"ann"})))] if customer else [])
    assert bool(turn.error) != bool(customer)


@pytest.mark.parametrize("customer", ["ann", ""])
async def test_the_tool_is_held_to_labels_which_its_model_can_neither_set_nor_see(provider, customer):
    provider.script(tool_call("search_knowledge", {"query": "tea", "vars": {"customer": "bob"}}))
    world = Library("Tea.")
    wires = "start.output>agent.input model.llm>agent.llm it.extension>agent.extensions agent.output>out.input"
    nodes = {"it": node("tool_knowledge", knowledge="Docs", labels="vars.customer"), "agent": node("ai_agent")}
    talk = Talk(wires, world, start=node("entry", variables=[{"name": "customer"}]), **nodes)
    turn = await talk.say("tea", variables={"customer": customer})
    assert world.asked == ([("tea", LabelFilter(frozenset({"ann"})))] if customer else [])
    assert ("Tea." if customer else "no file was searched") in turn.answer
    assert "ann" not in turn.answer
