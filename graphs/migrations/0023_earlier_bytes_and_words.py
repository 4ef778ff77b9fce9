"""What 0.1.0 stored gets today's form: a file's bytes go into pieces, and passages get their words."""

import re
import unicodedata
import zlib
from array import array
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from django.db import migrations

PIECE_BYTES = 500_000
PASSAGES_PER_BATCH = 500

# A copy of `graphs.knowledge.words` as it was when this migration was written
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
WORD = f"(?:[^\\W_{UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+"
TOKENS = f"([{UNSPACED}]+)|{WORD}(?:[-_./]{WORD})*"
LANGUAGES = {"LATIN": "english", "CYRILLIC": "russian", "GREEK": "greek", "ARABIC": "arabic", "DEVANAGARI": "hindi"}


def cut_into_pieces(apps: Any, editor: Any) -> None:
    """One file at a time. No release gave pieces to a file that has its bytes whole."""
    documents, pieces = (apps.get_model("graphs", name).objects for name in ("Document", "UploadPiece"))
    for key in list(documents.exclude(content=b"").values_list("pk", flat=True)):
        content = bytes(documents.values_list("content", flat=True).get(pk=key))
        for start in range(0, len(content), PIECE_BYTES):
            pieces.create(document_id=key, content=content[start : start + PIECE_BYTES])
        documents.filter(pk=key).update(content=b"")


def store_words(apps: Any, editor: Any) -> None:
    passages = apps.get_model("graphs", "Passage").objects.filter(words=b"").order_by("pk")
    last = 0
    while batch := list(passages.filter(pk__gt=last).values_list("pk", "text")[:PASSAGES_PER_BATCH]):
        rows = [(array("I", map(_number, _terms(text))).tobytes(), key) for key, text in batch]
        with editor.connection.cursor() as cursor:
            cursor.executemany("UPDATE graphs_passage SET words = %s WHERE id = %s", rows)
        last = batch[-1][0]
    _number.cache_clear()


def _terms(text: str) -> Iterator[str]:
    for found in re.finditer(TOKENS, unicodedata.normalize("NFKC", text).casefold()):
        if run := found[1]:
            yield from run
            yield from (run[place : place + 2] for place in range(len(run) - 1))
            continue
        parts = re.split("[-_./]", found[0])
        yield from parts
        if len(parts) > 1:
            yield "".join(parts)


@lru_cache(maxsize=100_000)
def _number(term: str) -> int:
    import Stemmer  # here, since every start of Provod imports every migration

    script = unicodedata.name(term[0], "").partition(" ")[0]
    if script in LANGUAGES and term.isalpha():
        term = Stemmer.Stemmer(LANGUAGES[script], 0).stemWord(term)
    return zlib.crc32(term.encode())


class Migration(migrations.Migration):
    dependencies = [("graphs", "0022_first_keys")]

    operations = [
        migrations.RunPython(cut_into_pieces, migrations.RunPython.noop),
        migrations.RunPython(store_words, migrations.RunPython.noop),
    ]
