"""MySQL and MariaDB, by PyMySQL."""

import json
import math
import socket
import ssl
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

import pymysql
from pymysql.constants import FIELD_TYPE

from graphs.engine.phrases import Failure, _
from graphs.tables.addresses import CONNECT_SECONDS, Database
from graphs.tables.parameters import refusal
from graphs.tables.servers.session import ROWS_CHANGED, Lost, Rows, Writes, not_connected

_READ_ONLY = 1792
_OUT_OF_TIME = (3024, 1969)  # MySQL's code, and MariaDB's
_LOST = (2006, 2013)


class MySQL:
    quote = "`"
    columns_query = """
        SELECT concat('`', replace(table_name, '`', '``'), '`'), column_name, cast(column_type AS char)
        FROM information_schema.columns WHERE table_schema = database() ORDER BY table_name, ordinal_position
    """

    def __init__(self, database: Database, hosts: list[str], seconds: float, may_write: bool) -> None:
        address, self._seconds = database.address, seconds
        self._address = address
        self._connection = pymysql.Connection(
            host=address.host,
            user=address.user,
            password=database.password.encode(),
            database=address.name,
            ssl=_tls(address.ssl_mode),
            ssl_disabled=address.ssl_mode == "disable",
            read_timeout=seconds + CONNECT_SECONDS / 2,  # MySQL's own limit is only for a SELECT
            cursorclass=pymysql.cursors.SSCursor,
            defer_connect=True,
        )
        self._is_connected = False
        with self._failures():
            self._connection.connect(_socket_to(hosts, address.host, address.port))
            self._is_connected, self._cursor = True, self._connection.cursor()
            if "MariaDB" in self._connection.get_server_info():
                self._cursor.execute("SET SESSION max_statement_time = %s", [seconds])
            else:
                self._cursor.execute("SET SESSION max_execution_time = %s", [math.ceil(seconds * 1000)])
            if not may_write:  # for the session, since DROP TABLE would end a transaction, and then run
                self._cursor.execute("SET SESSION TRANSACTION READ ONLY")
            self._cursor.execute("START TRANSACTION")

    def read(self, text: str, values: list[Any]) -> Rows:
        """PyMySQL would put values into the text. A prepared statement keeps them apart, and is only one."""
        names = [f"@provod_{place}" for place in range(len(values))]
        with self._failures():
            if values:
                self._cursor.execute(f"SET {', '.join(f'{name} = %s' for name in names)}", values)
            self._cursor.execute("PREPARE provod FROM %s", [text])
            self._cursor.execute("EXECUTE provod" + (f" USING {', '.join(names)}" if names else ""))
        if not (columns := self._cursor.description):
            return [ROWS_CHANGED], [[self._cursor.rowcount]]
        return [column[0] for column in columns], self._rows([column[1] for column in columns])

    def write(self, text: str, values: list[Any]) -> Rows:
        names, rows = self.read(text, values)
        return names, list(rows)

    def commit(self) -> None:
        with self._failures():
            self._connection.commit()

    def _rows(self, types: list[int]) -> Iterator[Sequence[Any]]:
        with self._failures():
            for row in self._cursor:
                yield list(map(_decoded, row, types))

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except pymysql.Error as error:
            code, words = error.args[0], str(error.args[-1])
            if code == _READ_ONLY:
                raise Writes(words) from None
            if code in _OUT_OF_TIME:
                raise Failure(_("It took longer than the limit of %(limit)s seconds.", limit=self._seconds)) from None
            if not self._is_connected:
                raise not_connected(self._address, words) from None
            raise (Lost() if code in _LOST else refusal(words)) from None


def _decoded(cell: Any, kind: int) -> Any:
    if cell is not None and kind == FIELD_TYPE.BIT:
        return int.from_bytes(cell)
    return json.loads(cell, parse_float=Decimal) if cell is not None and kind == FIELD_TYPE.JSON else cell


def _tls(mode: str) -> ssl.SSLContext | None:
    """With none, PyMySQL encrypts if the server can."""
    if mode not in ("require", "verify-full"):
        return None
    context = ssl.create_default_context()
    if mode == "require":
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


def _socket_to(hosts: list[str], name: str, port: int) -> socket.socket:
    for host in hosts:
        try:
            return socket.create_connection((host, port), CONNECT_SECONDS)
        except OSError:
            continue
    raise Failure(_("%(host)s could not be reached.", host=f"{name}:{port}"))
