"""What a conversation held before one of its runs."""

from collections import defaultdict
from uuid import UUID

from django.db.models import Expression, IntegerField, Q, QuerySet, TextField, UUIDField

from chat.journal import stored_facts, stored_state
from chat.models import MemoryRecord, Run, as_asked
from chat.origins import origin_of
from chat.runs import takeovers
from graphs.engine.exchanges import EXCHANGES, whole_turn
from graphs.engine.memory import FACTS
from graphs.engine.run import Past
from graphs.engine.values import Value
from graphs.infra.database import in_database
from graphs.infra.prepared import Prepared
from graphs.inputs.files import is_file
from graphs.providers.messages import user_message


def _earlier(conversation: Expression, number: Expression) -> QuerySet[Run]:
    return Run.objects.filter(conversation=conversation, number__lt=number, replaced=False)


# A turn that has no answer is left out whole, so that roles alternate.
_TURNS = Prepared(
    lambda *before: (
        _earlier(*before)
        .filter(~Q(remembered_answer="") | Q(kind=Run.Kind.NOTICE))
        .values_list("pk", "question", "variables", "files", "remembered_answer")
    ),
    UUIDField,
    IntegerField,
)
_FILES = Prepared(lambda *before: _earlier(*before).values_list("files", "variables"), UUIDField, IntegerField)
_RECORDS = Prepared(
    lambda key, *before: (
        MemoryRecord.objects.filter(Q(key=key) | Q(key=takeovers.RECORD_KEY), run__in=_earlier(*before))
        .order_by("pk")
        .values("run", "record")
    ),
    TextField,
    UUIDField,
    IntegerField,
)


class StoredPast:
    """The earlier turns of a stored conversation, and what its memories hold."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._before = None if run.opens_conversation else (run.conversation_id, run.number)

    async def history(self) -> list[dict[str, Value]]:
        return await in_database(self._read_history) if self._before else []

    def _read_history(self) -> list[dict[str, Value]]:
        assert self._before
        records: defaultdict[UUID, list[Value]] = defaultdict(list)
        for run, record in _RECORDS.tuples(EXCHANGES, *self._before):
            records[run].append(record)
        messages = []
        for run, question, variables, files, answer in _TURNS.tuples(*self._before):
            if answer:
                messages += whole_turn(user_message(as_asked(question, variables), files), records[run], answer)
            else:  # the notice that ends a takeover has all that was said in it
                messages += [message for record in records[run] for message in record["messages"]]
        return messages

    async def memory(self, key: str) -> list[Value]:
        if _is_stored_apart(key):
            return await in_database(_stored_apart, self._run, key)
        records = await in_database(_RECORDS.tuples, key, *self._before) if self._before else []
        return [record for _run, record in records]

    async def files(self) -> list[Value]:
        if not self._before:
            return []
        sent = await in_database(_FILES.tuples, *self._before)
        return [file for files, variables in sent for file in (*filter(is_file, variables.values()), *files)]


class GivenPast:
    """The earlier messages of an API request. They are the history, and what every memory holds."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._messages: list[dict[str, Value]] = run.earlier

    async def history(self) -> list[dict[str, Value]]:
        return self._messages

    async def memory(self, key: str) -> list[Value]:
        if _is_stored_apart(key):
            return await in_database(_stored_apart, self._run, key)
        instructions = [message["content"] for message in self._messages if message["role"] == "system"]
        turns: list[list[dict[str, Value]]] = []
        for message in (message for message in self._messages if message["role"] != "system"):
            if message["role"] == "user" or not turns:
                turns.append([])
            turns[-1].append(message)
        return [*({"system": text} for text in instructions), *({"messages": turn} for turn in turns)]

    async def files(self) -> list[Value]:
        return [file for message in self._messages for file in message.get("files", ())]


def _is_stored_apart(key: str) -> bool:
    return key == FACTS or stored_state.is_state(key)


def _stored_apart(run: Run, key: str) -> list[Value]:
    return stored_facts.read_by(run) if key == FACTS else stored_state.latest(run, key)


def past_of(run: Run) -> Past:
    return StoredPast(run) if origin_of(run.conversation).keeps_history else GivenPast(run)
