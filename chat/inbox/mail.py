"""Tells people by mail that a run waits for them."""

import logging
from datetime import timedelta
from smtplib import SMTPRecipientsRefused

from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from chat.access import who_may_answer
from chat.models import Run
from chat.origins import PUBLIC, origin_of
from graphs.engine.fairness import in_thread
from graphs.infra import jobs
from graphs.infra.database import in_transaction
from graphs.infra.rate_limits import Quota

logger = logging.getLogger(__name__)

AFTER_A_CHAT = timedelta(minutes=5)  # who is chatting sees the question, and mostly answers it by then
MAILS_AN_HOUR = 10  # to one person
RETRY_MINUTES = (1, 10, 60)


def enqueue_mail(run: Run) -> None:
    """Call it in the transaction in which the run begins to wait."""
    origin = origin_of(run.conversation)
    if settings.MAIL_CONFIGURED and not (origin is PUBLIC or origin.is_a_messenger):
        Run.objects.filter(pk=run.pk).update(mail_due=True)
        _enqueue(run.pk, AFTER_A_CHAT if origin.is_a_chat else timedelta())


def _enqueue(run_id: object, delay: timedelta, tries: int = 0, unsent: list[str] | None = None) -> None:
    arguments = {"run_id": str(run_id), "tries": tries, "unsent": unsent}
    jobs.enqueue(SEND_MAIL, arguments, not_before=timezone.now() + delay if delay else None)


async def _send(run_id: str, tries: int = 0, unsent: list[str] | None = None) -> None:
    """A further try is only for the addresses in `unsent`."""
    mails = await in_transaction(_take_mails, run_id, unsent)
    unsent = [mail.to[0] for mail in mails if not await in_thread(is_settled, mail)]
    if unsent and tries < len(RETRY_MINUTES):
        await in_transaction(_enqueue, run_id, timedelta(minutes=RETRY_MINUTES[tries]), tries + 1, unsent)
    else:
        await in_transaction(Run.objects.filter(pk=run_id).update, mail_due=False)


def is_settled(mail: EmailMessage) -> bool:
    """It was sent, or refused for good."""
    try:
        mail.send()
    except (OSError, ValueError) as error:
        logger.warning("A mail to an inbox's owner was not sent: %r", error)
        return isinstance(error, SMTPRecipientsRefused) and all(code >= 500 for code, _why in error.recipients.values())
    return True


def _take_mails(run_id: str, unsent: list[str] | None) -> list[EmailMessage]:
    """They name the graph and hold none of the run's text, since mail leaves the server."""
    run = Run.objects.filter(pk=run_id, status=Run.WAITING, mail_due=True).first()
    if not (run and settings.MAIL_CONFIGURED):
        return []
    people = [person for person in who_may_answer(run.conversation) if person.email]
    if unsent:
        people = [person for person in people if person.email in unsent]
    else:
        people = [person for person in people if Quota(("inbox", person.pk), MAILS_AN_HOUR, timedelta(hours=1)).take()]
    words = {"name": run.conversation.graph_name, "address": f"{settings.PUBLIC_URL}/inbox/"}
    with translation.override(run.language):
        subject = _("“%(name)s” waits for your answer") % words
        text = render_to_string("inbox/mail.txt", words)
    return [EmailMessage(" ".join(subject.split()), text, to=[person.email]) for person in people]


def _recover() -> None:
    if not settings.CLUSTERED:  # a cluster's queue still holds them
        for run_id in Run.objects.filter(status=Run.WAITING, mail_due=True).values_list("pk", flat=True):
            _enqueue(run_id, timedelta())


SEND_MAIL = jobs.Job(name="send_mail", queue="mail", work=_send, recover=_recover, at_once=1)
