"""The files that a run's message offers for download."""

from graphs.engine.events import Event, Order
from graphs.engine.values import Value


class OfferedFiles:
    """Those that have reached a sink, and those that tools have made, unless a gate still holds them."""

    def __init__(self) -> None:
        self._by_item: dict[str, tuple[Order, list[dict[str, Value]]]] = {}
        self._held: set[str] = set()

    def take(self, event: Event) -> None:
        if event["event"] == "part" and "files" in event:
            self._by_item[event["part"]] = event["order"], event["files"]
        elif event["event"] == "files_made":
            self._by_item[event["call"]] = event["order"], event["files"]
            self._held.update([event["call"]] if event.get("held") else ())
        elif event["event"] == "tool_shown":
            self._held.discard(event["call"])

    @property
    def files(self) -> list[dict[str, Value]]:
        """In the order of the message, and each once."""
        shown = sorted((each for key, each in self._by_item.items() if key not in self._held), key=lambda each: each[0])
        return list({file["id"]: file for _order, files in shown for file in files}.values())
