"""What later turns are told of one that was stopped or failed, so that a model can go on and repeats no action."""

from collections.abc import Iterable

from graphs.engine.events import Event
from graphs.engine.values import as_text

# For the model, so in no reader's language, and with no word of the cause.
UNFINISHED = "[This answer was interrupted before it was finished.]"
NO_ANSWER = "[Nothing was written.]"  # providers refuse an empty message
ARGUMENT_CHARS = 300
CALLS_TOLD = 50


class CallLog:
    """The tool calls of a run that have not failed."""

    def __init__(self) -> None:
        self._calls: dict[str, str] = {}
        self._returned: set[str] = set()

    def take(self, event: Event) -> None:
        if event["event"] == "tool_called":
            self._calls[event["call"]] = f"{event['name']}({as_text(event['arguments'])[:ARGUMENT_CHARS]})"
        elif event["event"] == "tool_returned" and event["failed"]:
            self._calls.pop(event["call"], None)
        elif event["event"] == "tool_returned":
            self._returned.add(event["call"])

    def lines(self) -> list[str]:
        return [
            f"[Tool call made: {text}]" if call in self._returned else f"[Tool call that may not have run: {text}]"
            for call, text in list(self._calls.items())[-CALLS_TOLD:]
        ]


def unfinished_answer(shown: Iterable[str], calls: Iterable[str] = ()) -> str:
    return "\n\n".join(filter(None, [*calls, *shown, UNFINISHED]))
