"""What a conversation held before one of its runs."""

from django.db.models import DateTimeField, Expression, QuerySet, TextField, UUIDField

from chat.journal import stored_state
from chat.models import MemoryRecord, Run, as_asked
from chat.origins import origin_of
from graphs.engine.run import Past
from graphs.engine.values import Value
from graphs.infra.database import in_database
from graphs.infra.prepared import Prepared
from graphs.providers.messages import user_message


def _earlier(conversation: Expression, moment: Expression) -> QuerySet[Run]:
    return Run.objects.filter(conversation=conversation, started_at__lt=moment, replaced=False)


# A turn that has no answer is left out whole, so that roles alternate.
_TURNS = Prepared(
    lambda *before: (
        _earlier(*before)
        .exclude(remembered_answer="")
        .values_list("question", "variables", "files", "remembered_answer")
    ),
    UUIDField,
    DateTimeField,
)
_RECORDS = Prepared(
    lambda key, *before: (
        MemoryRecord.objects.filter(run__in=_earlier(*before), key=key).order_by("pk").values("record")
    ),
    TextField,
    UUIDField,
    DateTimeField,
)


class StoredPast:
    """The earlier turns of a stored conversation, and what its memories hold."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._before = None if run.opens_conversation else (run.conversation_id, run.started_at)

    async def history(self) -> list[dict[str, Value]]:
        turns = await in_database(_TURNS.tuples, *self._before) if self._before else []
        return [
            message
            for question, variables, files, answer in turns
            for message in (
                user_message(as_asked(question, variables), files),
                {"role": "assistant", "content": answer},
            )
        ]

    async def memory(self, key: str) -> list[Value]:
        if stored_state.is_state(key):
            return await in_database(stored_state.latest, self._run, key)
        records = await in_database(_RECORDS.tuples, key, *self._before) if self._before else []
        return [record for (record,) in records]


class GivenPast:
    """The earlier messages of an API request. They are the history, and what every memory holds."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._messages: list[dict[str, Value]] = run.earlier

    async def history(self) -> list[dict[str, Value]]:
        return self._messages

    async def memory(self, key: str) -> list[Value]:
        if stored_state.is_state(key):
            return await in_database(stored_state.latest, self._run, key)
        instructions = [message["content"] for message in self._messages if message["role"] == "system"]
        turns: list[list[dict[str, Value]]] = []
        for message in (message for message in self._messages if message["role"] != "system"):
            if message["role"] == "user" or not turns:
                turns.append([])
            turns[-1].append(message)
        return [*({"system": text} for text in instructions), *({"messages": turn} for turn in turns)]


def past_of(run: Run) -> Past:
    return StoredPast(run) if origin_of(run.conversation).keeps_history else GivenPast(run)
