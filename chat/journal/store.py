"""Stores a run's events and its outcome. Every write names its attempt, and only the run's latest attempt may write."""

from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from chat.journal import stored_state, stored_transcript
from chat.journal.transcript import Transcript
from chat.models import Day, Decision, JournalPage, MemoryRecord, Run
from graphs.engine.events import Event, failed_ending, in_top_graph
from graphs.engine.replay import Replay
from graphs.engine.run import Outcome
from graphs.engine.unfinished import unfinished_answer
from graphs.infra.sums import add_to
from graphs.models.fields import storable

# Needed only while a run is under way. Its parts and outputs then hold all that these said.
PASSING = ("token", "part_reset", "waiting", "kept", "run_waiting", "run_resumed")


class Page(NamedTuple):
    run: UUID
    attempt: int
    first: int
    events: list[Event]


class Reading(NamedTuple):
    attempt: int
    finished: bool  # its events are then numbered anew, so a reading holds them all
    events: list[Event]


def read(run_id: UUID) -> list[Event]:
    return [event for page in JournalPage.objects.filter(run=run_id) for event in page.events]


def read_from(run_id: UUID, position: int) -> Reading | None:
    row = Run.objects.filter(pk=run_id).values_list("attempt", "status")
    while before := row.first():
        finished = before[1] not in Run.UNFINISHED
        start, pages = 0 if finished else position, JournalPage.objects.filter(run=run_id)
        first = pages.filter(first__lte=start).values_list("first", flat=True).last() or 0
        events = [event for page in pages.filter(first__gte=first) for event in page.events][start - first :]
        if row.first() == before:
            return Reading(before[0], finished, events)
    return None


@transaction.atomic
def append(pages: list[Page]) -> dict[UUID, bool]:
    """For several runs at once. Returns those that are still the writer's, each with whether it is to stop."""
    attempts = {page.run: page.attempt for page in pages}
    rows = Run.objects.select_for_update().filter(pk__in=attempts, status=Run.RUNNING).order_by("pk")
    held = {
        key: stop
        for key, attempt, stop in rows.values_list("pk", "attempt", "stop_requested")
        if attempt == attempts[key]
    }
    _write([page for page in pages if page.run in held and page.events])
    return held


@transaction.atomic
def suspend(page: Page, asks: list[str]) -> bool:
    """Leaves the run to wait, unless what it waits for has come meanwhile."""
    if not _own(page).filter(stop_requested=False).update(status=Run.WAITING):
        return False
    if Decision.objects.filter(run=page.run, ask__in=asks).exists():
        transaction.set_rollback(True)
        return False
    _write([page])
    return True


def save_answer(page: Page, outcome: Outcome, first_token_ms: float | None = None) -> bool:
    """Ends the run, with its answer and its memory. This page, less its passing events, replaces all the others."""
    transcript = Transcript()
    for event in (events := [*page.events, outcome.finished]):
        transcript.apply(event)
    ending = {
        "status": transcript.status,
        "reply": stored_transcript.write(transcript),
        "remembered_answer": storable(outcome.remembered_answer),
        "failed_after_effect": transcript.status != "ok" and any(each["event"] == "effect_begun" for each in events),
        "failed_step": _step_that_failed(events) if transcript.status == "failed" else "",
        "first_token_ms": first_token_ms,
    }
    with transaction.atomic():
        if not _own(page).update(**ending):
            return False
        _count_in_its_day(page.run, transcript.status == "failed", first_token_ms)
        JournalPage.objects.filter(run=page.run).delete()
        JournalPage.objects.create(
            run_id=page.run, first=0, events=[each for each in events if each["event"] not in PASSING]
        )
        records = stored_state.keep_those_of_users(page.run, outcome.memory)
        MemoryRecord.objects.bulk_create(
            MemoryRecord(run_id=page.run, key=key, record=record) for key, record in records
        )
    return True


def _step_that_failed(events: list[Event]) -> str:
    """The last one of the graph itself. Earlier failures were caught."""
    failed = [event["node"] for event in events if event["event"] == "node_failed" and in_top_graph(event["at"])]
    return failed[-1] if failed else ""


def _count_in_its_day(run_id: UUID, has_failed: bool, first_token_ms: float | None) -> None:
    graph_id, started_at = Run.objects.filter(pk=run_id).values_list("published", "started_at").get()
    if graph_id is None:
        return
    key = {"graph_id": graph_id, "day": started_at.date()}
    amounts = {"runs": 1, "failures": int(has_failed)}
    add_to(
        Day, key, amounts | ({} if first_token_ms is None else {"first_tokens": 1, "first_token_ms": first_token_ms})
    )


def give_up(run: Run, error: str) -> None:
    events = read(run.pk)
    told = unfinished_answer([], Replay(events).calls.lines())
    save_answer(Page(run.pk, run.attempt, 0, events), Outcome(failed_ending(error), told, []))


def _own(page: Page) -> QuerySet[Run]:
    return Run.objects.filter(pk=page.run, attempt=page.attempt, status=Run.RUNNING)


def _write(pages: list[Page]) -> None:
    # A page is sent again, perhaps longer, if its commit was not confirmed.
    rows = [JournalPage(run_id=page.run, first=page.first, events=page.events) for page in pages]
    JournalPage.objects.bulk_create(
        rows, update_conflicts=True, update_fields=["events"], unique_fields=["run", "first"]
    )
