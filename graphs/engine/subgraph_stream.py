"""Turns a called graph's answer parts, which may stream side by side, into one stream in their final order."""

from collections.abc import Callable
from dataclasses import dataclass, field

from graphs.engine.events import Order, PartEvent


@dataclass
class _Piece:
    order: Order
    text: list[str] = field(default_factory=list)
    streamed: bool = False
    ended: bool = False


class SubgraphStream:
    def __init__(self, write: Callable[[str], None], take_back: Callable[[], None]) -> None:
        self._write = write
        self._take_back = take_back
        self._pieces: dict[str, _Piece] = {}
        self._live: _Piece | None = None  # the piece whose tokens pass straight through
        self._written = ""

    def take(self, event: PartEvent) -> None:
        if event["event"] == "part_reset":
            self._pieces[event["part"]].text = []
        elif event["event"] == "part":
            piece = self._pieces.setdefault(event["part"], _Piece(event["order"]))
            piece.text, piece.ended = [] if event["cut"] else [event["text"]], True
            if event["cut"]:
                # If the call ends here, what was written must stay. If it goes on, its next part takes that back.
                self._live = None
                return
        else:
            piece = self._pieces.setdefault(event["part"], _Piece(event["order"]))
            piece.text.append(event["text"])
            piece.streamed = True
            if piece is self._live:
                self._written += event["text"]
                self._write(event["text"])
                return
            if self._live and self._live.order < piece.order:
                return
        self._catch_up()

    def _catch_up(self) -> None:
        """Writes all that stands before the first unfinished piece, and that piece so far."""
        texts, self._live = [], None
        visible = 0  # pieces whose switch is off are written only ahead of one that streams
        for piece in sorted(self._pieces.values(), key=lambda piece: piece.order):
            texts.append("".join(piece.text))
            visible = len(texts) if piece.streamed else visible
            if not piece.ended:
                self._live = piece if piece.text else None
                break
        wanted = "\n\n".join(filter(None, texts[:visible]))
        if not wanted.startswith(self._written):
            self._take_back()
            self._written = ""
        if rest := wanted[len(self._written) :]:
            self._write(rest)
        self._written = wanted
