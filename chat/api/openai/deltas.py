"""Turns a run's events into OpenAI's deltas: one stream of content, and one of reasoning."""

from graphs.engine.declaration import Role
from graphs.engine.events import Event, Token
from graphs.engine.part_joiner import PartJoiner
from graphs.engine.plan import Plan
from graphs.engine.wires import V

_ENDINGS = ("node_finished", "node_failed", "node_skipped", "node_stopped")


class Deltas:
    def __init__(self, plan: Plan) -> None:
        self._content, self._reasoning = PartJoiner(), PartJoiner()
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
        delta = {"reasoning_content": self._reasoning.release(), "content": self._content.release(first_awaited)}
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
        for joiner in (self._content, self._reasoning):
            joiner.replace_text(part, text)

    def _apply(self, event: Event) -> None:
        if event["event"] == "token" or event["event"] == "part":
            if event["kind"] == "answer":
                self._content.take(event)
            elif event["source"].endswith(".thinking"):
                self._reasoning.take(event)
        elif event["event"] == "part_reset":
            self._restart(event["part"], "")
        elif event["event"] in _ENDINGS:
            self._awaited.pop(str(event.get("at")), None)
        elif event["event"] == "run_finished":
            self._awaited = {}
