"""Exact search by meaning and by words together."""

import re
from collections.abc import Awaitable, Callable
from urllib.parse import quote, urlencode

import numpy as np
from django.conf import settings

from graphs import models
from graphs.engine.phrases import Failure, _
from graphs.infra.database import in_database
from graphs.knowledge import labelling
from graphs.knowledge.index import Edition, Embedder, Segment, segments_of
from graphs.knowledge.words import words_of
from graphs.nodes.support.services import FoundPassage
from graphs.providers.connection import Connection
from graphs.providers.messages import Progress
from graphs.retrieval.labels import LabelFilter

# BM25's usual constants.
SATURATION = 1.2
LENGTH_WEIGHT = 0.75
WORDS_WEIGHT = 3
QUERY_WORDS = 200
_SAFE_IN_A_LINK = "%/:?&=+,;@!$*'[]"  # a round bracket would end one in Markdown

Queries = dict[Embedder, np.ndarray | None]  # None: a former model that no longer answers, whose files go by words


async def search(
    base: models.KnowledgeBase,
    connection_named: Callable[[str], Awaitable[Connection]],
    query: str,
    count: int,
    progress: Progress,
    labels: LabelFilter | None = None,
) -> list[FoundPassage]:
    """While a base is read again its files have two models, and each is asked in its own."""
    from graphs.providers import client

    vectors: Queries = {}
    while True:
        files = await in_database(files_of, base)
        for name, model in {edition.embedder for edition in files} - set(vectors):
            try:
                embedded = await client.embed(await connection_named(name), model, [query], progress)
                vectors[name, model] = unit_vectors(embedded)[0]
            except Failure:
                if (name, model) == (base.connection, base.model):
                    raise
                vectors[name, model] = None
        if (found := await in_database(best_of, base, files, vectors, query, count, labels)) is not None:
            return found


def for_an_outsider(passage: FoundPassage, asked: LabelFilter | None) -> FoundPassage:
    """Who cannot open the base gets no link into it, and no page's query, which may hold a key.

    Of its labels they get only those that were asked for, since the others may name other customers.
    """
    passage = passage | {"labels": [label for label in passage["labels"] if asked and label in asked.labels]}
    if passage["url"].startswith("/"):
        return passage | {"url": ""}
    if "?" in passage["url"]:
        is_address = passage["source"].startswith(("http://", "https://"))  # and not a title, which may ask something
        return passage | {"url": "", "source": re.sub(r"\?.*" if is_address else r"\?\S+", "", passage["source"])}
    return passage


def unit_vectors(vectors: list[list[float]]) -> np.ndarray:
    matrix = np.asarray(vectors, np.float32)
    return matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-12)


def files_of(base: models.KnowledgeBase) -> set[Edition]:
    rows = base.searchable().values_list("connection", "model", "pk", "edition", "touched_at", "address")
    return {
        Edition((connection, model) if connection else (base.connection, base.model), key, number, touched, url)
        for connection, model, key, number, touched, url in rows
    }


def best_of(
    base: models.KnowledgeBase,
    files: set[Edition],
    vectors: Queries,
    query: str,
    count: int,
    labels: LabelFilter | None = None,
) -> list[FoundPassage] | None:
    """None if a file has been replaced or deleted meanwhile, so that the search must be made again."""
    segments = segments_of(base.pk, files)
    for segment in segments:
        if (vector := vectors[segment.embedder]) is not None and len(vector) != segment.vectors.shape[1]:
            sentence = _("The embedding model of “%(name)s” is no longer the one that read its files.", name=base.name)
            raise Failure(sentence)
    admitted = _admitted(base, files, segments, labels)
    found = _scored(segments, admitted, vectors, query, count) if any(each.any() for each in admitted) else {}
    passages = models.Passage.objects.filter(pk__in=found).select_related("document__site")
    rows = list(passages.defer("vector", "words", "document__site__left_out"))
    is_whole = len(rows) == len(found) and sum(len(segment.editions) for segment in segments) == len(files)
    if not is_whole and files_of(base) != files:
        return None
    return [
        {
            "text": row.text,
            "source": row.document.title,
            "page": row.page,
            "score": round(found[row.pk], 4),
            "url": _url(row),
            "labels": row.document.carried_labels,
        }
        for row in sorted(rows, key=lambda row: (-found[row.pk], row.pk))
    ]


