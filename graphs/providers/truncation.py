"""Notices that a server has read less of a prompt than was sent. Ollama's `/v1` shortens a long one in silence."""

import re
from itertools import islice

from graphs.engine.phrases import Phrase, _
from graphs.providers.messages import ChatRequest

# Pieces so long that hardly any tokenizer makes less than a token of one: Latin, digits, CJK, other scripts.
_AT_LEAST_A_TOKEN = re.compile(r"[A-Za-z]{1,14}|\d{1,3}|[\u3040-\u9fff\uac00-\ud7af]{1,3}|[^\W\d_]{1,8}")


def caution(request: ChatRequest, tokens_read: int) -> Phrase | None:
    """It counts too few rather than too many, so it can miss a small cut, and raises no false alarm."""
    pieces = (piece for message in request.messages for piece in _AT_LEAST_A_TOKEN.finditer(message["content"]))
    if not tokens_read or next(islice(pieces, tokens_read, None), None) is None:
        return None
    return _(
        "Ollama read only %(count)s tokens of a longer request, and dropped the rest. "
        "Choose the protocol Ollama in its connection, or raise OLLAMA_CONTEXT_LENGTH where it runs.",
        count=tokens_read,
    )
