"""Runs a query in DuckDB, which is closed to files, the network and extensions once its tables are loaded."""

import json
import re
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

_MISSING_COLUMN = re.compile(r'(?:column(?: named)?|Column) "(.+?)"')


def run(query: Query, tables: dict[str, bytes], given: list[Row] | None, most_rows: int) -> QueryResult:
    """`tables` are Parquet files, and `given` is the table `input`."""
    database = loading.connect()
    for name, parquet in tables.items():
        with tempfile.NamedTemporaryFile() as file:
            file.write(parquet)
            file.flush()
            database.execute(f"CREATE TABLE {quoted(name)} AS FROM read_parquet(?)", [file.name])
    if given and (names := names_in(given)):
        typed = [columns.of_values([row.get(name) for row in given]) for name in names]
        loading.load(database, INPUT, distinct_names(names), typed)
    elif given is not None:
        database.execute(f"CREATE TABLE {INPUT} (no_columns BOOLEAN)")
    database.execute("SET enable_external_access = false; SET lock_configuration = true")
    text, values = query.written_for("duckdb")
    try:
        if (
            given is not None
            and not any(given)
            and INPUT in text.lower()
            and not _add_the_columns_of_input(database, text, values)
        ):
            return {"rows": [], "is_cut": False}
        described = database.execute(text, values).description or []
        names = [column[0] for column in described]
        if any(str(column[1]) == "INTERVAL" for column in described):  # Python would make 30 days of a month
            cells = (f"#{at}{'::VARCHAR' * (str(column[1]) == 'INTERVAL')}" for at, column in enumerate(described, 1))
            database.abort()
            database.sql(database.extract_statements(text)[-1].query, params=values).create("with_intervals")
            database.execute(f"SELECT {', '.join(cells)} FROM with_intervals")
        return result_of(names, _rows(database, described), most_rows)
    except duckdb.OutOfMemoryException:
        raise Failure(_("It needed more than the limit of %(limit)s MB of memory.", limit=loading.MEGABYTES)) from None
    except duckdb.Error as error:
        raise refusal(str(error)) from None


def _add_the_columns_of_input(database: duckdb.DuckDBPyConnection, text: str, values: list[Any]) -> bool:
    """An empty list has whichever the query names, so that a count is 0. False if they cannot be numbers."""
    added: set[str] = set()
    while True:
        try:
            database.execute(f"EXPLAIN {text}", values).fetchall()
        except (duckdb.BinderException, duckdb.ConversionException) as error:
            missing = _MISSING_COLUMN.search(str(error))
            if not missing or missing[1] in added:
                return False
            added.add(missing[1])
            database.execute(f"ALTER TABLE {INPUT} ADD COLUMN {quoted(missing[1])} DOUBLE")
        except duckdb.Error:
            return True  # running it says what is wrong
        else:
            return True


def _rows(database: duckdb.DuckDBPyConnection, described: Sequence[Any]) -> Iterator[Sequence[Any]]:
    with_json = {place for place, column in enumerate(described) if str(column[1]) == "JSON"}
    while rows := database.fetchmany(ROWS_AT_ONCE):
        for row in rows:
            yield [_parsed(cell) if at in with_json else cell for at, cell in enumerate(row)] if with_json else row


def _parsed(text: str | None) -> Any:
    return text and json.loads(text, parse_float=Decimal)
