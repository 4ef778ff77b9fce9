"""Splits a model's text at tags such as <think>, however the tokens cut them."""

import re
from collections.abc import Callable, Iterable

OUTPUT = "output"
THINKING = "thinking"

# As each family of models writes its reasoning, where the server does not set it apart.
REASONING_TAGS = {
    "<think>": "</think>",
    "[THINK]": "[/THINK]",
    "<seed:think>": "</seed:think>",
    "<mm:think>": "</mm:think>",
    "<|channel>thought": "<channel|>",
    "<|START_THINKING|>": "<|END_THINKING|>",
}
# The chat templates of these write the opening tag themselves, so that only the closing one arrives.
_MAY_COME_ALONE = {"</think>": "<think>", "</seed:think>": "<seed:think>", "</mm:think>": "<mm:think>"}
_BRACKET = re.compile(r"[<\[]")


class TagSplitter:
    """Sends text inside a caught tag to `catch_<tag>`, reasoning to `thinking`, and the rest to `output`.

    Reasoning opens only at the very start: later on, the model is talking about the tag.
    A closing tag that comes alone, at the start or the end of a line, shows that all the output so far was reasoning.
    `was_thinking` is then called to move it, and may decline.
    """

    def __init__(
        self, caught: Iterable[str], write: Callable[[str, str], None], was_thinking: Callable[[], bool]
    ) -> None:
        self._write = write
        self._was_thinking = was_thinking
        self._caught = {f"<{tag}>": tag for tag in caught}
        self._port = OUTPUT
        self._closer = ""
        self._held = ""
        self._at_start = True  # no output yet, so white space is dropped
        self._last = "\n"  # the text before this token
        self.may_be_thinking = True

    def feed(self, text: str) -> None:
        if not (self._held or self._at_start or self._closer or "<" in text):
            self._last = text or self._last
            return self._write(self._port, text)
        text, self._held, start = self._held + text, "", 0
        while found := _BRACKET.search(text, start):
            bracket = found.start()
            self._emit(text[start:bracket])
            tags = self._expected()
            if tag := next((tag for tag in tags if text.startswith(tag, bracket)), None):
                self._pass(tag)
                start = bracket + len(tag)
            elif any(len(text) - bracket < len(tag) and tag.startswith(text[bracket:]) for tag in tags):
                self._held = text[bracket:]
                return None
            else:
                self._emit(found[0])
                start = bracket + 1
        return self._emit(text[start:])

    def finish(self) -> None:
        self._emit(self._held)
        self._held = ""

    def _expected(self) -> list[str]:
        if self._closer:
            return [self._closer]
        tags = [*self._caught, *(REASONING_TAGS if self._at_start else ())]
        if self.may_be_thinking:
            tags += _MAY_COME_ALONE.values()
            line_end = "" if self._last[-1] == "\n" else "\n"
            tags += (closer + line_end for closer in _MAY_COME_ALONE if self._last[-1] != " ")
        return tags

    def _pass(self, tag: str) -> None:
        if self._closer:
            self._port, self._closer = OUTPUT, ""
        elif tag in self._caught:
            self._port, self._closer = f"catch_{self._caught[tag]}", f"</{tag[1:]}"
        elif tag.strip() in _MAY_COME_ALONE and self._was_thinking():
            self._at_start, self.may_be_thinking = True, False
        elif self._at_start and tag in REASONING_TAGS:
            self._port, self._closer, self.may_be_thinking = THINKING, REASONING_TAGS[tag], False
        else:  # it is being talked about, and so will its closing tag be
            self.may_be_thinking = False
            self._emit(tag)

    def _emit(self, text: str) -> None:
        if self._at_start and self._port == OUTPUT:
            text = text.lstrip()
            self._at_start = not text
        if text:
            self._last = text
            self._write(self._port, text)
