"""Reads a spreadsheet once, into Parquet files that each later query loads at once."""

import base64
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from graphs.documents.contents import CAUSES, Unreadable
from graphs.documents.prepared import CHARTS_UNREAD, OBJECTS_UNREAD
from graphs.documents.sheets.cells import PICTURES_UNREAD
from graphs.engine.phrases import Failure, Phrase, _
from graphs.tables import columns, loading
from graphs.tables.finding import FoundTable, tables_in
from graphs.tables.header_rows import header_rows
from graphs.tables.parameters import quoted
from graphs.tables.rereading import with_counts, with_full_years
from graphs.tables.rows import clipped, distinct_names, result_of
from graphs.tables.tasks import MOST_ROWS, MOST_TABLES, SAMPLE_ROWS
from graphs.tables.totals import totals_among

NOTE_LINES = 5
NOTE_CHARS = 200

_NOT_ABOUT_CELLS = (CHARTS_UNREAD, OBJECTS_UNREAD, PICTURES_UNREAD)


def convert(content: bytes) -> dict[str, Any]:
    """The fields of `tasks.Converted`."""
    remarks: list[Phrase] = []
    try:
        found = _within_limits(tables_in(content, remarks))
    except Unreadable as error:
        raise Failure(CAUSES.get(error.args[0], error.args[0])) from None
    except (Failure, MemoryError):
        raise
    except Exception:
        raise Failure(CAUSES["damaged"]) from None
    has_several_sheets = len({table.sheet for table in found}) > 1
    tables, numbers = [], Counter[str]()
    for table in found:
        numbers[table.sheet] += 1
        label = [table.sheet] * has_several_sheets + [str(numbers[table.sheet])] * (numbers[table.sheet] > 1)
        doubts: list[Phrase] = []
        data, its_totals = _without_totals(table, doubts)
        remarks += doubts
        notes = [f"On the sheet: {line[:NOTE_CHARS]}" for line in table.lines[:NOTE_LINES]]
        notes += ["Its rows of totals are left out of it."] * bool(its_totals)
        notes += ["Some of its rows may be totals too, or be missing. Say so with any sum."] * bool(doubts)
        tables.append(_stored(data, label, notes, remarks))
        if its_totals:
            tables.append(_stored(its_totals, [*label, "totals"], ["The sheet's own rows of totals."], []))
    return {"tables": tables, "remarks": [each for each in dict.fromkeys(remarks) if each not in _NOT_ABOUT_CELLS]}


def convert_many(contents: list[bytes]) -> list[dict[str, Any] | None]:
    converted: list[dict[str, Any] | None] = []
    for content in contents:
        try:
            converted.append(convert(content))
        except Failure:
            converted.append(None)
    return converted


def _within_limits(tables: Iterator[FoundTable]) -> list[FoundTable]:
    found: list[FoundTable] = []
    for table in tables:
        if len(table.columns[0]) > MOST_ROWS:
            raise Failure(_("A table in it has more than %(limit)s rows. Split it.", limit=MOST_ROWS))
        if len(found) == MOST_TABLES:
            raise Failure(_("It has more than %(limit)s tables. Split it.", limit=MOST_TABLES))
        found.append(table)
    return found


def _without_totals(table: FoundTable, remarks: list[Phrase]) -> tuple[FoundTable, FoundTable | None]:
    if of_the_header := set(header_rows(table.names, table.columns)):
        table = table.without_rows(of_the_header)
    found = totals_among(table.columns)
    if found.doubtful:
        remarks.append(
            _("The row “%(label)s” is no sum of the others, so SQL counts it as data.", label=found.doubtful)
        )
    if found.are_guessed:
        remarks.append(
            _("Rows that hold the sums of others, and that SQL leaves out as totals: %(count)s.", count=len(found.rows))
        )
    if found.may_end_with_one:
        remarks.append(_("Its last row equals the sum of the others, but is not named a total, so SQL counts it."))
    if found.unmatched:
        sentence = _(
            "Its rows do not add up to its row “%(label)s”. Some may be subtotals, or hidden, so check any sum.",
            label=found.unmatched,
        )
        remarks.append(sentence)
    return (table.without_rows(set(found.rows)), table.with_rows(found.rows)) if found.rows else (table, None)


def _stored(table: FoundTable, label: list[str], notes: list[str], remarks: list[Phrase]) -> dict[str, Any]:
    names = distinct_names(table.names)
    reread = map(with_counts, names, map(with_full_years, names, table.columns))
    typed = [columns.of_cells(values, table.texts[at] if table.texts else None) for at, values in enumerate(reread)]
    for name, column in zip(names, typed, strict=True):
        if column.errors:
            words = {"name": name, "count": column.errors}
            remarks.append(_("Cells with an error, which SQL reads as empty, in “%(name)s”: %(count)s.", **words))
        if column.doubt:
            words = {"name": name, "value": column.doubt}
            remarks.append(_("“%(value)s” can be read in two ways, so SQL has the column “%(name)s” as text.", **words))
        if column.stray_text:
            notes.append(f'The column "{name}" is text, because it holds "{clipped(column.stray_text)}".')
    with loading.connect() as database, tempfile.TemporaryDirectory() as folder:
        loading.load(database, "sheet", names, typed)
        database.table("sheet").to_parquet(str(path := Path(folder, "table")), compression="zstd")
        first = database.execute(f"FROM sheet LIMIT {SAMPLE_ROWS}")
        types = [str(column[1]) for column in first.description]
        sample = result_of(names, first.fetchall(), SAMPLE_ROWS)["rows"]
        return {
            "label": " ".join(label),
            "columns": dict(zip(names, types, strict=True)),
            "row_count": len(table.columns[0]),
            "sample": [list(map(clipped, row.values())) for row in sample],
            "notes": notes,
            "least_chars": _least_chars(database, dict(zip(names, types, strict=True))),
            "parquet": base64.b64encode(path.read_bytes()).decode(),
        }


def _least_chars(database: Any, types: dict[str, str]) -> int:
    """Of the table's cells as text, with one character after each."""
    lengths = {"VARCHAR": "length({}) + 1", "DATE": "9", "TIMESTAMP": "9"}
    each = (
        f"sum({lengths.get(kind, '2').format(quoted(name))}) FILTER ({quoted(name)} IS NOT NULL)"
        for name, kind in types.items()
    )
    return sum(filter(None, database.execute(f"SELECT {', '.join(each)} FROM sheet").fetchone()))
