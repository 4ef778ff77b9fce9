"""The replies that a graph's tests have had, so that a later test run pays only for what has changed."""

from collections import Counter
from dataclasses import dataclass, field
from uuid import UUID

from django.db import transaction

from chat.models import Evaluation, SavedReply
from graphs.engine.values import Value
from graphs.infra.database import in_database, in_transaction, retrying


@dataclass
class StoredEvaluationContext:
    """The `EvaluationContext` of a run on the server. `Run.evaluation_context` stores its arguments."""

    graph: str
    evaluation: str
    case: int
    allows_effects: bool
    reuses: bool
    # A loop that asks the same thing three times wants three replies.
    _asked: Counter[str] = field(default_factory=Counter)
    _kept: Counter[str] = field(default_factory=Counter)

    async def earlier_reply(self, digest: str) -> dict[str, Value] | None:
        self._asked[digest] += 1
        reply = await in_database(self._find, f"{digest} {self._asked[digest]}") if self.reuses else None
        self._kept[digest] += bool(reply)
        return reply

    async def keep_reply(self, digest: str, reply: dict[str, Value]) -> None:
        self._kept[digest] += 1
        await retrying(in_transaction, self._store, f"{digest} {self._kept[digest]}", reply)

    def _find(self, key: str) -> dict[str, Value] | None:
        """The same case's first, so that two cases which ask alike each keep their own answer."""
        team = Evaluation.objects.filter(pk=self.evaluation).values("team")
        rows = SavedReply.objects.filter(key=key, evaluation__graph=UUID(self.graph), evaluation__team__in=team)
        newest = rows.exclude(evaluation=UUID(self.evaluation)).order_by("-pk").values_list("reply", flat=True)
        return newest.filter(case=self.case).first() or newest.first()

    @transaction.atomic
    def _store(self, key: str, reply: dict[str, Value]) -> None:
        if Evaluation.objects.select_for_update(no_key=True).filter(pk=self.evaluation).exists():
            SavedReply.objects.create(evaluation_id=self.evaluation, case=self.case, key=key, reply=reply)
