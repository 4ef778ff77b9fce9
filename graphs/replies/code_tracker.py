"""Tracks streamed Markdown, to tell whether its end is inside a code block or a code span."""

import re

_FENCE = re.compile(r"[ \t>]*(?:[-*+] +|\d+[.)] +)?(?P<marks>`{3,}(?=[^`]*$)|~{3,})(?P<rest>.*)")
_BACKTICKS = re.compile(r"\\.|`+")


class CodeTracker:
    def __init__(self) -> None:
        self._unread: list[str] = []  # parsed lazily, since most replies have no tag to check
        self._line = ""
        self._fence = ""

    def add(self, text: str) -> None:
        self._unread.append(text)

    def open_fence(self) -> str:
        """The fence that opened the current code block, or an empty string outside one."""
        self._read()
        return "" if self._closes_fence(self._line) else self._fence

    def open_span(self) -> str:
        """The backticks in the last line that nothing has closed yet."""
        self._read()
        if self._fence:
            return ""
        opener, position = "", 0
        while found := _BACKTICKS.search(self._line, position):
            position = found.end()
            if found[0][0] == "`":
                opener = "" if found[0] == opener else opener or found[0]
            elif opener:  # within code, a backslash escapes nothing
                position = found.start() + 1
        return opener

    def _read(self) -> None:
        *whole, self._line = "".join([self._line, *self._unread]).split("\n")
        self._unread.clear()
        for line in whole:
            if self._closes_fence(line):
                self._fence = ""
            elif not self._fence and (found := _FENCE.match(line)):
                self._fence = found["marks"]

    def _closes_fence(self, line: str) -> bool:
        found = _FENCE.match(line) if self._fence else None
        return found is not None and found["marks"].startswith(self._fence) and not found["rest"].strip()
