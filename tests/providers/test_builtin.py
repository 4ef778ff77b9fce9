"""The real built-in models, each in its child process."""

import asyncio
import os
import select
import subprocess
import sys

import numpy as np
import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from graphs.engine.fairness import current_client
from graphs.engine.phrases import Failure
from graphs.providers import builtin
from graphs.providers.builtin.supervisor import ModelServer
from graphs.providers.connection import BUILTIN, Connection
from graphs.providers.messages import UNWATCHED
from tests.support.graphs import CHAT, node
from tests.support.running import constant, run
from tests.support.server import unavailable

SMALLEST = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="module", autouse=True)
def smallest_model():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PROVOD_LOCAL_MODEL", SMALLEST)
        patch.setattr("tests.support.running.PATIENCE", 900)  # for a first download
        yield
    for server in (builtin.CHAT, builtin.EMBEDDER, builtin.RERANKER):
        server.stop()


@pytest.fixture
def own_chat_server(monkeypatch):
    monkeypatch.setattr(builtin, "CHAT", server := ModelServer("chat"))
    yield
    server.stop()


async def really(wires, message="hi", **nodes):
    turn = await run(wires, message, **nodes)
    if "could not be downloaded" in (turn.error or ""):
        unavailable(turn.error)
    assert turn.error is None
    return turn


@pytest.mark.slow
async def test_the_chat_model_streams():
    turn = await really(CHAT, "What is the capital of France?", model=node("llm", temperature=0, max_tokens=12))
    assert "Paris" in turn.answer
    assert (len(turn.tokens()) > 3, "".join(turn.tokens())) == (True, turn.answer)
    assert turn.of("model_call", starter=True)


@pytest.mark.slow
async def test_the_chat_model_keeps_to_a_schema():
    city = {"enum": ["Paris", "Rome"]}
    schema = {"type": "object", "properties": {"city": city}, "required": ["city"], "additionalProperties": False}
    nodes = {"model": node("llm", temperature=0), "reply": node("structured_output_llm", schema=schema)}
    turn = await really(CHAT, "The capital of France?", **nodes)
    assert (turn.output("reply"), len(turn.of("model_call"))) == ({"city": "Paris"}, 1)


@pytest.mark.slow
async def test_a_history_that_outgrows_the_chat_model_is_dropped():
    history = constant([{"role": "user", "content": "word " * 9000}, {"role": "assistant", "content": "Yes."}])
    turn = await really(CHAT + " k.data>reply.history", k=history, model=node("llm", max_tokens=2))
    assert "too long for the model" in turn.of("note")[-1]["text"]


@pytest.mark.slow
async def test_embeddings_match_the_published_similarities():
    # The example and its figures are those that sentence-transformers publishes for this model.
    texts = constant(["The weather is lovely today.", "It's so sunny outside!", "He drove to the stadium."])
    wires = "k.data>it.input how.embedding_config>it.embedding_config"
    turn = await really(wires, start=node("entry"), k=texts, it=node("embed_text"), how=node("embedding"))
    a, b, c = np.array(turn.output("it"))
    assert (len(a), [a @ a, a @ b, a @ c, b @ c]) == (384, pytest.approx([1, 0.6660, 0.1046, 0.1411], abs=0.002))


@pytest.mark.slow
async def test_the_english_reranker_matches_its_model_card():
    texts = [
        "Berlin is well known for its museums.",
        "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.",
        "word " * 2000,  # longer than the model reads
    ]
    wires = "k.data>it.input how.rerank_config>it.rerank_config"
    how = node("rerank_config", connection=BUILTIN, model=builtin.ENGLISH_RERANK_MODEL)
    nodes = {"start": node("entry"), "k": constant(texts), "it": node("rerank"), "how": how}
    turn = await really(wires, "How many people live in Berlin?", **nodes)
    assert [each["score"] for each in turn.output("it")[:2]] == pytest.approx([8.607, -4.320], abs=0.1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("query", "texts"),
    [
        ("invoice due date", ["The office opens at nine.", "An invoice is due 30 days after its date."]),
        ("Когда открыт офис?", ["Кота зовут Бисквит.", "Офис открыт с девяти."]),
        ("Когда открыт офис?", ["The name of the cat is Biscuit.", "The office opens at nine."]),
        ("猫叫什么名字？", ["办公室九点开门。", "那只猫叫饼干。"]),
    ],
)
async def test_the_default_reranker_reads_any_language(query, texts):
    nodes = {"start": node("entry"), "k": constant(texts), "it": node("rerank"), "how": node("rerank_config")}
    turn = await really("k.data>it.input how.rerank_config>it.rerank_config", query, **nodes)
    assert turn.output("it")[0]["text"] == texts[1]


