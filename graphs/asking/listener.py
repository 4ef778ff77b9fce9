"""Takes a reply as it is written, sorts it into the step's ports, and streams it."""

from collections import defaultdict

from graphs.engine.step import Step
from graphs.replies.tags import OUTPUT, THINKING, TagSplitter


class ReplyListener:
    def __init__(self, step: Step, streams: bool) -> None:
        self._step = step
        self._streams = streams
        self._pieces: defaultdict[str, list[str]] = defaultdict(list)
        self.start_over()

    @property
    def written(self) -> dict[str, str]:
        return {port: "".join(pieces) for port, pieces in self._pieces.items()}

    @property
    def has_streamed_an_answer(self) -> bool:
        return self._streams and any(text.strip() for port, text in self.written.items() if port != THINKING)

    def start_over(self) -> None:
        """Takes back all of this reply, and nothing of the step's earlier ones."""
        for port, text in self.written.items() if self._streams else ():
            self._step.take_back(port, len(text))
        self._pieces.clear()
        self.has_output = False
        self.splitter = TagSplitter(self._step.settings.get("catch", ()), self.write, self._was_thinking)

    def text(self, text: str) -> None:
        self.has_output = True
        self.splitter.feed(text)

    def reasoning(self, text: str) -> None:
        self.has_output = True
        self.splitter.may_be_thinking = False  # this server sends reasoning apart
        self.write(THINKING, text)

    def write(self, port: str, text: str) -> None:
        self._pieces[port].append(text)
        if self._streams:
            self._step.stream(port, text)

    def _was_thinking(self) -> bool:
        if "".join(self._pieces.get(OUTPUT, ())).count("```") % 2:  # the tag stands in a block of code
            return False
        if self._streams:
            self._step.take_back(OUTPUT)
        if thought := "".join(self._pieces.pop(OUTPUT, ())):
            self.write(THINKING, thought)
        return True
