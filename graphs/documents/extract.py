"""Reads a file as Markdown, or as a picture.

It runs as a process of its own, `python -m graphs.documents.extract SUFFIX SIZE ADDRESS`, with the file on standard
input, because a hostile file can take any amount of time and memory. It prints a line of JSON about the file, then one
for each passage. Before them, it prints an empty line for each page that it has recognised. With a SIZE of 0 the pages
stay whole, and a picture stays a picture. With ROWS it prints the cells of each sheet.
"""

import base64
import gc
import json
import logging
import re
import sys
import unicodedata
from typing import Any, NamedTuple

from graphs.documents import formats, pictures
from graphs.documents.archives import check_unpacked_size
from graphs.documents.chunks import PASSAGE_CHARS, passages_of
from graphs.documents.contents import TEXT_CHARS, Pages, Unreadable
from graphs.documents.scans import allowance
from graphs.engine.phrases import _, listed
from graphs.helpers.limits import memory_limit
from graphs.helpers.task_process import phrase_as_json

MEGABYTES = 2_000
ROWS = -1  # in place of a size

_LIGATURES = re.compile("[\ufb00-\ufb06]")


class Extracted(NamedTuple):
    passages: Pages
    about: dict[str, Any]


def extract(suffix: str, content: bytes, size: int = PASSAGE_CHARS, address: str = "") -> Extracted:
    try:
        check_unpacked_size(content)
        if size == ROWS:
            from graphs.documents.sheets.reader import rows_in

            return Extracted([(None, json.dumps(rows)) for rows in rows_in(content)], {})
        if not size and suffix not in formats.DOCUMENT_SUFFIXES and (picture := pictures.fitted(content)):
            return Extracted([(None, _base64(picture[1]))], {"picture_type": picture[0]})
        read = formats.read(suffix, content, address)
    except (Unreadable, MemoryError):
        raise
    except Exception:
        raise Unreadable("damaged") from None
    if sum(len(text) for _page, text in read.pages) > TEXT_CHARS:
        raise Unreadable("too_large")
    pages = [(page, _tidy(text)) for page, text in read.pages]
    found = list(passages_of(pages, size)) if size else [(page, text) for page, text in pages if text]
    unread_pages = [] if size else [(page, _base64(picture)) for page, picture in read.unread_pages.items()]
    if not (found or unread_pages):
        cause = "scripted" if read.read_as.startswith("HTML") else "no_text"
        raise Unreadable(listed([_("No text was read."), *read.remarks], " ") if read.remarks else cause)
    about = {"read_as": read.read_as, "remarks": read.remarks, "title": read.title}
    return Extracted(found, about | {"is_recognised": read.is_recognised, "unread_pages": unread_pages})


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _tidy(text: str) -> str:
    plain = unicodedata.normalize("NFC", text).replace("\0", "").replace("\xa0", " ")
    plain = _LIGATURES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), plain)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in plain.splitlines())).strip()


def main(suffix: str, size: str, address: str) -> None:
    logging.disable()
    gc.set_threshold(200_000)  # a sheet or a page is a great many small objects that all stay alive
    pages = allowance.PAGES_IN_THE_BACKGROUND if int(size) > 0 else allowance.PAGES_WHILE_WAITING
    allowance.begin(pages, on_page=lambda: print(flush=True))
    with memory_limit(MEGABYTES):
        try:
            passages, about = extract(suffix, sys.stdin.buffer.read(), int(size), address)
        except Unreadable as error:
            print(json.dumps({"cause": error.args[0]}, default=phrase_as_json))
            return
        print(json.dumps({"total": len(passages), **about}, default=phrase_as_json))
        for passage in passages:
            print(json.dumps(passage))


if __name__ == "__main__":
    main(*sys.argv[1:])
