"""What the kinds of database have in common."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

from graphs.engine.phrases import Failure, _
from graphs.tables.addresses import Address

ROWS_CHANGED = "rows_changed"

Rows = tuple[list[str], Iterable[Sequence[Any]]]


class Writes(Exception):
    """The database has refused a statement, because the session only reads. Its argument is the database's words."""


class Lost(Exception):
    """The connection has broken."""


class Session(Protocol):
    """One connection, in one transaction that only `commit` keeps. Its methods raise Failure, Writes or Lost."""

    quote: str  # around a name
    columns_query: str  # gives the table as a query would name it, the column and its type, for all that can be read

    def read(self, text: str, values: list[Any]) -> Rows:
        """The names of the columns, and the rows, which are fetched as they are taken."""

    def write(self, text: str, values: list[Any]) -> Rows:
        """A statement that returns no rows gives one, with the number that it has changed."""

    def commit(self) -> None: ...


def not_connected(address: Address, words: str) -> Failure:
    place = f"{address.host}:{address.port}/{address.name}"
    return Failure(_("Could not connect to the database %(place)s: %(words)s", place=place, words=words.strip()))
