"""Runs a query in DuckDB, which is closed to files, the network and extensions once its tables are loaded."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

import duckdb

from graphs.engine.phrases import Failure, _
from graphs.tables import columns, loading
from graphs.tables.parameters import INPUT, Query, quoted, refusal
from graphs.tables.rows import QueryResult, Row, distinct_names, names_in, result_of

ROWS_AT_ONCE = 2_000


def run(query: Query, tables: dict[str, bytes], given: list[Row], most_rows: int) -> QueryResult:
    """`tables` are Parquet files, and `given` is the table `input`."""
    database = loading.connect()
    for name, parquet in tables.items():
        with tempfile.NamedTemporaryFile() as file:
            file.write(parquet)
            file.flush()
            database.execute(f"CREATE TABLE {quoted(name)} AS FROM read_parquet(?)", [file.name])
    if names := names_in(given):
        typed = [columns.of_values([row.get(name) for row in given]) for name in names]
        loading.load(database, INPUT, distinct_names(names), typed)
    database.execute("SET enable_external_access = false; SET lock_configuration = true")
    text, values = query.written_for("duckdb")
    try:
        database.execute(text, values)
        described = database.description or []
        return result_of((column[0] for column in described), _rows(database, described), most_rows)
    except duckdb.OutOfMemoryException:
        raise Failure(_("It needed more than the limit of %(limit)s MB of memory.", limit=loading.MEGABYTES)) from None
    except duckdb.Error as error:
        raise refusal(str(error)) from None


def _rows(database: duckdb.DuckDBPyConnection, described: Sequence[Any]) -> Iterator[Sequence[Any]]:
    with_json = {place for place, column in enumerate(described) if str(column[1]) == "JSON"}
    while rows := database.fetchmany(ROWS_AT_ONCE):
        for row in rows:
            yield [_parsed(cell) if at in with_json else cell for at, cell in enumerate(row)] if with_json else row


def _parsed(text: str | None) -> Any:
    return text and json.loads(text, parse_float=Decimal)
