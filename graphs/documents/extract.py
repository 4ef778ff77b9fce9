"""Reads a file's text, page by page.

It runs as a process of its own, `python -m graphs.documents.extract SUFFIX`, with the file on standard input, because a
hostile PDF can take any amount of time and memory. It prints a line of JSON about the file, then one for each passage.
"""

import io
import json
import logging
import re
import sys
import zipfile
from collections.abc import Callable
from typing import Any, NamedTuple

from graphs.helpers.limits import memory_limit

MEGABYTES = 2_000
UNPACKED_BYTES = 300_000_000
TEXT_CHARS = 50_000_000

Pages = list[tuple[int | None, str]]


class Unreadable(Exception):
    """Its one argument is a cause that `reading` has a sentence for."""


def read_text(content: bytes) -> Pages:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeError:
        raise Unreadable("encoding") from None
    if "\0" in text:
        raise Unreadable("encoding")
    return [(None, text)]


def read_pdf(content: bytes) -> Pages:
    import pypdf

    reader = pypdf.PdfReader(io.BytesIO(content))
    if reader.is_encrypted and not reader.decrypt(""):
        raise Unreadable("encrypted")
    return [(number, page.extract_text()) for number, page in enumerate(reader.pages, 1)]


def read_docx(content: bytes) -> Pages:
    import docx

    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise Unreadable("old_word")
    if sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(content)).infolist()) > UNPACKED_BYTES:
        raise Unreadable("too_large")

    # By XPath, since the library's own paragraphs leave out content controls, text boxes and tracked insertions.
    def text_of(paragraph: Any) -> str:
        hidden = "ancestor::w:del | ancestor::w:moveFrom | ancestor::*[local-name()='Fallback']"
        runs = paragraph.xpath(f".//w:r[not({hidden})]")
        return "".join(run.text for run in runs)

    def line_of(row: Any) -> str:
        return " | ".join(
            " ".join(map(text_of, cell.xpath(".//w:p"))) for cell in row.xpath(".//w:tc[count(ancestor::w:tr)=1]")
        )

    blocks = docx.Document(io.BytesIO(content)).element.xpath("(//w:p | //w:tr)[not(ancestor::w:p | ancestor::w:tr)]")
    return [(None, "\n\n".join(line_of(block) if block.tag.endswith("}tr") else text_of(block) for block in blocks))]


READERS: dict[str, Callable[[bytes], Pages]] = {
    ".txt": read_text,
    ".md": read_text,
    ".markdown": read_text,
    ".pdf": read_pdf,
    ".docx": read_docx,
}


class Extracted(NamedTuple):
    passages: Pages
    blank_pages: list[int]


def extract(suffix: str, content: bytes) -> Extracted:
    from graphs.documents.chunks import split

    try:
        pages = READERS[suffix](content)
    except (Unreadable, MemoryError):
        raise
    except Exception:
        raise Unreadable("damaged") from None
    if sum(len(text) for _page, text in pages) > TEXT_CHARS:
        raise Unreadable("too_large")
    if not (found := [(page, chunk) for page, text in pages for chunk in split(_tidy(text))]):
        raise Unreadable("no_text")
    return Extracted(found, [page for page, text in pages if page and not text.strip()])


def _tidy(text: str) -> str:
    lines = "\n".join(line.rstrip() for line in text.replace("\0", "").replace("\xa0", " ").splitlines())
    return re.sub(r"\n{3,}", "\n\n", lines).strip()


def main(suffix: str) -> None:
    logging.disable()
    with memory_limit(MEGABYTES):
        try:
            passages, blank_pages = extract(suffix, sys.stdin.buffer.read())
        except Unreadable as error:
            print(json.dumps({"cause": error.args[0]}))
            return
        print(json.dumps({"count": len(passages), "blank_pages": blank_pages}))
        for passage in passages:
            print(json.dumps(passage))


if __name__ == "__main__":
    main(sys.argv[1])
