"""Tells people by mail that a run waits for them."""

import asyncio
import logging
from datetime import timedelta

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from chat.access import who_may_answer
from chat.models import Run
from chat.origins import origin_of
from graphs.infra import jobs
from graphs.infra.database import in_database
from graphs.infra.rate_limits import Quota

logger = logging.getLogger(__name__)

AFTER_A_CHAT = timedelta(minutes=5)  # who is chatting sees the question, and mostly answers it by then
MAILS_AN_HOUR = 10  # to one person
RETRY_MINUTES = (1, 10, 60)


def enqueue_mail(run: Run) -> None:
    """Call it in the transaction in which the run begins to wait."""
    if settings.MAIL_CONFIGURED and run.conversation.user_id:
        Run.objects.filter(pk=run.pk).update(mail_due=True)
        _enqueue(run.pk, AFTER_A_CHAT if origin_of(run.conversation).is_a_chat else timedelta())


def _enqueue(run_id: object, delay: timedelta, tries: int = 0) -> None:
    arguments = {"run_id": str(run_id), "tries": tries}
    jobs.enqueue(SEND_MAIL, arguments, not_before=timezone.now() + delay if delay else None)


async def _send(run_id: str, tries: int = 0) -> None:
    mails = await in_database(_take_mails, run_id, is_first_try=not tries)
    try:
        await asyncio.to_thread(get_connection().send_messages, mails)
    except (OSError, ValueError) as error:
        logger.warning("The mail about run %s was not sent: %r", run_id, error)
        if tries < len(RETRY_MINUTES):
            await in_database(_enqueue, run_id, timedelta(minutes=RETRY_MINUTES[tries]), tries + 1)
            return
    await in_database(Run.objects.filter(pk=run_id).update, mail_due=False)


def _take_mails(run_id: str, is_first_try: bool) -> list[EmailMessage]:
    """They name the graph and hold none of the run's text, since mail leaves the server."""
    run = Run.objects.filter(pk=run_id, status=Run.WAITING, mail_due=True).first()
    if not (run and settings.MAIL_CONFIGURED):
        return []
    people = [person for person in who_may_answer(run.conversation) if person.email]
    if is_first_try:
        people = [person for person in people if Quota(("inbox", person.pk), MAILS_AN_HOUR, timedelta(hours=1)).take()]
    words = {"name": run.conversation.graph.name, "address": f"{settings.PUBLIC_URL}/inbox/"}
    with translation.override(run.language):
        subject = _("“%(name)s” waits for your answer") % words
        text = render_to_string("inbox/mail.txt", words)
    return [EmailMessage(" ".join(subject.split()), text, to=[person.email]) for person in people]


def _recover() -> None:
    if jobs.is_local():  # a cluster's queue still holds them
        for run_id in Run.objects.filter(status=Run.WAITING, mail_due=True).values_list("pk", flat=True):
            _enqueue(run_id, timedelta())


SEND_MAIL = jobs.Job(name="send_mail", queue="mail", work=_send, recover=_recover, at_once=1)
