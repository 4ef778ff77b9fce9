"""What a conversation held before one of its runs."""

from django.db.models import QuerySet

from chat.models import MemoryRecord, Run
from graphs.database import in_database
from graphs.engine.values import Value


class StoredPast:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._history: list[dict[str, str]] | None = None

    async def history(self) -> list[dict[str, str]]:
        return self._history if self._history is not None else await in_database(self.load_history)

    async def memory(self, key: str) -> list[Value]:
        records = MemoryRecord.objects.filter(run__in=self._earlier(), key=key).order_by("pk")
        return await in_database(lambda: list(records.values_list("record", flat=True)))

    def load_history(self) -> list[dict[str, str]]:
        """A turn that has no answer is left out whole, so that roles alternate."""
        turns = self._earlier().exclude(remembered_answer="").values_list("question", "remembered_answer")
        self._history = [
            {"role": role, "content": text}
            for turn in turns
            for role, text in zip(("user", "assistant"), turn, strict=True)
        ]
        return self._history

    def _earlier(self) -> QuerySet[Run]:
        return Run.objects.filter(
            conversation=self._run.conversation_id, started_at__lt=self._run.started_at, replaced=False
        )


class GivenPast:
    """The earlier messages of an API request. They are the history, and what every memory holds."""

    def __init__(self, messages: list[dict[str, str]]) -> None:
        self._messages = messages

    async def history(self) -> list[dict[str, str]]:
        return self._messages

    async def memory(self, key: str) -> list[Value]:
        turns: list[list[dict[str, str]]] = []
        for message in self._messages:
            if message["role"] == "user" or not turns:
                turns.append([])
            turns[-1].append(message)
        return [{"messages": turn} for turn in turns]
