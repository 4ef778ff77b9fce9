"""The work on tables that helper processes do for the server, and its limits."""

import base64
from dataclasses import replace
from typing import NamedTuple, TypedDict

from graphs.engine.fairness import Limiter
from graphs.engine.phrases import Failure, Phrase, _
from graphs.engine.values import Value
from graphs.helpers.launcher import OverLimit
from graphs.helpers.tasks import Task, with_phrases
from graphs.tables.addresses import CONNECT_SECONDS, Database
from graphs.tables.parameters import Query
from graphs.tables.rows import QueryResult, Row

MOST_ROWS = 1_000_000
MOST_TABLES = 200
SAMPLE_ROWS = 10
MEGABYTES = 4_000
SECONDS_TO_READ = 300
AT_ONCE = 4

_limiter = Limiter("tables", AT_ONCE, per_client=2)
_CONVERT = Task("graphs.tables.converting:convert", _limiter, SECONDS_TO_READ, MEGABYTES)
_CONVERT_MANY = replace(_CONVERT, function="graphs.tables.converting:convert_many")
_QUERY = Task("graphs.tables.local_query:run", _limiter, 0, MEGABYTES)
# These only wait, and take little memory.
_server_limiter = Limiter("databases", 16, per_client=4)
_READ, _WRITE, _OUTLINE = (
    Task(f"graphs.tables.servers.querying:{name}", _server_limiter, 0, 1_000, waits=True)
    for name in ("read", "write", "outline")
)


class TableOutline(TypedDict):
    """What is known of a table without its rows. Attachments store it, so its keys are never renamed."""

    label: str  # tells it from the file's other tables. Empty for the only one
    columns: dict[str, str]  # the type of each, by its name
    row_count: int | None
    sample: list[list[Value]]  # its first rows
    notes: list[str]  # for a model


class Converted(NamedTuple):
    tables: list[tuple[TableOutline, bytes]]  # each with its rows, as Parquet
    remarks: list[Phrase]  # on what was not read
    least_chars: int  # of the file as text


class NotAQuery(Failure):
    """The statement would change something, and has not been run."""


async def convert(content: bytes) -> Converted:
    """Raises Failure."""
    try:
        read = await _CONVERT(content)
    except OverLimit as failure:
        raise Failure(_("%(cause)s Split the file.", cause=failure.sentence)) from None
    return _converted(read)


async def convert_many(contents: list[bytes]) -> list[Converted | None]:
    """Small files, in one process, whose start would otherwise take most of the time. None for any that fails."""
    try:
        return [read and _converted(read) for read in await _CONVERT_MANY(contents)]
    except Failure:
        return [None] * len(contents)


def _converted(read: Value) -> Converted:
    tables = [(table, base64.b64decode(table.pop("parquet"))) for table in read["tables"]]
    least_chars = sum(table.pop("least_chars") for table in read["tables"])
    return Converted(tables, with_phrases(read["remarks"]), least_chars)


async def query_locally(
    query: Query, tables: dict[str, bytes], given: list[Row] | None, most_rows: int, seconds: float
) -> QueryResult:
    """Raises Failure."""
    result: QueryResult = await replace(_QUERY, seconds=seconds)(query, tables, given, most_rows)
    return result


async def read_from(database: Database, query: Query, most_rows: int, seconds: float) -> QueryResult:
    """In a session that only reads. Raises NotAQuery, or another Failure."""
    result = await replace(_READ, seconds=seconds + CONNECT_SECONDS)(database, query, most_rows, seconds)
    if "writes" in result:
        raise NotAQuery(with_phrases(result["writes"]))
    return {"rows": result["rows"], "is_cut": result["is_cut"]}


async def write_to(database: Database, query: Query, most_rows: int, seconds: float) -> QueryResult:
    """Raises Failure."""
    result: QueryResult = await replace(_WRITE, seconds=seconds + CONNECT_SECONDS)(database, query, most_rows, seconds)
    return result


async def tables_of_database(database: Database, sample_rows: int) -> dict[str, TableOutline]:
    """By their names as a query writes them. Raises Failure."""
    task = replace(_OUTLINE, seconds=2 * CONNECT_SECONDS)
    tables: dict[str, TableOutline] = await task(database, sample_rows, CONNECT_SECONDS)
    return tables
