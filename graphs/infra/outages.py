"""Tells a database that cannot store anything just now from other faults, and says why in a sentence."""

import errno
import logging
import sqlite3

from django.db import OperationalError

from graphs.engine.phrases import Phrase, _

FULL = _("The server's disk is full or failing, so nothing can be saved just now. Tell its administrator.")
NEARLY_FULL = _(
    "The server's disk is nearly full, so no file can be stored just now. Delete some files, or tell its administrator."
)
LOCKED = _("Something else has locked the server's database, so nothing can be saved just now. Try again soon.")
UNREACHABLE = _("The server's database does not answer, or is overloaded. Try again soon.")

_BY_CODE: dict[object, Phrase] = {
    sqlite3.SQLITE_FULL: FULL,
    sqlite3.SQLITE_IOERR: FULL,
    sqlite3.SQLITE_BUSY: LOCKED,
    "53100": FULL,  # PostgreSQL's disk_full
    "58030": FULL,  # io_error
    "55P03": LOCKED,  # lock_not_available
}


class DiskNearlyFull(OperationalError):
    """What is left of the disk is kept for messages, edits and deleting."""


def outage_of(error: BaseException) -> Phrase | None:
    """With one of these, the write has surely not been made."""
    if isinstance(error, DiskNearlyFull):
        return NEARLY_FULL
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):  # of a temporary file
        return FULL
    cause = error.__cause__
    if type(cause).__name__ == "PoolTimeout":  # by name, since a server on SQLite does not load psycopg
        return UNREACHABLE
    if isinstance(cause, sqlite3.Error):
        return _BY_CODE.get(getattr(cause, "sqlite_errorcode", 0) & 0xFF)
    return _BY_CODE.get(getattr(cause, "sqlstate", None))


class OneLineForAnOutage(logging.Filter):
    """Every request meets it, and no traceback says more than its cause does."""

    def filter(self, record: logging.LogRecord) -> bool:
        if record.exc_info and (error := record.exc_info[1]) and outage_of(error):
            record.msg, record.args = f"{record.getMessage()}: {error}", None
            record.exc_info = record.exc_text = None
        return True
