"""The sign-ins that a run's person has declined, so that the run does not ask for them again."""

from graphs.engine.events import Event


class SignIns:
    def __init__(self) -> None:
        self.declined: set[str] = set()  # their links
        self._links: dict[str, str] = {}  # by question

    def take(self, event: Event) -> None:
        if event["event"] == "approval_asked" and "form" in event and "link" in event["form"]:
            self._links[event["ask"]] = event["form"]["link"]
        elif event["event"] == "approval_given" and not event["approved"] and event["ask"] in self._links:
            self.declined.add(self._links[event["ask"]])
