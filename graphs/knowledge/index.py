"""A base's passages in memory, as a few segments: vectors as a matrix, and for each word the passages that hold it.

A new file becomes a segment of its own, so the others stay as they are. Small segments are joined once there are many.
"""

import threading
from collections import OrderedDict
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

import numpy as np

from graphs.models import Passage

CACHE_BYTES = 1_000_000_000
SEGMENT_PASSAGES = 10_000
SMALL_SEGMENTS = 16

Embedder = tuple[str, str]  # a connection's name, and a model
_Row = tuple[int, bytes, np.ndarray, int]  # a passage's key, vector, words and file


class Edition(NamedTuple):
    """A file as it was read once. Its passages never change."""

    embedder: Embedder
    document: int
    number: int
    touched_at: datetime
    address: str = ""  # if it is a page of the web


class Segment(NamedTuple):
    editions: frozenset[Edition]
    embedder: Embedder
    keys: np.ndarray
    documents: np.ndarray  # the key of each passage's file
    vectors: np.ndarray
    lengths: np.ndarray  # of each passage, in words
    # These three have an entry for each word of each passage, in the order of the words.
    words: np.ndarray
    places: np.ndarray
    counts: np.ndarray

    @property
    def size(self) -> int:
        return sum(each.nbytes for each in self if isinstance(each, np.ndarray))


_segments: OrderedDict[int, list[Segment]] = OrderedDict()  # by base, the last one searched at the end
_lock = threading.Lock()


def segments_of(base_id: int, editions: set[Edition]) -> list[Segment]:
    with _lock:
        kept = [segment for segment in _segments.pop(base_id, ()) if segment.editions <= editions]
        full = [segment for segment in kept if len(segment.keys) >= SEGMENT_PASSAGES]
        if len(kept) - len(full) > SMALL_SEGMENTS:
            kept = full
        missing = editions.difference(*(segment.editions for segment in kept))
        _segments[base_id] = segments = [*kept, *_read(missing)]
        while missing and len(_segments) > 1 and _size() > CACHE_BYTES:
            _segments.popitem(last=False)
        return segments


def _size() -> int:
    return sum(segment.size for segments in _segments.values() for segment in segments)


def _read(editions: set[Edition]) -> Iterator[Segment]:
    for embedder, alike in groupby(sorted(editions), lambda edition: edition.embedder):
        taken: list[Edition] = []
        rows: list[_Row] = []
        for edition in alike:
            more = _rows_of(edition)
            is_another_width = rows and more and len(more[0][1]) != len(rows[0][1])  # the model behind it has changed
            if len(rows) >= SEGMENT_PASSAGES or is_another_width:
                yield _segment(taken, embedder, rows)
                taken, rows = [], []
            if more:  # or it was deleted a moment ago
                taken.append(edition)
                rows += more
        if rows:
            yield _segment(taken, embedder, rows)


def _rows_of(edition: Edition) -> list[_Row]:
    passages = Passage.objects.filter(document=edition.document, edition=edition.number).order_by("pk")
    return [
        (key, bytes(vector), np.frombuffer(words, np.uint32), edition.document)
        for key, vector, words in passages.values_list("pk", "vector", "words")
    ]


def _segment(editions: list[Edition], embedder: Embedder, rows: list[_Row]) -> Segment:
    keys, vectors, words, documents = zip(*rows, strict=True)
    lengths = np.array(list(map(len, words)))
    places = np.repeat(np.arange(len(rows), dtype=np.uint64), lengths)
    pairs, counts = np.unique(np.concatenate(words).astype(np.uint64) << np.uint64(32) | places, return_counts=True)
    return Segment(
        editions=frozenset(editions),
        embedder=embedder,
        keys=np.array(keys),
        documents=np.array(documents),
        vectors=np.frombuffer(b"".join(vectors), np.float32).reshape(len(rows), -1),
        lengths=lengths.astype(np.float32),
        words=(pairs >> np.uint64(32)).astype(np.uint32),
        places=pairs.astype(np.uint32),
        counts=counts.astype(np.uint16),
    )
