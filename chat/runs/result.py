"""What came of a run. The chat, the APIs and MCP all show this, so none of them leaves out what another says."""

from dataclasses import dataclass

from chat.journal.transcript import Transcript
from graphs.engine.phrases import _
from graphs.engine.values import Value

HIDDEN_ERROR = _("Something went wrong. Please try again.")


@dataclass(frozen=True)
class RunResult:
    """The fields that `run_finished` has under the same names."""

    status: str
    answer: str  # without the parts that were cut short, and empty until the run has ended
    value: Value  # of an answer that is a single delivery
    error: str | None
    remarks: list[str]
    files: list[dict[str, Value]]

    def files_for_a_program(self, site: str) -> list[dict[str, Value]]:
        """Each at the address where a token fetches it. `site` is the server's address, with no slash at its end."""
        return [file | {"url": f"{site}/api/files/{file['id']}"} for file in self.files]


def result_of(transcript: Transcript, shows_errors: bool) -> RunResult:
    """An error's text names steps and settings, so it is left out for those who may only chat."""
    answer = transcript.whole_answer if transcript.finished else ""
    error = transcript.error if shows_errors else transcript.error and str(HIDDEN_ERROR)
    remarks = transcript.remarks.sentences(transcript.status, transcript.answer, transcript.reached_exit, shows_errors)
    return RunResult(transcript.status, answer, transcript.value, error or None, remarks, transcript.files)
