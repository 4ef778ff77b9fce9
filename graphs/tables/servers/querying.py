"""Connects to a database within the rule on private networks, and reads from it or writes to it."""

import re
import socket
import time
from itertools import groupby, islice
from typing import Any

from graphs.engine.phrases import Failure, _
from graphs.tables.addresses import Database
from graphs.tables.parameters import Query, quoted, refusal
from graphs.tables.rows import QueryResult, as_value, clipped, result_of
from graphs.tables.servers.session import Lost, Session, Writes
from graphs.tables.tasks import TableOutline

MOST_TABLES = 2_000
SAMPLED_TABLES = 30
SAMPLE_SECONDS = 3  # for all the tables, since a view may be slow

# A read-only session refuses to change data. These it may not refuse, though they act: COPY to a program, SET GLOBAL,
# KILL, and a block or a procedure that ends the session's transaction. So only what begins as a query, or as a change
# of data, is put to it. MySQL runs what is in /*! … */.
_COMMENT = r"--[^\r\n]*+|\#[^\n]*+|/\*(?![!M])(?:(?!/\*|\*/).)*+\*/"
_FOR_THE_DATABASE_TO_JUDGE = re.compile(
    rf"(?:[\s(]|{_COMMENT})*+"
    r"(?:select|with|values|table|show|explain|describe|desc|insert|update|delete|replace|merge|truncate)\b",
    re.IGNORECASE | re.DOTALL,
)


def read(database: Database, query: Query, most_rows: int, seconds: float) -> dict[str, Any]:
    """Gives a `QueryResult`, or else "writes", with why the statement is no query."""
    text, values = query.written_for(database.address.dialect)
    if not _FOR_THE_DATABASE_TO_JUDGE.match(text):
        return {"writes": _("The statement begins with “%(word)s”, and not as a query does.", word=text.strip()[:20])}
    try:
        return {**result_of(*_open(database, seconds, may_write=False).read(text, values), most_rows)}
    except Writes as refused:
        return {"writes": refusal(str(refused)).sentence}
    except Lost:
        raise Failure(_("The connection to %(host)s was lost.", host=database.address.host)) from None


def write(database: Database, query: Query, most_rows: int, seconds: float) -> QueryResult:
    text, values = query.written_for(database.address.dialect)
    try:
        session = _open(database, seconds, may_write=True)
        result = result_of(*session.write(text, values), most_rows)
        session.commit()
    except Writes as refused:  # as on a replica
        raise refusal(str(refused)) from None
    except Lost:
        sentence = _("The connection was lost, so the change may or may not have been made. Check the database.")
        raise Failure(sentence) from None
    return result


def outline(database: Database, sample_rows: int, seconds: float) -> dict[str, TableOutline]:
    """Its tables, by their names as a query writes them."""
    try:
        session = _open(database, seconds, may_write=False)
        columns = list(session.read(session.columns_query, [])[1])
    except Lost:
        raise Failure(_("The connection to %(host)s was lost.", host=database.address.host)) from None
    tables: dict[str, TableOutline] = {
        name: {"label": "", "columns": {row[1]: row[2] for row in rows}, "row_count": None, "sample": [], "notes": []}
        for name, rows in islice(groupby(columns, lambda row: row[0]), MOST_TABLES)
    }
    if sample_rows:
        _add_samples(database, tables, sample_rows)
    return tables


def _add_samples(database: Database, tables: dict[str, TableOutline], count: int) -> None:
    deadline, session = time.monotonic() + SAMPLE_SECONDS, None
    for name, table in islice(tables.items(), SAMPLED_TABLES):
        if time.monotonic() > deadline:
            return
        try:
            session = session or _open(database, SAMPLE_SECONDS, may_write=False)
            columns = ", ".join(quoted(column, session.quote) for column in table["columns"])
            rows = session.read(f"SELECT {columns} FROM {name} LIMIT {count}", [])[1]
            table["sample"] = [[clipped(as_value(cell)) for cell in row] for row in rows]
        except (Failure, Writes, Lost):
            session = None  # its transaction has failed


def _open(database: Database, seconds: float, may_write: bool) -> Session:
    hosts = _allowed_hosts(database)
    if database.address.dialect == "mysql":
        from graphs.tables.servers.mysql import MySQL

        return MySQL(database, hosts, seconds, may_write)
    from graphs.tables.servers.postgresql import PostgreSQL

    return PostgreSQL(database, hosts, seconds, may_write)


def _allowed_hosts(database: Database) -> list[str]:
    """The addresses that are checked are the ones that are connected to."""
    host, port = database.address.host, database.address.port
    try:
        found = [str(info[4][0]) for info in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    except (OSError, UnicodeError):
        raise Failure(_("%(host)s could not be reached.", host=host)) from None
    if not (allowed := list(dict.fromkeys(filter(database.reach.allows, found)))):
        raise Failure(_("%(host)s is a private address. The server's administrator can allow its network.", host=host))
    return allowed
