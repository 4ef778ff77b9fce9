"""Splits a model's text at tags such as <think>, however the tokens cut them."""

from collections.abc import Callable, Iterable

OUTPUT = "output"
THINKING = "thinking"


class TagSplitter:
    """Sends text inside a caught tag to `catch_<tag>`, and the rest to `output`.

    A <think> block is reasoning only at the very start: later on, the model is talking about the tag.
    """

    def __init__(self, caught: Iterable[str], write: Callable[[str, str], None]) -> None:
        self._write = write
        self._openers = {f"<{tag}>": f"catch_{tag}" for tag in caught}
        self._port = OUTPUT
        self._closer = ""
        self._held = ""
        self._at_start = True  # no output yet, so white space is dropped

    def feed(self, text: str) -> None:
        if not (self._held or self._at_start or "<" in text):
            return self._write(self._port, text)
        text, self._held, start = self._held + text, "", 0
        while (bracket := text.find("<", start)) >= 0:
            self._emit(text[start:bracket])
            tags = self._expected()
            if tag := next((tag for tag in tags if text.startswith(tag, bracket)), None):
                self._port, self._closer = tags[tag], "" if self._closer else f"</{tag[1:]}"
                start = bracket + len(tag)
            elif any(len(text) - bracket < len(tag) and tag.startswith(text[bracket:]) for tag in tags):
                self._held = text[bracket:]
                return None
            else:
                self._emit("<")
                start = bracket + 1
        return self._emit(text[start:])

    def finish(self) -> None:
        self._emit(self._held)
        self._held = ""

    def _expected(self) -> dict[str, str]:
        if self._closer:
            return {self._closer: OUTPUT}
        return {"<think>": THINKING} | self._openers if self._at_start else self._openers

    def _emit(self, text: str) -> None:
        if self._at_start and self._port == OUTPUT:
            text = text.lstrip()
            self._at_start = not text
        if text:
            self._write(self._port, text)
