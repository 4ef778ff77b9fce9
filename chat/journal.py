"""Stores a run's events, and its outcome."""

from uuid import UUID

from django.db import transaction

from chat.models import JournalPage, MemoryRecord, Run
from chat.transcript import Transcript
from graphs.engine.events import Event
from graphs.engine.run import Outcome
from graphs.models.fields import storable

# Once a run has ended, its parts hold all that these said.
_PASSING = ("token", "part_reset", "waiting")


def read(run_id: UUID) -> list[Event]:
    return [event for page in JournalPage.objects.filter(run=run_id) for event in page.events]


def append(pages: list[tuple[UUID, int, list[Event]]]) -> None:
    """A page for each of several runs, in one transaction."""
    with transaction.atomic():
        alive = set(
            Run.objects.filter(pk__in=[run for run, *_ in pages], status=Run.RUNNING).values_list("pk", flat=True)
        )
        rows = [JournalPage(run_id=run, first=first, events=events) for run, first, events in pages if run in alive]
        JournalPage.objects.bulk_create(rows, ignore_conflicts=True)


def close(run_id: UUID, events: list[Event], outcome: Outcome) -> None:
    """Replaces the run's pages with one that is short of its tokens."""
    transcript = Transcript()
    for event in (events := [*events, outcome.finished]):
        transcript.apply(event)
    ending = {
        "status": transcript.status,
        "reply": transcript.dump(),
        "remembered_answer": storable(outcome.remembered_answer),
    }
    with transaction.atomic():
        if Run.objects.filter(pk=run_id, status=Run.RUNNING).update(**ending):
            JournalPage.objects.filter(run=run_id).delete()
            JournalPage.objects.create(
                run_id=run_id, first=0, events=[each for each in events if each["event"] not in _PASSING]
            )
            MemoryRecord.objects.bulk_create(
                MemoryRecord(run_id=run_id, key=key, record=record) for key, record in outcome.memory
            )
