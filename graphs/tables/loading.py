"""Opens DuckDB, and puts typed columns into a table of it."""

import tempfile
from collections.abc import Sequence

import duckdb
import msgspec

from graphs.tables.columns import Column
from graphs.tables.parameters import quoted

MEGABYTES = 1_500
# A column whose numbers all have so few decimals is DECIMAL, and so its sums are exact.
MOST_DECIMALS = 6
ROWS_AT_ONCE = 2_000

_SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    "threads": 2,
    "memory_limit": f"{MEGABYTES}MB",
    "temp_directory": "",
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_community_extensions": False,
    "allow_persistent_secrets": False,
    "python_enable_replacements": False,
}


def connect() -> duckdb.DuckDBPyConnection:
    return duckdb.connect(config=_SETTINGS)


def load(database: duckdb.DuckDBPyConnection, table: str, names: Sequence[str], columns: Sequence[Column]) -> None:
    """Through a file of JSON lines, which DuckDB reads a hundred times as quickly as Python's values."""
    keys = [f"c{place}" for place in range(len(columns))]
    row_type, encoder = msgspec.defstruct("Row", keys, gc=False), msgspec.json.Encoder()
    with tempfile.NamedTemporaryFile() as file:
        for start in range(0, len(columns[0].values), ROWS_AT_ONCE):
            rows = map(row_type, *(column.values[start : start + ROWS_AT_ONCE] for column in columns))
            file.write(encoder.encode_lines(rows))
        file.flush()
        types = {key: column.type for key, column in zip(keys, columns, strict=True)}
        source = "read_json(?, columns = ?, format = 'newline_delimited', maximum_object_size = 50000000)"
        database.execute(f"CREATE TEMPORARY TABLE staged AS FROM {source}", [file.name, types])
    listed = (
        f"{key}::{_narrowed(database, key) if kind == 'DOUBLE' else kind} AS {quoted(name)}"
        for name, (key, kind) in zip(names, types.items(), strict=True)
    )
    database.execute(f"CREATE TABLE {quoted(table)} AS SELECT {', '.join(listed)} FROM temp.staged")
    database.execute("DROP TABLE temp.staged")


def _narrowed(database: duckdb.DuckDBPyConnection, key: str) -> str:
    """A spreadsheet keeps 15 digits, so that 0.1 + 0.2 has one decimal there."""
    for decimals in range(MOST_DECIMALS + 1):
        is_off = f"abs(round({key}, {decimals}) - {key}) > abs({key}) * 5e-16 OR abs({key}) >= 1e{16 - decimals}"
        if not database.execute(f"SELECT 1 FROM temp.staged WHERE {is_off} LIMIT 1").fetchall():
            return f"DECIMAL(38,{decimals})" if decimals else "BIGINT"
    return "DOUBLE"
