"""Whether a run may have acted on another system."""

from graphs.engine.events import Event


class Acted:
    """The outside effects that have begun, less those that have surely changed nothing."""

    def __init__(self) -> None:
        self.keys: set[str] = set()

    def take(self, event: Event) -> None:
        if event["event"] == "effect_begun":
            self.keys.add(event["key"])
        elif event["event"] == "kept" and event["result"].get("has_not_acted"):
            self.keys.discard(event["key"])
