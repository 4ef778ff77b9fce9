"""Runs a query for the SQL step and the SQL tool: on the conversation's spreadsheets, or on a connection."""

import re
from collections.abc import Awaitable, Callable
from functools import partial

from graphs.engine.file_values import files_in, is_stored_file
from graphs.engine.phrases import Failure, _, listed
from graphs.engine.settings import Number, Reference
from graphs.engine.step import Step
from graphs.inputs.files import File, content_of, is_sheet
from graphs.inputs.opening import listed_names, references_of_the_conversation
from graphs.inputs.sheets import StoredTable, remark_on_sheet, table_name, tables_of
from graphs.nodes.support.services import services_of
from graphs.tables import tasks
from graphs.tables.parameters import INPUT, Query
from graphs.tables.rows import QueryResult, Row

MOST_ROWS = 100_000

_NO_TABLES = _("There are no tables. Attach a spreadsheet, or give the step a list of objects.")

CONNECTION = Reference(
    "connection", _("Database"), to="database", help=_("With none, it reads the conversation's spreadsheets.")
)
LIMITS = (
    Number("max_rows", _("Max rows"), MOST_ROWS, minimum=1, maximum=MOST_ROWS, whole=True),
    Number("timeout", _("Timeout, seconds"), 30, minimum=0.1, maximum=300),
)


async def run_query(
    step: Step, query: Query, approve: Callable[[], Awaitable[None]] | None = None
) -> QueryResult | None:
    """None for a write that a test has not made. `approve` is awaited before a write."""
    if not step.settings["connection"]:
        return await _on_sheets(step, query)
    database = await services_of(step).database(step.settings["connection"])
    arguments = database, query, step.settings["max_rows"], step.settings["timeout"]

    async def read() -> QueryResult | None:
        try:
            return await tasks.read_from(*arguments)
        except tasks.NotAQuery as refused:
            if database.is_writable:
                return None
            words = {"name": step.settings["connection"], "cause": refused.sentence}
            raise Failure(_("The connection “%(name)s” is read-only. %(cause)s", **words)) from None

    # A run that resumes must know that it was a write, even while the database is away.
    rows: QueryResult | None = await (step.once(read, name="read") if database.is_writable else read())
    if rows:
        return rows
    if approve:
        await approve()
    result: QueryResult | str = await step.once(partial(tasks.write_to, *arguments), effect=True)
    return None if isinstance(result, str) else result


def remark_on_a_cut(step: Step, result: QueryResult) -> None:
    if result["is_cut"]:
        count = len(result["rows"])
        step.note(_("A query's result was cut after %(count)s rows, and there are more.", count=count), in_chat=True)


def rows_given_to(step: Step) -> list[Row] | None:
    """The table `input`, which may be empty. A tool has that of its agent."""
    given = step.owner.input
    is_a_list = isinstance(given, list) and all(isinstance(row, dict | None) for row in given)
    return [row for row in given if row is not None] if is_a_list else None


async def sheet_tables(step: Step, query: str | None = None) -> dict[str, StoredTable]:
    """With a query, no file is read that it has no use for."""
    given = step.owner.input
    files = [*await references_of_the_conversation(step), *files_in(step.scheduler.variables), *files_in(given)]
    sheets: list[File] = list({file["id"]: file for file in files if is_sheet(file["name"])}.values())
    is_input = is_stored_file(given) and is_sheet(given["name"])
    has_input = is_input or rows_given_to(step) is not None
    if query is not None:
        named = [sheet for sheet in sheets if table_name(sheet["name"]) in query.lower()]
        sheets = named if named or (has_input and _names(query, INPUT)) else sheets
    tables = await tables_of(step, sheets, reserved=[INPUT] * has_input)
    if is_input and (own := await tables_of(step, [given])):
        tables[INPUT] = next(iter(own.values()))
    return tables


async def _on_sheets(step: Step, query: Query) -> QueryResult:
    tables, given = await sheet_tables(step, query.text), rows_given_to(step)
    named = {name: table for name, table in tables.items() if _names(query.text, name)}
    for table in named.values():
        remark_on_sheet(step, table.sheet, table.remarks)
    store = services_of(step).files
    loaded = {name: await content_of(store, table.parquet) for name, table in (named or tables).items()}
    try:
        return await tasks.query_locally(query, loaded, given, step.settings["max_rows"], step.settings["timeout"])
    except Failure as failure:
        if "Catalog Error: Table" not in str(failure):
            notes = (note for table in named.values() for note in table.outline["notes"] if "is text, because" in note)
            hints = [*notes] if "VARCHAR" in str(failure) else []
            raise Failure(listed([*hints, failure.sentence], "\n")) if hints else failure from None
        names = [*await sheet_tables(step), *[INPUT] * (given is not None)]
        hint = _("The tables are: %(names)s.", names=listed_names(names)) if names else _NO_TABLES
        raise Failure(listed([hint, failure.sentence], "\n")) from None


def _names(query: str, table: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(table)}(?!\w)", query.lower()))
