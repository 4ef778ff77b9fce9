"""Whether this process could take a message just now."""

from uuid import uuid4

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, connection, transaction
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from graphs.infra import postgresql, pubsub
from graphs.infra.outages import outage_of
from graphs.models import Tally

TIMEOUT_MS = 3_000


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    try:
        if postgresql.pool():  # by itself it would wait much longer for a database that is away
            with connection.wrap_database_errors, postgresql.pool().connection(timeout=TIMEOUT_MS / 1000):
                pass
        _write_and_delete()
    except DatabaseError as error:
        return _unwell(str(outage_of(error) or "The database does not answer."))
    if pubsub.relay and not pubsub.relay.connected:
        return _unwell("Redis does not answer.")
    return HttpResponse("ok", "text/plain")


def _write_and_delete() -> None:
    """A full disk and a lock let every read pass. On SQLite, the connection is this request's own."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute(f"PRAGMA busy_timeout={TIMEOUT_MS}")
        with transaction.atomic():
            if connection.vendor == "postgresql":
                cursor.execute(f"SET LOCAL lock_timeout={TIMEOUT_MS}")
                cursor.execute("LOCK chat_run, chat_conversation, chat_journalpage IN ROW EXCLUSIVE MODE")
            trial = Tally.objects.create(key=uuid4().hex, expires_at=timezone.now())
    trial.delete()


def _unwell(sentence: str) -> HttpResponse:
    return HttpResponse(sentence, "text/plain; charset=utf-8", status=503)
