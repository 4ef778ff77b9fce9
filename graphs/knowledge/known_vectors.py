"""The vectors that a file's earlier reading has paid for, by the texts of their passages."""

import hashlib

import numpy as np

from graphs.knowledge.index import Embedder
from graphs.models import Document, Passage
from graphs.models.fields import storable


class KnownVectors:
    """It holds only keys, since a large file's vectors may not fit in memory."""

    def __init__(self) -> None:
        self._keys: dict[bytes, int] = {}

    def learn(self, document: Document, embedder: Embedder) -> None:
        """From the file itself and from those that it is to replace, where this model made them."""
        base = document.base
        for earlier in base.searchable().filter(name=document.name, site=document.site_id).defer("content"):
            made_by = (earlier.connection, earlier.model) if earlier.connection else (base.connection, base.model)
            if made_by == embedder:
                rows = earlier.current_passages().values_list("pk", "text").iterator()
                self._keys.update((_digest(text), key) for key, text in rows)

    def of(self, texts: list[str]) -> dict[str, np.ndarray]:
        wanted = {key: text for text in texts if (key := self._keys.get(_digest(storable(text))))}
        rows = Passage.objects.filter(pk__in=wanted).values_list("pk", "vector")
        return {wanted[key]: np.frombuffer(bytes(vector), np.float32) for key, vector in rows}


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()
