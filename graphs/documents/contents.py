"""What comes of reading a file."""

from collections.abc import Sequence
from typing import NamedTuple

Pages = list[tuple[int | None, str]]  # Markdown, with its page's number where the format has pages


class Contents(NamedTuple):
    pages: Pages
    read_as: str  # the format, and the encoding if it has one
    left_out: Sequence[str] = ()  # `reading` has a sentence for each


class Unreadable(Exception):
    """Its one argument is a cause that `reading` has a sentence for."""
