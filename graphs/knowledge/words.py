"""The words by which a text is found, as numbers. They are stored, so a change here needs the bases read again."""

import re
import threading
import unicodedata
import zlib
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import Stemmer

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # Thai, Lao, Japanese, Chinese, Korean
_WORD = f"(?:[^\\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+"  # Indic vowel signs are no letters to `re`
_TOKENS = re.compile(f"([{_UNSPACED}]+)|{_WORD}(?:[-_./]{_WORD})*")
_LANGUAGES = {"LATIN": "english", "CYRILLIC": "russian", "GREEK": "greek", "ARABIC": "arabic", "DEVANAGARI": "hindi"}
_STEMMERS = {script: Stemmer.Stemmer(language) for script, language in _LANGUAGES.items()}
_lock = threading.Lock()  # a stemmer has state


def words_of(text: str) -> np.ndarray:
    return np.fromiter(map(_number, _terms(unicodedata.normalize("NFKC", text).casefold())), np.uint32)


def _terms(text: str) -> Iterator[str]:
    for found in _TOKENS.finditer(text):
        if run := found[1]:  # nothing marks its words, so each character and each pair counts as one
            yield from run
            yield from (run[place : place + 2] for place in range(len(run) - 1))
            continue
        parts = re.split("[-_./]", found[0])
        yield from parts
        if len(parts) > 1:  # PN-4079 is found whole, and as PN4079
            yield "".join(parts)


@lru_cache(maxsize=100_000)
def _number(term: str) -> int:
    script = unicodedata.name(term[0], "").partition(" ")[0]
    if script in _STEMMERS and term.isalpha():
        with _lock:
            term = _STEMMERS[script].stemWord(term)
    return zlib.crc32(term.encode())
