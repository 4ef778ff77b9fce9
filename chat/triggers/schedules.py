"""Fires the schedules that are due. Every worker looks, and the database lets one of them do it."""

import asyncio
import logging
import time
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone, translation

from chat.access import Stopped
from chat.inbox import alerts
from chat.models import Firing, Trigger
from chat.runs import Busy
from chat.triggers import cron
from chat.triggers.firing import fire, key_of
from graphs.engine.phrases import Failure
from graphs.infra.database import in_database, in_transaction

logger = logging.getLogger(__name__)

LOOK_SECONDS = 5
CLOCKS_DIFFER = timedelta(minutes=5)  # between the machines of a cluster, at most


async def keep_schedules() -> None:
    """It looks at the clock again and again, and sets no timer, which a change of the clock would put wrong."""
    last_look = None
    while True:
        try:
            now = timezone.now()
            if last_look is None or now < last_look:
                await in_database(bring_forward, now)
            last_look = now
            await fire_what_is_due(now)
        except Exception as error:
            logger.warning("The schedules could not be looked at: %r", error)
        await asyncio.sleep(LOOK_SECONDS - time.time() % LOOK_SECONDS)


async def fire_what_is_due(now: datetime) -> None:
    await in_transaction(_undo_a_jump, now)
    due = Trigger.objects.filter(due_at__lte=now).order_by("due_at").values_list("pk", flat=True)
    for trigger_id in await in_database(lambda: list(due)):
        try:
            await in_transaction(fire_if_due, trigger_id, now)
        except Exception:  # one must not hold up the others
            logger.exception("The schedule %s could not be fired", trigger_id)


def bring_forward(now: datetime) -> None:
    """Corrects the next times that were worked out while the clock was ahead, as for a schedule that was made then."""
    for trigger in Trigger.objects.filter(due_at__gt=now + CLOCKS_DIFFER).only("cron", "zone"):
        if due_at := cron.next_time(trigger.cron, trigger.zone, now + CLOCKS_DIFFER):
            Trigger.objects.filter(pk=trigger.pk, due_at__gt=due_at).update(due_at=due_at)


def _undo_a_jump(now: datetime) -> None:
    """A schedule that fired while the clock was far ahead would be silent until that time came."""
    ahead = Firing.objects.filter(at__gt=now + CLOCKS_DIFFER, trigger__kind=Trigger.Kind.SCHEDULE)
    for firing in ahead.select_related("trigger"):
        trigger = firing.trigger
        Trigger.objects.filter(pk=trigger.pk).update(due_at=cron.next_time(trigger.cron, trigger.zone, now))
        ahead.filter(pk=firing.pk).update(at=now)


@transaction.atomic
def fire_if_due(trigger_id: UUID, now: datetime) -> None:
    """The run is stored with the next time, or neither is. All the times that were missed make one run."""
    trigger = Trigger.objects.select_for_update(no_key=True).filter(pk=trigger_id, due_at__lte=now).first()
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
            if not isinstance(failure, Busy):
                alerts.note_outcome(trigger.pk, has_failed=True, cause=str(failure))
    trigger.due_at = cron.next_time(trigger.cron, trigger.zone, now)
    trigger.save(update_fields=["due_at"])
