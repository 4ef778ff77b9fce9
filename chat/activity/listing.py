"""Finds a published graph's runs, and shows of each what its editors may see."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple
from uuid import UUID

from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet

from chat import people
from chat.access import open_to_editors
from chat.journal import stored_transcript
from chat.models import Run
from chat.origins import Origin, origin_of
from chat.runs.result import result_of
from graphs.costs.totals import Total, totals_by
from graphs.editing.drafts import draft_at
from graphs.models import Call, Graph
from graphs.models.fields import storable

PAGE = 50
WORDS_SOUGHT = 10

_OUTCOMES = {"failed": Q(status="failed"), "down": Q(good=False), "up": Q(good=True)}
_REFERENCE = re.compile(r"(?:.*:\s*|chatcmpl|resp_)?([0-9a-f]{8,32})\.?")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class RunFilter:
    search: str = ""
    outcome: str = ""
    origin_keys: Sequence[str] = ()
    version: int | None = None  # its revision
    since: date | None = None
    until: date | None = None


class Place(NamedTuple):
    """Of a run in the list. Unlike a page's number, it stays right while new runs come in."""

    started_at: datetime
    run: UUID

    def __str__(self) -> str:
        return f"{(self.started_at - _EPOCH) // timedelta(microseconds=1)}-{self.run.hex}"

    @classmethod
    def read(cls, text: str) -> "Place | None":
        found = re.fullmatch(r"([0-9]{1,17})-([0-9a-f]{32})", text)
        return cls(_EPOCH + timedelta(microseconds=int(found[1])), UUID(found[2])) if found else None


@dataclass(frozen=True)
class ListedRun:
    """Its texts are empty unless it is open to the editors."""

    run: Run
    is_open: bool
    total: Total
    origin: Origin
    failed_step: str
    ms: float
    person: str = ""
    question: str = ""
    answer: str = ""
    error: str = ""
    comment: str = ""
    remarks: Sequence[str] = ()


def page_of(graph: Graph, wanted: RunFilter, after: Place | None = None) -> tuple[list[ListedRun], Place | None]:
    """Newest first, with the place after which the next page begins."""
    rows = _matching(graph, wanted)
    if after:
        rows = rows.filter(Q(started_at__lt=after.started_at) | Q(pk__lt=after.run), started_at__lte=after.started_at)
    keys = list(rows.order_by("-started_at", "-pk").values_list("pk", flat=True)[: PAGE + 1])
    entries = entries_of(Run.objects.filter(pk__in=keys[:PAGE]).order_by("-started_at", "-pk"))
    return entries, Place(entries[-1].run.started_at, entries[-1].run.pk) if keys[PAGE:] and entries else None


def pages_of(graph: Graph, wanted: RunFilter) -> Iterator[list[ListedRun]]:
    entries, after = page_of(graph, wanted)
    yield entries
    while after:
        entries, after = page_of(graph, wanted, after)
        yield entries


def entries_of(rows: QuerySet[Run]) -> list[ListedRun]:
    rows = rows.select_related("conversation__user", "version").defer("version__document", "earlier")
    runs = list(rows.annotate(is_open=ExpressionWrapper(open_to_editors(), BooleanField())))
    totals = costs_of(runs)
    return [_entry(run, run.is_open, totals[run.pk]) for run in runs]


def costs_of(runs: Sequence[Run]) -> dict[UUID, Total]:
    totals = totals_by(Call.objects.filter(run__in=[run.pk for run in runs]), "run")
    return {run.pk: totals.get(run.pk, Total()) for run in runs}


def _entry(run: Run, is_open: bool, total: Total) -> ListedRun:
    transcript = stored_transcript.read(run.reply)
    node = draft_at(run.version).plan.nodes.get(run.failed_step) if run.failed_step else None
    facts = (run, is_open, total, origin_of(run.conversation), str(node.name) if node else "", transcript.ms)
    if not is_open:
        return ListedRun(*facts)
    texts = (person_of(run), run.asked, transcript.whole_answer, transcript.error, run.comment)
    remarks = list(map(storable, result_of(transcript, shows_errors=True).remarks))
    return replace(ListedRun(*facts, *map(storable, texts)), remarks=remarks)


def person_of(run: Run) -> str:
    """Who wrote in a messenger. Or else the account, and then whoever its program said that the run is for."""
    conversation = run.conversation
    if "id" in run.writer:
        return " · ".join(filter(None, (run.writer["name"], run.writer["id"])))
    names = [conversation.user.username] if conversation.user else []
    if origin_of(conversation).names_its_person and conversation.person not in (people.NOBODY, people.ACCOUNT):
        names.append(conversation.person)
    return " · ".join(names)


def _matching(graph: Graph, wanted: RunFilter) -> QuerySet[Run]:
    rows = Run.objects.filter(_OUTCOMES.get(wanted.outcome, Q()), published=graph)
    if wanted.origin_keys:
        rows = rows.filter(conversation__origin__in=wanted.origin_keys)
    if wanted.version:
        rows = rows.filter(version__revision=wanted.version)
    if wanted.since:
        rows = rows.filter(started_at__gte=datetime.combine(wanted.since, time.min, UTC))
    if wanted.until:
        rows = rows.filter(started_at__lte=datetime.combine(wanted.until, time.max, UTC))
    return _searched(rows, wanted.search.strip())


def _searched(rows: QuerySet[Run], words: str) -> QuerySet[Run]:
    """A private run is found by its reference alone, or a search would tell what it holds."""
    if not words:
        return rows
    if found := _REFERENCE.fullmatch(words.lower().replace("-", "")):
        ids = (UUID(found[1].ljust(32, "0")), UUID(found[1].ljust(32, "f")))
        if keys := list(Run.objects.filter(pk__range=ids).values_list("pk", flat=True)[:PAGE]):
            return rows.filter(pk__in=keys)
    return rows.filter(open_to_editors(), *map(_holds, words.split()[:WORDS_SOUGHT]))


def _holds(word: str) -> Q:
    pattern = re.escape(word)  # SQLite's LIKE knows the case of Latin letters only
    in_a_form = Q(conversation__title__iregex=pattern, question="")
    texts = ("question", "remembered_answer", "error", "comment")
    return Q(*((f"{text}__iregex", pattern) for text in texts), in_a_form, _connector=Q.OR)
