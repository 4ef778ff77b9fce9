"""The spreadsheets among a conversation's files, as the tables that SQL sees."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from graphs.documents.reading import Whole
from graphs.engine.phrases import Failure, PassingFailure, _
from graphs.engine.progress import Progress
from graphs.engine.step import Step
from graphs.engine.values import Value
from graphs.inputs.deriving import derived_once, lock_for
from graphs.inputs.files import File, FileStore
from graphs.tables.describing import describe_all
from graphs.tables.rows import distinct_names
from graphs.tables.tasks import SAMPLE_ROWS, Converted, TableOutline, convert, convert_many

NOT_ALL = (
    "This is not all of the file, which is too long to be given whole. Work out no total or count from these rows."
)
READ_TOGETHER = 50
SMALL_BYTES = 200_000


class StoredTable(NamedTuple):
    outline: TableOutline
    parquet: File
    sheet: File
    remarks: list[str]  # on the file that it is from


def table_name(file_name: str, label: str = "") -> str:
    """`Sales 2026.xlsx` is `sales_2026`, and its sheet March is `sales_2026_march`."""
    stem = file_name.removesuffix(PurePosixPath(file_name).suffix)
    return "_".join(re.findall(r"[^\W_]+", f"{stem} {label}".lower())) or "sheet"


def outline_of(name: str, converted: Converted) -> str:
    """What stands for the text of a sheet that is too long."""
    tables = {table_name(name, outline["label"]): outline for outline, _parquet in converted.tables}
    return f"{describe_all(tables, SAMPLE_ROWS)}\n\n({NOT_ALL})"


async def keep_tables(store: FileStore, sheet: File, converted: Converted) -> dict[str, Value]:
    derived = {
        "outlines": [outline for outline, _parquet in converted.tables],
        "files": [await store.keep("table.parquet", parquet, Whole(), sheet) for _outline, parquet in converted.tables],
        "remarks": list(map(str, converted.remarks)),
    }
    await store.keep_derived(sheet, derived)
    return derived


async def tables_of(step: Step, sheets: list[File], reserved: Iterable[str] = ()) -> dict[str, StoredTable]:
    """By their names. Of two files with one name, the later has it, and the earlier gets a number."""
    tables: list[StoredTable] = []
    with Progress(step, _("Reading spreadsheets"), len(sheets)) as progress:
        for end in range(len(sheets), 0, -READ_TOGETHER):
            some = sheets[max(0, end - READ_TOGETHER) : end]
            await _convert_the_small(step.run.services.files, some)
            for sheet in reversed(some):
                tables += await _tables_in(step, sheet)
                progress.advance()
    wanted = [table_name(table.sheet["name"], table.outline["label"]) for table in tables]
    names = distinct_names([*reserved, *wanted])
    return dict(zip(names[len(names) - len(wanted) :], tables, strict=True))


async def _convert_the_small(store: FileStore, sheets: list[File]) -> None:
    if len(small := [sheet for sheet in sheets if sheet["size"] < SMALL_BYTES]) < 2:
        return
    async with lock_for(small[0]):
        contents = [(sheet, await store.content(sheet)) for sheet in small if not await store.derived(sheet)]
        if unread := [(sheet, content) for sheet, content in contents if content]:
            for (sheet, _content), converted in zip(
                unread, await convert_many([each[1] for each in unread]), strict=True
            ):
                if converted:
                    await keep_tables(store, sheet, converted)


async def _tables_in(step: Step, sheet: File) -> list[StoredTable]:
    store: FileStore = step.run.services.files

    async def derive(content: bytes) -> dict[str, Value]:
        try:
            converted = await convert(content)
        except PassingFailure:
            raise
        except Failure as failure:
            converted = Converted([], [_("It was not read. %(cause)s", cause=failure.sentence)], 0)
        return await keep_tables(store, sheet, converted)

    if not (derived := await derived_once(store, sheet, derive)):
        step.note(_("“%(name)s” has been deleted, so the run went on without it.", name=sheet["name"]), in_chat=True)
        return []
    if not derived["files"]:
        remark_on_sheet(step, sheet, derived["remarks"] or [str(_("It holds no table."))])
    pairs = zip(derived["outlines"], derived["files"], strict=True)
    return [StoredTable(outline, parquet, sheet, derived["remarks"]) for outline, parquet in pairs]


def remark_on_sheet(step: Step, sheet: File, remarks: list[str]) -> None:
    """Leaves out what the reader has been told as the file's text was read."""
    told = [text for text in step.run.replay.remarks.causes if sheet["name"] in text]
    for remark in (remark for remark in remarks if not any(remark in text for text in told)):
        step.note(_("“%(node)s”: %(cause)s", node=sheet["name"], cause=remark), in_chat=True)


def remark_on_length(step: Step, sheet: File) -> None:
    """For a sheet of which steps get only the first rows. Where the graph has SQL for it, that is no loss."""
    nodes = (node for scheduler in step.run.schedulers for node in scheduler.plan.nodes.values() if node.used)
    if any(node.stored.type in ("sql", "tool_sql") and not node.settings["connection"] for node in nodes):
        step.run.shortened_sheets.add(sheet["id"])
    else:
        _remark_on_first_rows(step, sheet)


def remark_on_unqueried_sheets(step: Step) -> None:
    """For an agent that has answered with no query, about the sheets that came with this message."""
    for sheet in (file for file in step.run.files if file["id"] in step.run.shortened_sheets):
        _remark_on_first_rows(step, sheet)


def _remark_on_first_rows(step: Step, sheet: File) -> None:
    sentence = _(
        "“%(name)s” is too long to be given whole, so the answer may rest on its first rows alone. "
        "A SQL step or tool reads them all.",
        name=sheet["name"],
    )
    step.note(sentence, in_chat=True)
