"""A tool's result in the forms that a model is shown: a page of it, or its most telling passages."""

import hashlib
import re
from collections import Counter
from functools import cached_property

from graphs.providers.messages import Message
from graphs.providers.sizes import size_of_text

PAGE_CHARS = 100_000
SEARCHED_CHARS = 200_000  # of a result, for its telling passages
STEM_CHARS = 5

# A sentence, or else up to 200 characters that end between words.
_PASSAGE = re.compile(r"\S(?:.{0,200}?[.!?。](?=\s|$)|.{0,200}(?=\s|$)|.{200})", re.M)
_WORD = re.compile(r"\w*\d\w*|\w{4,}")


class Result:
    """Its id follows from what it holds, so the id stays true in later turns and in a run that resumes."""

    def __init__(self, text: str, files: list[dict[str, str]]) -> None:
        self.text = text
        self.files = files
        self._ranked: dict[str, list[tuple[int, str]]] = {}  # by question

    @cached_property
    def id(self) -> str:
        content = "".join([self.text, *(file["id"] for file in self.files)]).encode(errors="replace")
        return hashlib.blake2s(content, digest_size=4).hexdigest()

    @cached_property
    def size(self) -> int:
        return size_of_text(self.text)

    def page(self, offset: int, size: int) -> str:
        """At most `size` bytes, and then a line that says where it goes on."""
        text = _start_of(self.text[offset : offset + PAGE_CHARS], size)
        if (end := offset + len(text)) >= len(self.text):
            return text
        return f"{text}\n[Result {self.id} has {len(self.text)} characters. It goes on at offset {end}.]"

    def excerpt(self, question: str, size: int) -> str:
        """Its beginning, and the passages that share the rarest words with the question, in about `size` bytes."""
        if question not in self._ranked:
            self._ranked[question] = _ranked(self.text[:SEARCHED_CHARS], question)
        chosen: dict[int, str] = {}
        for place, passage in self._ranked[question]:
            if size < size_of_text(passage) and len(chosen) > 1:
                break
            chosen[place] = clipped(passage, size if chosen else size // 3)
            size -= size_of_text(chosen[place]) + 1
        return " ".join(
            text if not place or place - 1 in chosen else f"… {text}" for place, text in sorted(chosen.items())
        )


class Results:
    """Those of one prompt, so that each is measured and ranked once."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, ...], Result] = {}

    def of(self, message: Message) -> Result:
        files = message.get("files", [])
        key = (message["content"], *(file["id"] for file in files))
        return self._known.setdefault(key, Result(message["content"], files))


def clipped(text: str, size: int) -> str:
    """On one line, and cut between words, so that no part of a number passes for the number."""
    text = " ".join(text[: size * 4].split())
    if (start := _start_of(text, size)) == text:
        return text
    return f"{start.rpartition(' ')[0] or start}…"


def _start_of(text: str, size: int) -> str:
    return text[: len(text[:size].encode(errors="replace")[:size].decode(errors="ignore"))]


def _ranked(text: str, question: str) -> list[tuple[int, str]]:
    passages = _PASSAGE.findall(text)
    asked = _stems_in(question)
    shared = [asked & _stems_in(passage) for passage in passages]
    counts = Counter(stem for stems in shared for stem in stems)
    scores = [sum(1 / counts[stem] for stem in sorted(stems)) for stems in shared]
    return sorted(enumerate(passages), key=lambda each: (each[0] > 0, -scores[each[0]]))


def _stems_in(text: str) -> set[str]:
    return {word[:STEM_CHARS] if word.isalpha() else word for word in _WORD.findall(text.lower())}
