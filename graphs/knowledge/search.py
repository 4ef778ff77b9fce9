"""Exact search by cosine, over vectors that are cached as a matrix for each document."""

import threading
from collections import OrderedDict
from datetime import datetime

import numpy as np

from graphs import models
from graphs.engine.phrases import Failure, _
from graphs.infra.database import in_database_slowly
from graphs.nodes.support.services import Passage
from graphs.providers.connection import Connection
from graphs.providers.messages import Progress

CACHE_BYTES = 1_000_000_000

# A ready document never changes, so its key and time name its passages' keys and vectors for good.
_matrices: OrderedDict[tuple[int, datetime], tuple[np.ndarray, np.ndarray]] = OrderedDict()
_lock = threading.Lock()


async def search(
    base: models.KnowledgeBase, connection: Connection, query: str, count: int, progress: Progress
) -> list[Passage]:
    from graphs.providers import client

    vector = unit_vectors(await client.embed(connection, base.model, [query], progress))[0]
    return await in_database_slowly(nearest, base, vector, count)


def unit_vectors(vectors: list[list[float]]) -> np.ndarray:
    matrix = np.asarray(vectors, np.float32)
    return matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-12)


def nearest(base: models.KnowledgeBase, vector: np.ndarray, count: int) -> list[Passage]:
    ready = base.documents.filter(state=models.Document.State.READY).order_by("pk").values_list("pk", "touched_at")
    if not (loaded := _load(list(ready))):
        return []
    if any(matrix.shape[1] != len(vector) for _keys, matrix in loaded):
        raise Failure(_("The embedding model of “%(name)s” is no longer the one that read its files.", name=base.name))
    keys = np.concatenate([keys for keys, _matrix in loaded])
    scores = np.concatenate([matrix @ vector for _keys, matrix in loaded])
    best = np.argpartition(-scores, min(count, len(scores)) - 1)[:count]
    found = dict(zip(keys[best].tolist(), scores[best].tolist(), strict=True))
    rows = models.Passage.objects.filter(pk__in=found).values_list("pk", "text", "document__name", "page")
    return [
        {"text": text, "source": source, "page": page, "score": round(found[key], 4)}
        for key, text, source, page in sorted(rows, key=lambda row: (-found[row[0]], row[0]))
    ]


def _load(documents: list[tuple[int, datetime]]) -> list[tuple[np.ndarray, np.ndarray]]:
    with _lock:
        for document in documents:
            if document not in _matrices:
                if not (rows := list(models.Passage.objects.filter(document=document[0]).values_list("pk", "vector"))):
                    continue  # deleted a moment ago
                matrix = np.frombuffer(b"".join(vector for _key, vector in rows), np.float32).reshape(len(rows), -1)
                _matrices[document] = np.array([key for key, _vector in rows]), matrix
            _matrices.move_to_end(document)
        loaded = [_matrices[document] for document in documents if document in _matrices]
        size = sum(matrix.nbytes for _keys, matrix in _matrices.values())
        while size > CACHE_BYTES and len(_matrices) > len(loaded):
            size -= _matrices.popitem(last=False)[1][1].nbytes
        return loaded
