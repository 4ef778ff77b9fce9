"""What comes of reading a file."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from graphs.engine.phrases import Phrase, _

TEXT_CHARS = 50_000_000  # a file with more text is refused
PAGES_LISTED = 10
SHOWN_PAGES = 10  # at most so many of a file's unread pages go to a model as pictures

CAUSES = {
    "encoding": _("The file's encoding is mixed or damaged. Save it as UTF-8."),
    "not_text": _("The file is not text, although its name says so."),
    "unknown_kind": _("This kind of file cannot be read. Use a document, a spreadsheet, text, or a JPEG or PNG."),
    "encrypted": _("The file is protected by a password. Upload a copy without one."),
    "open_quote": _("A quotation mark in the file is never closed, so its rows cannot be told apart."),
    "damaged": _("The file is damaged or cut off, or is not what its name says."),
    "no_text": _("The file holds no text."),
    "scripted": _("The page holds no text. If a script draws it, save it as a PDF in your browser, and use that."),
    "too_large": _("The file holds too much to be read. Split it."),
}

Pages = list[tuple[int | None, str]]  # Markdown, with its page's number where the format has pages


class Contents(NamedTuple):
    pages: Pages
    read_as: str  # the format, and the encoding if it has one
    remarks: Sequence[Phrase] = ()  # a sentence for each kind of thing that was not read
    title: str = ""  # the file's own, such as a web page's
    is_recognised: bool = False  # some of its text comes from text recognition
    unread_pages: Mapping[int, bytes] = {}  # as JPEG, by their numbers, for a model that can see


class Unreadable(Exception):
    """Its one argument is a sentence, or a key of `CAUSES`."""


def page_list(numbers: Iterable[int]) -> str:
    """For a remark, as in "2, 5–9"."""
    runs = (list(run) for _key, run in groupby(enumerate(sorted(set(numbers))), lambda pair: pair[1] - pair[0]))
    names = [f"{run[0][1]}–{run[-1][1]}" if len(run) > 1 else str(run[0][1]) for run in runs]
    return ", ".join(names[:PAGES_LISTED]) + "…" * (len(names) > PAGES_LISTED)
