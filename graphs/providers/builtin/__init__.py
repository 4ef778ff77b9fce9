"""The built-in models. Each is downloaded, loaded and served by a child process, started on first use."""

import os

from graphs.providers.builtin.supervisor import ModelServer

STARTER_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
RERANK_MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"
MAX_TOKENS = 1024  # small models sometimes never stop by themselves


def chat_model() -> str:
    return os.environ.get("PROVOD_LOCAL_MODEL", "").strip() or STARTER_MODEL


def is_starter() -> bool:
    return chat_model().startswith("HuggingFaceTB/SmolLM2-")


CHAT = ModelServer("chat", chat_model)
EMBEDDER = ModelServer("embedding", lambda: EMBEDDING_MODEL)
RERANKER = ModelServer("rerank", lambda: RERANK_MODEL)
