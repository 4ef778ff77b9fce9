"""Splits a text into words, and finds their stems. Knowledge bases store these, so a change needs them read again."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import Stemmer

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # Thai, Lao, Japanese, Chinese, Korean
_WORD = f"(?:[^\\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+"  # Indic vowel signs are no letters to `re`
_TOKENS = re.compile(f"([{_UNSPACED}]+)|{_WORD}(?:[-_./]{_WORD})*")
_LANGUAGES = {"LATIN": "english", "CYRILLIC": "russian", "GREEK": "greek", "ARABIC": "arabic", "DEVANAGARI": "hindi"}
_STEMMERS = {script: Stemmer.Stemmer(language) for script, language in _LANGUAGES.items()}
_lock = threading.Lock()  # a stemmer has state


def terms_in(text: str) -> Iterator[str]:
    for found in _TOKENS.finditer(unicodedata.normalize("NFKC", text).casefold()):
        if run := found[1]:  # nothing marks its words, so each character and each pair counts as one
            yield from run
            yield from (run[place : place + 2] for place in range(len(run) - 1))
            continue
        parts = re.split("[-_./]", found[0])
        yield from parts
        if len(parts) > 1:  # PN-4079 is found whole, and as PN4079
            yield "".join(parts)


@lru_cache(maxsize=100_000)
def stem_of(term: str) -> str:
    script = unicodedata.name(term[0], "").partition(" ")[0]
    if script not in _STEMMERS or not term.isalpha():
        return term
    with _lock:
        return str(_STEMMERS[script].stemWord(term))
