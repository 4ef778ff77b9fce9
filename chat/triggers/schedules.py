"""Fires the schedules that are due. Every worker looks, and the database lets one of them do it."""

import asyncio
import logging
import time
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.utils import timezone, translation

from chat.access import Stopped
from chat.models import Trigger
from chat.triggers import cron
from chat.triggers.firing import fire, key_of
from graphs.engine.phrases import Failure
from graphs.infra.database import in_database

logger = logging.getLogger(__name__)

LOOK_SECONDS = 5


async def keep_schedules() -> None:
    """It looks at the clock again and again, and sets no timer, which a change of the clock would put wrong."""
    while True:
        try:
            await fire_what_is_due(timezone.now())
        except Exception as error:
            logger.warning("The schedules could not be looked at: %r", error)
        await asyncio.sleep(LOOK_SECONDS - time.time() % LOOK_SECONDS)


async def fire_what_is_due(now: datetime) -> None:
    due = Trigger.objects.filter(due_at__lte=now).order_by("due_at").values_list("pk", flat=True)
    for trigger_id in await in_database(lambda: list(due)):
        try:
            await in_database(fire_if_due, trigger_id, now)
        except Exception:  # one must not hold up the others
            logger.exception("The schedule %s could not be fired", trigger_id)


@transaction.atomic
def fire_if_due(trigger_id: UUID, now: datetime) -> None:
    """The run is stored with the next time, or neither is. All the times that were missed make one run."""
    trigger = Trigger.objects.select_for_update().filter(pk=trigger_id, due_at__lte=now).first()
    if not (trigger and trigger.due_at):
        return
    occasion = str(trigger.due_at.timestamp())
    try:
        fire(trigger, occasion, trigger.message, trigger.variables)
    except Stopped:
        pass  # its page says why
    except Failure as failure:
        with translation.override(trigger.language):
            trigger.firings.create(key=key_of(occasion), remark=str(failure))
    trigger.due_at = cron.next_time(trigger.cron, trigger.zone, now)
    trigger.save(update_fields=["due_at"])
