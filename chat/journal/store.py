"""Stores a run's events and its outcome. A journal only grows, so an event keeps its number.

Every write names its attempt, and only the run's latest attempt may write. Call each in a transaction.
"""

from typing import Any, NamedTuple, cast
from uuid import UUID

from django.db.models import UUIDField
from django.dispatch import Signal

from chat.journal import pages, stored_facts, stored_state, stored_transcript
from chat.journal.pages import Page
from chat.journal.transcript import Transcript
from chat.models import Day, Decision, JournalPage, Run
from graphs.engine.events import Event, Status, failed_ending, in_top_graph
from graphs.engine.memory import FACTS
from graphs.engine.replay import Replay
from graphs.engine.run import Outcome
from graphs.engine.unfinished import unfinished_answer
from graphs.infra import direct
from graphs.infra.prepared import Prepared

# Of use only while a run is under way. Its parts and outputs then hold all that these said.
TRANSIENT = ("token", "part_reset", "waiting", "kept", "run_waiting", "run_resumed")

run_ended = Signal()  # with `run` and `status`, in the transaction that stores its answer

_LOCKED = Prepared(
    lambda key: Run.objects.select_for_update().filter(pk=key).values_list("attempt", "status", "stop_requested"),
    UUIDField,
)
_STANDING = Prepared(lambda key: Run.objects.filter(pk=key).values_list("attempt", "status"), UUIDField)


class Ending(NamedTuple):
    """What is stored as a run ends, beside its last events."""

    fields: dict[str, Any]  # of the run's row
    memory: stored_state.Records


class JournalSlice(NamedTuple):
    attempt: int
    finished: bool  # it then holds all the events, from whatever position it was asked for
    events: list[Event]


UNCLAIMED = JournalSlice(0, False, [])  # of a run that no worker has claimed yet


def read(run_id: UUID) -> list[Event]:
    """Of a run that has ended, without the transient events."""
    events = pages.events_in(JournalPage.objects.filter(run=run_id))
    has_ended = bool(events) and events[-1]["event"] == "run_finished"
    return [event for event in events if event["event"] not in TRANSIENT] if has_ended else events


def read_from(run_id: UUID, position: int) -> JournalSlice | None:
    """None if the run has been deleted."""
    stored = JournalPage.objects.filter(run=run_id)
    while before := _STANDING.tuples(run_id):
        [(attempt, status)] = before
        if (attempt, status) == (0, Run.RUNNING):
            return UNCLAIMED
        if status not in Run.UNFINISHED:
            return JournalSlice(attempt, True, _with_an_ending(run_id, pages.events_in(stored)))
        first = position and (stored.filter(first__lte=position).values_list("first", flat=True).last() or 0)
        events = pages.events_in(stored.filter(first__gte=first))[position - first :]
        if _STANDING.tuples(run_id) == before:
            return JournalSlice(attempt, False, events)
    return None


def append(run: Run, page: Page) -> bool:
    """Returns False, and stores nothing, if the run is no longer this attempt's."""
    if (run.attempt, Run.RUNNING) not in (row[:2] for row in _LOCKED.tuples(run.pk)):
        return False
    pages.write(run, page)
    return True


def suspend(run: Run, page: Page, asks: list[str]) -> bool:
    """Leaves the run to wait for answers to `asks`. Returns False if one of them, or a stop, has come meanwhile."""
    is_undisturbed = (run.attempt, Run.RUNNING, False) in _LOCKED.tuples(run.pk)
    if not is_undisturbed or Decision.objects.filter(run=run.pk, ask__in=asks).exists():
        return False
    Run.objects.filter(pk=run.pk).update(status=Run.WAITING)
    pages.write(run, page)
    return True


def ending_of(events: list[Event], outcome: Outcome, first_token_ms: float | None) -> Ending:
    transcript = Transcript.of((*events, outcome.finished))
    fields = {
        "status": transcript.status,
        "reply": stored_transcript.write(transcript),
        "remembered_answer": outcome.remembered_answer,
        "failed_after_effect": transcript.status != "ok" and any(each["event"] == "effect_begun" for each in events),
        "failed_step": _step_that_failed(events) if transcript.status == "failed" else "",
        "error": transcript.error,
        "first_token_ms": first_token_ms,
    }
    return Ending(fields, outcome.memory)


def save_answer(run: Run, page: Page, ending: Ending, state: stored_state.Snapshot | None = None) -> bool:
    """Ends the run, with its answer and its memory. Raises StateChanged if `state` is no longer what is stored."""
    if state:
        stored_state.lock_unchanged(run, state)
    if not direct.update(Run, {"id": run.pk, "attempt": run.attempt, "status": Run.RUNNING}, ending.fields):
        return False
    _count_in_its_day(run, ending.fields["status"] == "failed", ending.fields["first_token_ms"])
    if page.events:
        pages.write(run, page)
    if run.conversation.trigger_id and ending.memory:
        run.conversation.refresh_from_db(fields=["trigger"])  # it may have been deleted meanwhile
    stored_state.remember(run, [(key, record) for key, record in ending.memory if key != FACTS])
    stored_facts.store(run, [record for key, record in ending.memory if key == FACTS])
    run_ended.send(Run, run=run, status=ending.fields["status"])
    return True


def notes_of_effects(run: Run, replay: Replay) -> stored_state.Records:
    """For a run that is ended without its engine. Only that could merge a note with what others have stored since."""
    states = replay.states.values() if replay.acted.keys else ()
    unchanged = [each for each in states if each.began_with(stored_state.snapshot(run, each.shared_keys.values()))]
    return [record for each in unchanged for record in each.to_store(has_succeeded=False, has_acted=True).items()]


def give_up(run: Run, error: str, journals_it: bool = True, status: Status = "failed") -> None:
    """Ends a run that no engine is executing."""
    replay = Replay(events := read(run.pk))
    finished = failed_ending(error)
    finished["status"] = status
    outcome = Outcome(finished, unfinished_answer([], replay.calls.lines()), notes_of_effects(run, replay))
    save_answer(run, Page(len(events), [outcome.finished] if journals_it else []), ending_of(events, outcome, None))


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
