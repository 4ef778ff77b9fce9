"""What only the pages show of a run: the questions that it waits for, and a way to see what has changed since."""

from collections.abc import Sequence
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import F

from chat.access import runs_open_to
from chat.activity.listing import ListedRun
from chat.journal.transcript import Item
from chat.models import Run
from chat.runs import questions
from graphs.models import Graph, Version


class RunRow(NamedTuple):
    entry: ListedRun
    questions: list[Item]  # that it waits for, if its text is open to the editors
    may_answer: bool
    compare_from: str  # the version that ran, as Compare names it; empty if that is still the draft


def rows_of(entries: Sequence[ListedRun], graph: Graph, reader: User) -> list[RunRow]:
    runs = [entry.run for entry in entries]
    waiting = [run.pk for run in runs if run.status == Run.WAITING]
    answerable = set(runs_open_to(reader).filter(pk__in=waiting).values_list("pk", flat=True))
    sides = _compare_sides(runs, graph)
    return [
        RunRow(entry, _open_questions(entry), entry.run.pk in answerable, side)
        for entry, side in zip(entries, sides, strict=True)
    ]


def _open_questions(entry: ListedRun) -> list[Item]:
    if not (entry.is_open and entry.run.status == Run.WAITING):
        return []
    return questions.open_questions(entry.run, questions.transcript_so_far(entry.run))


def _compare_sides(runs: list[Run], graph: Graph) -> list[str]:
    called = Version.objects.filter(pk__in={key for run in runs for key in run.called.values()})
    outdated = set(called.exclude(revision=F("graph__revision")).values_list("pk", flat=True))
    releases = list(graph.releases.filter(version__in={run.version_id for run in runs}))

    def side_of(run: Run) -> str:
        has_changed = run.version.revision != graph.revision
        for release in releases:
            if (release.version_id, release.called) == (run.version_id, run.called):
                return f"release-{release.pk}" if has_changed or outdated & set(run.called.values()) else ""
        return str(run.version.revision) if has_changed else ""

    return list(map(side_of, runs))
