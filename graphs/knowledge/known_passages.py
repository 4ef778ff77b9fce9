"""What a passage inherits from one with the same text in the file's earlier reading: its vector and its citations."""

import hashlib

import numpy as np

from graphs.knowledge.index import Embedder
from graphs.models import Document, Passage
from graphs.models.fields import storable


class KnownPassages:
    """It holds only keys, since a large file's vectors may not fit in memory."""

    def __init__(self) -> None:
        self._keys: dict[bytes, int] = {}  # of those whose vectors can be used
        self._cited_as: dict[bytes, int] = {}

    def learn(self, document: Document, embedder: Embedder) -> None:
        """From the file itself and from those that it is to replace. A vector counts only if this model made it."""
        base = document.base
        for earlier in base.searchable().filter(name=document.name, site=document.site_id):
            made_by = (earlier.connection, earlier.model) if earlier.connection else (base.connection, base.model)
            for key, first_key, text in earlier.current_passages().values_list("pk", "first_key", "text").iterator():
                self._cited_as.setdefault(digest := _digest(text), first_key or key)
                if made_by == embedder:
                    self._keys[digest] = key

    def take_first_key(self, text: str) -> int | None:
        """Only once, so that a text which is repeated is not cited in two places by one key."""
        return self._cited_as.pop(_digest(storable(text)), None)

    def vectors_of(self, texts: list[str]) -> dict[str, np.ndarray]:
        wanted = {key: text for text in texts if (key := self._keys.get(_digest(storable(text))))}
        rows = Passage.objects.filter(pk__in=wanted).values_list("pk", "vector")
        return {wanted[key]: np.frombuffer(bytes(vector), np.float32) for key, vector in rows}


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()
