"""Splits a model's text at tags such as <think>, however the tokens cut them."""

import re
from collections.abc import Callable, Iterable

from graphs.replies.code_tracker import CodeTracker

OUTPUT = "output"
THINKING = "thinking"

# The tags that model families put around reasoning, for servers that do not return it separately.
REASONING_TAGS = {
    "<think>": "</think>",
    "[THINK]": "[/THINK]",
    "<seed:think>": "</seed:think>",
    "<mm:think>": "</mm:think>",
    "<|channel>thought": "<channel|>",
    "<|START_THINKING|>": "<|END_THINKING|>",
}
# Some chat templates write the opening tag themselves, so that only the closing one arrives.
_UNOPENED_CLOSERS = {"</think>": "<think>", "</seed:think>": "<seed:think>", "</mm:think>": "<mm:think>"}
_BRACKET = re.compile(r"[<\[]")
_LOOK_AHEAD = 2_000  # characters after a tag, within which the code that it stands in must end


class TagSplitter:
    """Sends text inside a caught tag to `catch_<tag>`, reasoning to `thinking`, and the rest to `output`.

    A caught tag that stands in code is text. The blocks of one tag are set apart by a blank line.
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
        self._buffer = ""
        self._at_start = True  # no output yet, so white space is dropped
        self._last = "\n"  # the text before this token
        self._code = {OUTPUT: CodeTracker()}  # by port
        self._separator = ""  # written before the next text of a caught block
        self._has_written: set[str] = set()
        self.may_be_thinking = True

    def feed(self, text: str) -> None:
        if self._buffer or self._at_start or self._closer or "<" in text:
            self._split(self._buffer + text, is_last=False)
        else:
            self._emit(text)

    def finish(self) -> None:
        self._split(self._buffer, is_last=True)

    def _split(self, text: str, is_last: bool) -> None:
        """Holds back the end of the text, if only what follows can tell whether it is a tag."""
        self._buffer, start = "", 0
        while found := _BRACKET.search(text, start):
            bracket = found.start()
            self._emit(text[start:bracket])
            tags = self._expected_tags()
            if tag := next((tag for tag in tags if text.startswith(tag, bracket)), ""):
                in_code = self._is_in_code(tag, text[bracket : bracket + _LOOK_AHEAD], is_last)
                is_undecided, is_tag = in_code is None, not in_code
            else:
                is_cut = any(len(text) - bracket < len(tag) and tag.startswith(text[bracket:]) for tag in tags)
                is_undecided, is_tag = is_cut and not is_last, False
            if is_undecided:
                self._buffer = text[bracket:]
                return
            if is_tag:
                self._handle_tag(tag)
                start = bracket + len(tag)
            else:
                self._emit(found[0])
                start = bracket + 1
        self._emit(text[start:])

    def _is_in_code(self, tag: str, ahead: str, is_last: bool) -> bool | None:
        """None until enough has arrived to tell. A backtick that is never closed makes no code, though a fence does.

        A closing tag is code only if another can take its place, or else one stray mark would catch all the rest.
        """
        if self._port == THINKING or not (self._closer or tag in self._caught):
            return False
        code, is_complete = self._code[self._port], is_last or len(ahead) == _LOOK_AHEAD
        if fence := code.open_fence():
            if self._port == OUTPUT:
                return True
            end_of_code = re.search(rf"\n[ \t>]*{fence}", ahead)
        elif span := code.open_span():
            line, line_end, _ = ahead.partition("\n")
            end_of_code = re.search(rf"(?<!`){span}(?={'[^`]|$' if is_complete or line_end else '[^`]'})", line)
            is_complete = is_complete or bool(line_end and not end_of_code)
        else:
            return False
        if end_of_code and not self._closer:
            return True
        if end_of_code and (next_tag := re.search(f"</?{re.escape(tag[2:])}", ahead[end_of_code.end() :])):
            return next_tag[0] == tag
        return False if is_complete else None

    def _expected_tags(self) -> list[str]:
        if self._closer:
            return [self._closer]
        tags = [*self._caught, *(REASONING_TAGS if self._at_start else ())]
        if self.may_be_thinking:
            tags += _UNOPENED_CLOSERS.values()
            line_end = "" if self._last[-1] == "\n" else "\n"
            tags += (closer + line_end for closer in _UNOPENED_CLOSERS if self._last[-1] != " ")
        return tags

    def _handle_tag(self, tag: str) -> None:
        if self._closer:
            self._port, self._closer, self._separator = OUTPUT, "", ""
        elif tag in self._caught:
            self._port, self._closer = f"catch_{self._caught[tag]}", f"</{tag[1:]}"
            self._code[self._port] = CodeTracker()
            self._separator = "\n\n" if self._port in self._has_written else ""
        elif tag.strip() in _UNOPENED_CLOSERS and self._was_thinking():
            self._at_start, self.may_be_thinking = True, False
            self._code[OUTPUT] = CodeTracker()
        elif self._at_start and tag in REASONING_TAGS:
            self._port, self._closer, self.may_be_thinking = THINKING, REASONING_TAGS[tag], False
        else:  # the model only mentions the tag, so a later closing tag is text too
            self.may_be_thinking = False
            self._emit(tag)

    def _emit(self, text: str) -> None:
        if self._at_start and self._port == OUTPUT:
            text = text.lstrip()
            self._at_start = not text
        if text:
            self._last = text
            if self._port != THINKING:
                self._code[self._port].add(text)
            self._has_written.add(self._port)
            self._write(self._port, self._separator + text)
            self._separator = ""