def _admitted(
    base: models.KnowledgeBase, files: set[Edition], segments: list[Segment], labels: LabelFilter | None
) -> list[np.ndarray]:
    """For each segment, which of its passages may be found. Of a page that two sites hold, only the later copy is."""
    labelled = labelling.admitted(base.searchable(), labels) if labels else None
    copies = sorted((each.document, each.address) for each in files if labelled is None or each.document in labelled)
    keys = list({address or key: key for key, address in copies}.values())
    if len(keys) == len(files):
        return [np.ones(len(segment.keys), bool) for segment in segments]
    return [np.isin(segment.documents, keys) for segment in segments]


def _scored(
    segments: list[Segment], admitted: list[np.ndarray], vectors: Queries, query: str, count: int
) -> dict[int, float]:
    """The cosine, brought nearer to one by the words that match. Words that match nowhere leave it as it is."""
    keys = np.concatenate([segment.keys for segment in segments])
    cosines = np.concatenate([_cosines(segment, vectors[segment.embedder]) for segment in segments])
    scores = 1 - (1 - cosines) * (1 - _shares_of_words(segments, admitted, query)) ** WORDS_WEIGHT
    may_be_found = np.concatenate(admitted)
    keys, scores = keys[may_be_found], scores[may_be_found]
    best = np.argpartition(-scores, min(count, len(scores)) - 1)[:count]
    return dict(zip(keys[best].tolist(), scores[best].tolist(), strict=True))


def _cosines(segment: Segment, query: np.ndarray | None) -> np.ndarray:
    return np.zeros(len(segment.keys), np.float32) if query is None else segment.vectors @ query


def _shares_of_words(segments: list[Segment], admitted: list[np.ndarray], query: str) -> np.ndarray:
    """Each passage's BM25, as a share of the most that this query could give.

    Only admitted passages count towards a word's rarity, or a score would tell what the other files hold.
    """
    words = np.unique(words_of(query)[:QUERY_WORDS])
    spans = [(segment.words.searchsorted(words), segment.words.searchsorted(words, "right")) for segment in segments]
    holding = np.sum([_holding(*each) for each in zip(segments, admitted, spans, strict=True)], axis=0)
    lengths = np.concatenate([segment.lengths for segment in segments])[np.concatenate(admitted)]
    passages = len(lengths)
    rarities = np.log1p((passages - holding + 0.5) / (holding + 0.5))
    weights = (rarities / rarities.sum()).tolist()
    usual_length = float(lengths.mean()) or 1
    shares = [np.zeros(len(segment.keys), np.float32) for segment in segments]
    for segment, share, (starts, ends) in zip(segments, shares, spans, strict=True):
        damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT / usual_length * segment.lengths)
        for weight, start, end in zip(weights, starts, ends, strict=True):
            places, counts = segment.places[start:end].astype(np.intp), segment.counts[start:end].astype(np.float32)
            share[places] += weight * counts / (counts + damping[places])
    return np.concatenate(shares)


def _holding(segment: Segment, admitted: np.ndarray, spans: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
    """For each word of the query, the number of admitted passages that hold it."""
    starts, ends = spans
    if admitted.all():
        return ends - starts
    return np.array([admitted[segment.places[start:end]].sum() for start, end in zip(starts, ends, strict=True)])


def _url(passage: models.Passage) -> str:
    """A file's goes by its name, which outlasts a new upload."""
    document, page = passage.document, f"#page={passage.page}" if passage.page else ""
    if document.address:
        return quote(document.asked_as, safe=_SAFE_IN_A_LINK) + page
    prefix = settings.FORCE_SCRIPT_NAME or ""  # a worker has no request from which to learn it
    query = urlencode({"name": document.name, "passage": passage.cited_as})
    return f"{prefix}/knowledge/{document.base_id}/source/?{query}{page or f'#passage-{passage.cited_as}'}"
