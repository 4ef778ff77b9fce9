"""Reads a file as Markdown, or as a picture.

It runs as a process of its own, `python -m graphs.documents.extract SUFFIX SIZE ADDRESS`, with the file on standard
input, because a hostile file can take any amount of time and memory. It prints a line of JSON about the file, then one
for each passage. With a SIZE of 0 the pages stay whole, and a picture is taken too. With ROWS it prints the
cells of each sheet.
"""

import base64
import json
import logging
import re
import sys
import unicodedata
from typing import Any, NamedTuple

from graphs.documents import formats, pictures
from graphs.documents.archives import check_unpacked_size
from graphs.documents.chunks import PASSAGE_CHARS, passages_of
from graphs.documents.contents import Pages, Unreadable
from graphs.engine.phrases import Phrase
from graphs.helpers.limits import memory_limit

MEGABYTES = 2_000
TEXT_CHARS = 50_000_000
ROWS = -1  # in place of a size

_WHY_NO_TEXT = {"PDF": "scan", "HTML": "scripted"}
_LIGATURES = re.compile("[\ufb00-\ufb06]")


class Extracted(NamedTuple):
    passages: Pages
    about: dict[str, Any]


def extract(suffix: str, content: bytes, size: int = PASSAGE_CHARS, address: str = "") -> Extracted:
    try:
        check_unpacked_size(content)
        if size == ROWS:
            from graphs.documents.spreadsheets import rows_in

            return Extracted([(None, json.dumps(rows)) for rows in rows_in(content)], {})
        if not size and suffix not in formats.SUFFIXES and (picture := pictures.fitted(content)):
            return Extracted([(None, base64.b64encode(picture[1]).decode())], {"picture_type": picture[0]})
        if suffix in pictures.SUFFIXES:
            raise Unreadable("picture" if size else "damaged")
        pages, read_as, remarks, title, is_recognised = formats.read(suffix, content, address)
    except (Unreadable, MemoryError):
        raise
    except Exception:
        raise Unreadable("damaged") from None
    if sum(len(text) for _page, text in pages) > TEXT_CHARS:
        raise Unreadable("too_large")
    pages = [(page, _tidy(text)) for page, text in pages]
    if not (found := list(passages_of(pages, size)) if size else [(page, text) for page, text in pages if text]):
        raise Unreadable(_WHY_NO_TEXT.get(read_as.partition(",")[0], "no_text"))
    blank_pages = [page for page, text in pages if page and not text]
    about = {"read_as": read_as, "remarks": remarks, "title": title, "is_recognised": is_recognised}
    return Extracted(found, about | {"blank_pages": blank_pages})


def _tidy(text: str) -> str:
    plain = unicodedata.normalize("NFC", text).replace("\0", "").replace("\xa0", " ")
    plain = _LIGATURES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), plain)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in plain.splitlines())).strip()


def _as_json(phrase: Phrase) -> dict[str, object]:
    """It is translated where it is shown."""
    return {"phrase": phrase.template, "fields": phrase.fields}


def main(suffix: str, size: str, address: str) -> None:
    logging.disable()
    with memory_limit(MEGABYTES):
        try:
            passages, about = extract(suffix, sys.stdin.buffer.read(), int(size), address)
        except Unreadable as error:
            print(json.dumps({"cause": error.args[0]}, default=_as_json))
            return
        print(json.dumps({"total": len(passages), **about}, default=_as_json))
        for passage in passages:
            print(json.dumps(passage))


if __name__ == "__main__":
    main(*sys.argv[1:])
