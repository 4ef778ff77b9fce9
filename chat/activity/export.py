"""The list of runs as CSV."""

import csv
import io
from collections.abc import Iterable, Iterator

from chat.activity.listing import ListedRun
from graphs.providers.prices import DOLLAR
from graphs.tables.rows import inert

COLUMNS = (
    "id",
    "started_at",
    "origin",
    "version",
    "status",
    "failed_step",
    "person",
    "message",
    "answer",
    "error",
    "rating",
    "comment",
    "first_token_ms",
    "ms",
    "input_tokens",
    "cached_tokens",
    "output_tokens",
    "reasoning_tokens",
    "cost",
)
_RATINGS = {True: "up", False: "down", None: ""}


def as_csv(pages: Iterable[list[ListedRun]]) -> Iterator[bytes]:
    yield _lines([COLUMNS]).encode("utf-8-sig")  # without the mark, Excel misreads all but Latin letters
    for entries in pages:
        yield _lines(map(_row, entries)).encode(errors="replace")


def _lines(rows: Iterable[Iterable[object]]) -> str:
    # Quoted, so that a spreadsheet which parts cells at a semicolon cannot begin a formula within a text.
    csv.writer(text := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue()


def _row(entry: ListedRun) -> list[object]:
    run, total = entry.run, entry.total
    return [
        str(run.pk),
        run.started_at.isoformat(timespec="seconds"),
        entry.origin.key,
        run.version.revision,
        run.status,
        *map(inert, (entry.failed_step, entry.person, entry.question, entry.answer, entry.error)),
        _RATINGS[run.good],
        inert(entry.comment),
        "" if run.first_token_ms is None else round(run.first_token_ms),
        round(entry.ms),
        total.input_tokens,
        total.cached_tokens,
        total.output_tokens,
        total.reasoning_tokens,
        "unknown" if total.unpriced else f"{total.cost / DOLLAR:.9f}",
    ]
