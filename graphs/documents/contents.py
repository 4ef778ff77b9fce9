"""What comes of reading a file."""

from collections.abc import Sequence
from typing import NamedTuple

from graphs.engine.phrases import Phrase

Pages = list[tuple[int | None, str]]  # Markdown, with its page's number where the format has pages


class Contents(NamedTuple):
    pages: Pages
    read_as: str  # the format, and the encoding if it has one
    remarks: Sequence[Phrase] = ()  # a sentence for each kind of thing that was not read
    title: str = ""  # the file's own, such as a web page's
    is_recognised: bool = False  # some of its text comes from text recognition


class Unreadable(Exception):
    """Its one argument is a sentence, or a key of `reading.CAUSES`."""
