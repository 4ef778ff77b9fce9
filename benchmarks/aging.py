"""Gives an installation on SQLite a year of use, by copying one real run with all its rows."""

import re
import sqlite3
from contextlib import closing
from uuid import UUID

from benchmarks import measure, rig
from tests.support.remote import Account
from tests.support.server import Installation

RUNS = 200_000
_MOMENT = "datetime('now', -(counter * {seconds}) || ' seconds')"


def multiply(site: Installation, graph: str, way: str, count: int = RUNS) -> None:
    """Copies the graph's last conversation of that way, which must have one turn."""
    with closing(sqlite3.connect(site.folder / "provod.sqlite3", timeout=60)) as database, database:
        database.execute("PRAGMA cache_size=-500000")
        conversation, run = database.execute(
            "SELECT conversation_id, run.id FROM chat_run run JOIN chat_conversation own ON own.id = conversation_id "
            "WHERE graph_id = ? AND way = ? ORDER BY started_at DESC",
            [UUID(graph).hex, way],
        ).fetchone()
        database.execute(
            "CREATE TEMP TABLE copies AS WITH RECURSIVE numbers(counter) AS "
            "(SELECT 1 UNION ALL SELECT counter + 1 FROM numbers WHERE counter < ?) "
            "SELECT counter, lower(hex(randomblob(16))) AS new FROM numbers",
            [count],
        )
        moment = _MOMENT.format(seconds=365 * 24 * 3600 // count)

        def copy(table: str, column: str, key: str, **changed: str) -> None:
            names = [row[1] for row in database.execute(f"PRAGMA table_info({table})")]
            values = ", ".join(({"id": "NULL", column: "new"} | changed).get(name, f'"{name}"') for name in names)
            database.execute(f"INSERT INTO {table} SELECT {values} FROM {table}, copies WHERE {column} = ?", [key])

        copy("chat_conversation", "id", conversation, used_at=moment)
        copy("chat_run", "id", run, conversation_id="new", started_at=moment)
        copy("chat_journalpage", "run_id", run)
        copy("chat_journalvalue", "conversation_id", conversation)
        copy("graphs_call", "run", run, at=moment)


async def old_team(site: Installation, ada: Account, runs: int) -> str:
    """The path of a new team, named Old, that has so many runs."""
    team = re.search(r"/teams/\d+/(?=rename/)", await ada.post("/teams/new/", data={"name": "Old"}))[0]
    graph = await rig.imported(ada, team, rig.CHAT_WITH_HISTORY)
    await measure.one_chat(await rig.over_sockets(ada, graph, 1), 5, 0)
    multiply(site, graph, "draft", runs)
    return team


def bytes_stored(site: Installation) -> int:
    """The size of the database's file, once its log has been written into it."""
    with closing(sqlite3.connect(site.folder / "provod.sqlite3", timeout=60)) as database:
        return database.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()[0]


def count_of(site: Installation, table: str) -> int:
    with closing(sqlite3.connect(site.folder / "provod.sqlite3", timeout=60)) as database:
        return database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
