"""Turns parts that stream side by side into OpenAI's one stream of text, in the order of the final answer."""

from dataclasses import dataclass, field

from graphs.engine.declaration import Role
from graphs.engine.events import Event, Order, Token
from graphs.engine.plan import Plan
from graphs.engine.wires import V

_ENDINGS = ("node_finished", "node_failed", "node_skipped", "node_stopped")


@dataclass
class _Piece:
    order: Order
    sent: list[str] = field(default_factory=list)
    unsent: list[str] = field(default_factory=list)
    ended: bool = False
    done: bool = False  # ended, and all of it sent

    def restart(self, text: str) -> None:
        """What was sent cannot be taken back. If the text goes on from it, so does the stream."""
        sent = "".join(self.sent)
        self.sent, self.unsent = (
            ([sent] if sent else [], [text[len(sent) :]]) if text.startswith(sent) else ([], [text])
        )


class _Channel:
    def __init__(self) -> None:
        self.pieces: dict[str, _Piece] = {}
        self._wrote = False

    def release(self, before: Order | None) -> str:
        """The text that is ready. A piece that has begun goes on; no other starts at or after `before`."""
        texts = []
        for piece in sorted(
            (each for each in self.pieces.values() if not each.done), key=lambda each: (not each.sent, each.order)
        ):
            if not piece.sent and before is not None and piece.order[:2] > before:
                break
            if text := "".join(piece.unsent):
                texts.append(f"\n\n{text}" if self._wrote and not piece.sent else text)
                piece.sent.append(text)
                piece.unsent, self._wrote = [], True
            if not piece.ended:
                break
            piece.done = True
        return "".join(texts)


class Sequencer:
    def __init__(self, plan: Plan) -> None:
        self._content, self._reasoning = _Channel(), _Channel()
        sources = [
            wire.source for wire in plan.wires.values() if wire.target.role is Role.ANSWER and V in wire.channels
        ]
        outermost = [plan.nodes[node.scope[0]] if node.scope else node for node in sources if node.role is Role.STEP]
        # The steps that may yet answer, each with the place that its answer would have.
        self._awaited = {node.id: [node.depth, node.index] for node in outermost}

    def take(self, events: list[Event]) -> dict[str, str]:
        """The delta that these events allow."""
        for event in events:
            self._apply(event)
        first_awaited = min(self._awaited.values(), default=None)
        delta = {"reasoning_content": self._reasoning.release(None), "content": self._content.release(first_awaited)}
        return {key: text for key, text in delta.items() if text}

    def start_over(self, events: list[Event]) -> dict[str, str]:
        """Takes a run's events from its very first, as after a takeover. What was sent is not sent again."""
        unfinished: dict[str, list[Token]] = {}
        for event in events:
            if event["event"] == "token":
                unfinished.setdefault(event["part"], []).append(event)
            elif event["event"] == "part_reset":
                unfinished[event["part"]] = []
            else:
                unfinished.pop(str(event.get("part")), None)
                self._apply(event)
        for part, tokens in unfinished.items():
            for token in tokens[:1]:
                self._apply(token)
            self._restart(part, "".join(token["text"] for token in tokens))
        return self.take([])

    def _restart(self, part: str, text: str) -> None:
        for channel in (self._content, self._reasoning):
            if part in channel.pieces:
                channel.pieces[part].restart(text)

    def _apply(self, event: Event) -> None:
        if event["event"] == "token" or event["event"] == "part":
            if event["kind"] == "section" and not event["source"].endswith(".thinking"):
                return
            pieces = (self._content if event["kind"] == "answer" else self._reasoning).pieces
            piece = pieces.get(event["part"]) or pieces.setdefault(event["part"], _Piece(event["order"]))
            if event["event"] == "token":
                piece.unsent.append(event["text"])
            else:
                piece.ended = True
                piece.restart("" if event["cut"] else event["text"])
        elif event["event"] == "part_reset":
            self._restart(event["part"], "")
        elif event["event"] in _ENDINGS:
            self._awaited.pop(str(event.get("at")), None)
        elif event["event"] == "run_finished":
            self._awaited = {}
