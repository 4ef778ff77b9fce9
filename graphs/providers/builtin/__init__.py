"""The built-in models. Each is downloaded, loaded and served by a child process, started on first use."""

import os
from dataclasses import dataclass

from graphs.engine.phrases import Phrase, _
from graphs.providers.builtin.supervisor import CONTEXT_TOKENS, ModelServer

STARTER_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"  # a new knowledge base's
EMBEDDING_MODELS = (MULTILINGUAL_MODEL, EMBEDDING_MODEL)
RERANK_MODEL = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
ENGLISH_RERANK_MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"
RERANK_MODELS = (RERANK_MODEL, ENGLISH_RERANK_MODEL)


@dataclass(frozen=True)
class Offered:
    """A chat model that the administrator can choose. Its sizes are in gigabytes."""

    title: str
    download: float
    memory: float
    character: Phrase


OFFERED = {
    STARTER_MODEL: Offered("SmolLM2 360M", 0.7, 1, _("The starter: quick, and often wrong. English only.")),
    "HuggingFaceTB/SmolLM2-1.7B-Instruct": Offered(
        "SmolLM2 1.7B", 3.4, 4, _("Wrong less often, and several times slower. English only.")
    ),
    "HuggingFaceTB/SmolLM3-3B": Offered(
        "SmolLM3 3B", 6.2, 5, _("Knows several languages and can reason. Slow without many processor cores.")
    ),
}

CHAT = ModelServer("chat")
EMBEDDER = ModelServer("embedding", keeps=len(EMBEDDING_MODELS))
RERANKER = ModelServer("rerank", keeps=len(RERANK_MODELS))


def fixed_chat_model() -> str:
    """The one that the server's environment names, which no choice on a page overrides."""
    return os.environ.get("PROVOD_LOCAL_MODEL", "").strip()


def chat_model(chosen: str = "") -> str:
    return fixed_chat_model() or chosen or STARTER_MODEL


def is_starter(chosen: str = "") -> bool:
    return chat_model(chosen).startswith(("HuggingFaceTB/SmolLM2-135M", "HuggingFaceTB/SmolLM2-360M"))


def context_size(chosen: str = "") -> int | None:
    """None for SmolLM2, which could not read a result again. `prompted_tools` shortens results for it."""
    return None if chat_model(chosen).startswith("HuggingFaceTB/SmolLM2") else CONTEXT_TOKENS
