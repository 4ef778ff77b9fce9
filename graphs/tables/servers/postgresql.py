"""PostgreSQL, by psycopg."""

import json
import os
import ssl
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from functools import partial
from itertools import chain, islice
from typing import Any

import psycopg
from psycopg.types.json import set_json_loads
from psycopg.types.string import TextLoader

from graphs.engine.phrases import Failure, _
from graphs.tables.addresses import CONNECT_SECONDS, Database
from graphs.tables.parameters import refusal
from graphs.tables.servers.session import ROWS_CHANGED, Lost, Rows, Writes, not_connected


class PostgreSQL:
    quote = '"'
    columns_query = """
        SELECT c.oid::regclass::text, a.attname, format_type(a.atttypid, a.atttypmod)
        FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace JOIN pg_attribute a ON a.attrelid = c.oid
        WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition AND a.attnum > 0 AND NOT a.attisdropped
          AND n.nspname <> 'information_schema' AND n.nspname !~ '^pg_' AND has_schema_privilege(n.oid, 'USAGE')
          AND has_column_privilege(c.oid, a.attnum, 'SELECT')
        ORDER BY NOT pg_table_is_visible(c.oid), 1, a.attnum
    """

    def __init__(self, database: Database, hosts: list[str], seconds: float, may_write: bool) -> None:
        address, self._seconds = database.address, seconds
        self._address = address
        with self._failures():
            self._connection = psycopg.connect(
                host=",".join([address.host] * len(hosts)),
                hostaddr=",".join(hosts),
                port=address.port,
                user=address.user,
                password=database.password,
                dbname=address.name,
                sslmode=address.ssl_mode,
                sslrootcert=_authorities() if address.ssl_mode == "verify-full" else "/nonexistent",
                # Or libpq would sign in with the passwords, certificates and tickets of the server's own user.
                passfile=os.devnull,
                sslcertmode="disable",
                gssencmode="disable",
                require_auth="!gss,!sspi",
                connect_timeout=CONNECT_SECONDS,
                application_name="Provod",
                client_encoding="UTF8",
                cursor_factory=psycopg.RawCursor,
            )
            set_json_loads(partial(json.loads, parse_float=Decimal), self._connection)
            for kind in ("interval", "date"):  # Python has no months, and no date "infinity"
                self._connection.adapters.register_loader(kind, TextLoader)
            self._connection.read_only = not may_write
            # After a first query, PostgreSQL lets no statement make the transaction writable.
            settings = "SELECT set_config('statement_timeout', $1, true), set_config('datestyle', 'ISO', true)"
            self._connection.execute(settings, [str(round(seconds * 1000))])

    def read(self, text: str, values: list[Any]) -> Rows:
        cursor = self._connection.cursor()
        rows = self._streamed(cursor, text, values)
        first = list(islice(rows, 1))
        return [column.name for column in cursor.description or ()], chain(first, rows)

    def write(self, text: str, values: list[Any]) -> Rows:
        with self._failures():
            cursor = self._connection.execute(text, values, prepare=True)  # which takes only one statement
            if cursor.description is None:
                return [ROWS_CHANGED], [[max(cursor.rowcount, 0)]]
            return [column.name for column in cursor.description], cursor.fetchall()

    def commit(self) -> None:
        with self._failures():
            self._connection.commit()

    def _streamed(self, cursor: Any, text: str, values: list[Any]) -> Iterator[Sequence[Any]]:
        """By the extended protocol, which takes only one statement."""
        with self._failures():
            yield from cursor.stream(text, values)

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except psycopg.errors.ReadOnlySqlTransaction as error:
            raise Writes(str(error)) from None
        except psycopg.errors.QueryCanceled:
            raise Failure(_("It took longer than the limit of %(limit)s seconds.", limit=self._seconds)) from None
        except psycopg.Error as error:
            if not hasattr(self, "_connection"):
                raise not_connected(self._address, str(error)) from None
            if self._connection.broken:
                raise Lost from None
            raise refusal(str(error)) from None


def _authorities() -> str:
    """psycopg brings its own OpenSSL, which does not know where this system keeps them."""
    return ssl.get_default_verify_paths().cafile or "system"
