"""What a reader must know to judge an answer, such as that a reply was cut or a sheet was not read."""

from dataclasses import dataclass, field

from graphs.engine.events import Event
from graphs.engine.phrases import _


@dataclass
class Remarks:
    """The notes that a run's steps have made for the chat, each once."""

    causes: dict[str, str] = field(default_factory=dict)  # by the text of each note: its error's text, or ""

    def take(self, event: Event) -> None:
        if event["event"] == "note" and event.get("in_chat"):
            self.causes.setdefault(event["text"], event.get("cause", ""))

    def sentences(self, status: str, answer: str, reached_exit: bool, shows_errors: bool = True) -> list[str]:
        """The notes, after a sentence that says why a run which ended well has no answer."""
        notes = [f"{text} {cause}" if cause and shows_errors else text for text, cause in self.causes.items()]
        if status != "ok" or answer.strip():
            return notes
        if shows_errors and not reached_exit:
            return [str(_("The run reached no exit, so there is no answer.")), *notes]
        return [str(_("The answer is empty.")), *notes]