@pytest.fixture
async def hub(monkeypatch, tmp_path, own_chat_server):
    """A model hub whose one file, of 20 MB, stalls halfway until `hub.set()`. Other files are not found."""
    go_on = asyncio.Event()

    async def handle(request):
        if not request.path.endswith("/junk.gguf"):
            return web.Response(status=404)
        headers = {"ETag": '"e"', "X-Repo-Commit": "a" * 40, "Content-Length": str(20 * 10**6)}
        await (response := web.StreamResponse(headers=headers)).prepare(request)
        if request.method == "GET":
            await response.write(bytes(11 * 10**6))
            await go_on.wait()
            await response.write(bytes(9 * 10**6))
        return response

    async with RawTestServer(handle) as server:
        for name in [name for name in os.environ if name.startswith(("HF_", "HUGGINGFACE_"))]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("HF_ENDPOINT", str(server.make_url("")))
        monkeypatch.setenv("HF_HOME", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield go_on
        go_on.set()


async def test_a_download_shows_its_progress_and_a_broken_file_is_named(hub, monkeypatch):
    monkeypatch.setenv("PROVOD_LOCAL_MODEL", "owner/repository/junk.gguf")
    turn = run()
    await turn.until("waiting", text="Downloading junk.gguf, once: 0 of 20 MB", progress=0)
    hub.set()
    assert "junk.gguf could not be loaded" in (await turn).error


async def test_a_failed_download_says_what_to_do(hub):
    error = (await run()).error
    assert "could not be downloaded (HTTP 404)" in error
    assert "PROVOD_LOCAL_MODEL" in error


async def test_a_missing_file_is_named(own_chat_server, monkeypatch, tmp_path):
    monkeypatch.setenv("PROVOD_LOCAL_MODEL", str(tmp_path / "gone.gguf"))
    assert "There is no file gone.gguf" in (await run()).error


async def test_the_child_ends_with_a_parent_that_is_killed(hub, monkeypatch):
    monkeypatch.setenv("PROVOD_LOCAL_MODEL", "owner/repository/junk.gguf")
    script = (
        "import asyncio; from graphs.providers.builtin import chat_model, supervisor\n"
        "asyncio.run(supervisor.prepare(chat_model(), lambda text, share=None: share is None or print(flush=True)))"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as parent:
        assert await asyncio.to_thread(parent.stdout.readline) == b"\n"
        parent.kill()
        # The child shares its parent's standard error, which so ends only when both have.
        while await asyncio.to_thread(_read_soon, parent.stderr):
            pass


def _read_soon(pipe):
    assert select.select([pipe], [], [], 30)[0], "the child lives on"
    return pipe.read1()


@pytest.mark.slow
async def test_a_model_that_is_replaced_ends_with_its_last_answer(tmp_path):
    server, connection = ModelServer("chat"), Connection(BUILTIN, BUILTIN)
    async with server.serving(connection, SMALLEST, UNWATCHED.progress):
        [first] = server._children.values()
        with pytest.raises(Failure, match="no file"):
            async with server.serving(connection, str(tmp_path / "other.gguf"), UNWATCHED.progress):
                pass
        assert first.process.poll() is None
    assert first.process.wait(30)


@pytest.mark.slow
async def test_one_persons_calls_leave_a_slot_for_another():
    release, served = asyncio.Event(), []

    async def call(person):
        current_client.set(person)
        async with builtin.CHAT.serving(Connection(BUILTIN, BUILTIN), SMALLEST, UNWATCHED.progress):
            served.append(person)
            await release.wait()

    await really(CHAT, model=node("llm", max_tokens=1))
    calls = asyncio.gather(*map(call, [*["ada"] * 10, "bob"]))
    await asyncio.sleep(0)
    assert served == ["ada", "ada", "ada", "bob"]
    release.set()
    await calls
