"""The words by which a text is found, as numbers. They are stored, so a change here needs the bases read again."""

import zlib

import numpy as np

from graphs.retrieval.terms import stem_of, terms_in


def words_of(text: str) -> np.ndarray:
    return np.fromiter((zlib.crc32(stem_of(term).encode()) for term in terms_in(text)), np.uint32)
