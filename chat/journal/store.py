"""Stores a run's events and its outcome. Every write names its attempt, and only the run's latest attempt may write."""

from typing import Any, NamedTuple, cast
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet, UUIDField

from chat.journal import pages, stored_state, stored_transcript
from chat.journal.pages import Page
from chat.journal.transcript import Transcript
from chat.models import Day, Decision, JournalPage, Run
from graphs.engine.events import Event, Status, failed_ending, in_top_graph
from graphs.engine.replay import Replay
from graphs.engine.run import Outcome
from graphs.engine.unfinished import unfinished_answer
from graphs.infra import direct
from graphs.infra.prepared import Prepared
from graphs.models.fields import storable

# Needed only while a run is under way. Its parts and outputs then hold all that these said.
PASSING = ("token", "part_reset", "waiting", "kept", "run_waiting", "run_resumed")


REWRITTEN_EVENTS = 2_000  # a longer journal keeps its pages as the run ends, with their passing events


class Ending(NamedTuple):
    """What is stored as a run ends."""

    page: Page  # as the first, it replaces all the others
    fields: dict[str, Any]
    memory: stored_state.Records


class Reading(NamedTuple):
    attempt: int
    finished: bool  # its events are then numbered anew, so a reading holds them all
    events: list[Event]


def _holders(**which: object) -> QuerySet[Run, Any]:
    rows = Run.objects.select_for_update().filter(status=Run.RUNNING, **which).order_by("pk")
    return rows.values_list("pk", "attempt", "conversation", "stop_requested")


_HOLDER = Prepared(lambda key: _holders(pk=key), UUIDField)
_STANDING = Prepared(lambda key: Run.objects.filter(pk=key).values_list("attempt", "status"), UUIDField)


def read(run_id: UUID) -> list[Event]:
    return pages.events_in(JournalPage.objects.filter(run=run_id))


def read_from(run_id: UUID, position: int) -> Reading | None:
    while before := _STANDING.tuples(run_id):
        [(attempt, status)] = before
        if (attempt, status) == (0, Run.RUNNING):  # no worker has taken it up yet
            return Reading(0, False, [])
        if status not in Run.UNFINISHED:
            return Reading(attempt, True, _with_an_ending(run_id, _lasting(read(run_id))))
        stored = JournalPage.objects.filter(run=run_id)
        first = position and (stored.filter(first__lte=position).values_list("first", flat=True).last() or 0)
        events = pages.events_in(stored.filter(first__gte=first))[position - first :]
        if _STANDING.tuples(run_id) == before:
            return Reading(attempt, False, events)
    return None


@transaction.atomic
def append(new: list[Page]) -> dict[UUID, bool]:
    """For several runs at once. Returns those that are still the writer's, each with whether it is to stop."""
    by_run = {page.run: page for page in new}
    rows = _HOLDER.tuples(*by_run) if len(by_run) == 1 else _holders(pk__in=by_run)
    held = [
        (by_run[key], conversation, stop) for key, attempt, conversation, stop in rows if attempt == by_run[key].attempt
    ]
    pages.write((conversation, page) for page, conversation, _stop in held if page.events)
    return {page.run: stop for page, _conversation, stop in held}


@transaction.atomic
def suspend(page: Page, asks: list[str]) -> bool:
    """Leaves the run to wait, unless what it waits for has come meanwhile."""
    if not direct.update(Run, _own(page) | {"stop_requested": False}, {"status": Run.WAITING}):
        return False
    if Decision.objects.filter(run=page.run, ask__in=asks).exists():
        transaction.set_rollback(True)
        return False
    pages.write([(Run.objects.values_list("conversation", flat=True).get(pk=page.run), page)])
    return True


def ending_of(run: Run, events: list[Event], stored: int, outcome: Outcome, first_token_ms: float | None) -> Ending:
    """The first `stored` of the events are in the journal already."""
    transcript = Transcript()
    for event in (events := [*events, outcome.finished]):
        transcript.apply(event)
    fields = {
        "status": transcript.status,
        "reply": stored_transcript.write(transcript),
        "remembered_answer": storable(outcome.remembered_answer),
        "failed_after_effect": transcript.status != "ok" and any(each["event"] == "effect_begun" for each in events),
        "failed_step": _step_that_failed(events) if transcript.status == "failed" else "",
        "error": storable(transcript.error),
        "first_token_ms": first_token_ms,
    }
    first = stored if len(_lasting(events)) > REWRITTEN_EVENTS else 0
    return Ending(Page(run.pk, run.attempt, first, _lasting(events[first:])), fields, outcome.memory)


@transaction.atomic
def save_answer(run: Run, ending: Ending, state: stored_state.Snapshot | None = None) -> bool:
    """Ends the run, with its answer and its memory. Raises StateChanged if `state` is no longer what is stored."""
    if state:
        stored_state.lock_unchanged(run, state)
    if not direct.update(Run, _own(ending.page), ending.fields):
        return False
    _count_in_its_day(run, ending.fields["status"] == "failed", ending.fields["first_token_ms"])
    if not ending.page.first:
        direct.delete(JournalPage, {"run_id": run.pk})
    if ending.page.events:
        pages.write([(run.conversation_id, ending.page)])
    stored_state.remember(run, ending.memory)
    return True


def _lasting(events: list[Event]) -> list[Event]:
    return [event for event in events if event["event"] not in PASSING]


def _with_an_ending(run_id: UUID, events: list[Event]) -> list[Event]:
    """A journal may have been cleared out, or have been rejected by the database. Followers wait for its last event."""
    if events and events[-1]["event"] == "run_finished":
        return events
    ending = failed_ending("")
    for status, error in Run.objects.filter(pk=run_id).values_list("status", "error"):
        ending["status"], ending["error"] = cast(Status, status), error or None
    return [*events, ending]


def _step_that_failed(events: list[Event]) -> str:
    """The last one of the graph itself. Earlier failures were caught."""
    failed = [event["node"] for event in events if event["event"] == "node_failed" and in_top_graph(event["at"])]
    return failed[-1] if failed else ""


def _count_in_its_day(run: Run, has_failed: bool, first_token_ms: float | None) -> None:
    if run.published_id is None:
        return
    key = {"graph_id": run.published_id, "day": run.started_at.date()}
    amounts = {"runs": 1, "failures": int(has_failed)}
    direct.add_to(
        Day, key, amounts | ({} if first_token_ms is None else {"first_tokens": 1, "first_token_ms": first_token_ms})
    )


def give_up(run: Run, error: str, journals_it: bool = True) -> None:
    events = read(run.pk)
    told = unfinished_answer([], Replay(events).calls.lines())
    ending = ending_of(run, events, len(events), Outcome(failed_ending(error), told, []), None)
    save_answer(run, ending if journals_it else ending._replace(page=Page(run.pk, run.attempt, len(events), [])))


def _own(page: Page) -> dict[str, object]:
    return {"id": page.run, "attempt": page.attempt, "status": Run.RUNNING}
