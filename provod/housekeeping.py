"""Clears out what has expired, once an hour."""

import asyncio
import logging
from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import DatabaseError
from django.utils import timezone

from chat.models import Attachment, Conversation, Firing, JournalPage, Run
from chat.origins import EDITOR, ORIGINS, TEAM_PAGE
from graphs.infra.database import in_database_slowly
from graphs.models import Document, Invitation, Tally

logger = logging.getLogger(__name__)

PAUSE_SECONDS = 3_600
FILE_DAYS = 30
FIRING_DAYS = 30  # for so long a delivery is known again


async def keep_house() -> None:
    while True:
        try:
            await in_database_slowly(clear_out)
        except DatabaseError as error:
            logger.warning("Old records were not cleared out: %s", error)
        await asyncio.sleep(PAUSE_SECONDS)


def clear_out() -> None:
    now = timezone.now()
    Tally.objects.filter(expires_at__lt=now).delete()
    Invitation.objects.filter(expires_at__lt=now).delete()
    Session.objects.filter(expire_date__lt=now).delete()
    Document.objects.filter(state=Document.State.ARRIVING, touched_at__lt=now - timedelta(days=1)).delete()
    Attachment.objects.filter(conversation=None, used_at__lt=now - timedelta(days=1)).only("pk").delete()
    # Nobody can delete these conversations to make room.
    ownerless = [way for way, origin in ORIGINS.items() if origin not in (EDITOR, TEAM_PAGE)]
    Attachment.objects.filter(way__in=ownerless, used_at__lt=now - timedelta(days=FILE_DAYS)).only("pk").delete()
    Firing.objects.filter(at__lt=now - timedelta(days=FIRING_DAYS)).exclude(run__status__in=Run.UNFINISHED).delete()
    if settings.TRACE_DAYS:
        ended = Run.objects.exclude(status__in=Run.UNFINISHED)
        old = ended.filter(started_at__lt=now - timedelta(days=settings.TRACE_DAYS))
        JournalPage.objects.filter(run__in=old).delete()
        # Nobody can come back to these conversations, so they go whole.
        passing = [way for way, origin in ORIGINS.items() if not origin.keeps_history]
        Conversation.objects.filter(way__in=passing, runs__in=old).delete()
