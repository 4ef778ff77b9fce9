"""Joins parts that stream side by side into one stream of text, in the order of the final answer."""

from dataclasses import dataclass, field

from graphs.engine.events import Order, PartEvent


@dataclass
class _Piece:
    order: Order
    sent: list[str] = field(default_factory=list)
    unsent: list[str] = field(default_factory=list)
    is_streamed: bool = False
    has_ended: bool = False


class PartJoiner:
    """For a called graph's answer, which can be taken back, and for an API response, which cannot."""

    def __init__(self) -> None:
        self.is_stale = False  # what has been released is no longer the start of the answer
        self._pieces: dict[str, _Piece] = {}
        self._open: dict[str, _Piece] = {}  # those that have not ended, or have text to release
        self._last_released: Order | None = None

    def take(self, event: PartEvent) -> None:
        if event["event"] == "part_reset":
            return self.replace_text(event["part"], "")
        if not (piece := self._pieces.get(event["part"])):
            piece = self._pieces[event["part"]] = self._open[event["part"]] = _Piece(event["order"])
        if event["event"] == "token":
            piece.unsent.append(event["text"])
            piece.is_streamed = True
        else:
            piece.has_ended = True
            self.replace_text(event["part"], "" if event["cut"] else event["text"])
        if not piece.sent and any(piece.unsent) and self._last_released and piece.order < self._last_released:
            self.is_stale = True
        return None

    def replace_text(self, part: str, text: str) -> None:
        """If the text goes on from what has been released of the part, so does the stream."""
        if not (piece := self._pieces.get(part)):
            return
        if text.startswith(sent := "".join(piece.sent)):
            piece.unsent = [text[len(sent) :]]
        else:
            piece.sent, piece.unsent, self.is_stale = [], [text], True

    def release(self, before: Order | None = None, only_to_stream: bool = False) -> str:
        """The text that is ready. A part that has begun goes on, and no other starts after the step at `before`.

        With `only_to_stream`, a part whose stream switch is off is released only ahead of one that streams.
        """
        ready = []
        for part, piece in sorted(self._open.items(), key=lambda each: (not each[1].sent, each[1].order)):
            if not piece.sent and before is not None and piece.order[:2] > before:
                break
            ready.append((part, piece))
            if not piece.has_ended:
                break
        while only_to_stream and ready and not ready[-1][1].is_streamed:
            ready.pop()
        texts = []
        for part, piece in ready:
            if text := "".join(piece.unsent):
                texts.append(text if piece.sent or self._last_released is None else f"\n\n{text}")
                piece.sent.append(text)
                piece.unsent, self._last_released = [], piece.order
            if piece.has_ended:
                del self._open[part]
        return "".join(texts)

    def rewind(self) -> None:
        """After all that was released has been taken back."""
        for piece in self._pieces.values():
            piece.sent, piece.unsent = [], piece.sent + piece.unsent
        self._open, self._last_released, self.is_stale = dict(self._pieces), None, False
