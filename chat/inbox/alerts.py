"""Tells a graph's editors, once, that a trigger fails or a bot has lost its connection, and once that it is well."""

from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.core.mail import EmailMessage
from django.utils import timezone, translation

from chat.access import alerts_for
from chat.inbox.mail import MAILS_AN_HOUR, RETRY_MINUTES, is_settled
from chat.models import Alert, Bot, Trigger
from chat.origins import ORIGINS
from graphs import access
from graphs.engine.fairness import in_thread
from graphs.engine.phrases import Phrase, _
from graphs.infra import jobs
from graphs.infra.database import in_transaction
from graphs.infra.rate_limits import Quota
from graphs.models import Graph

Kind = Alert.Kind


def note_outcome(trigger_id: UUID, has_failed: bool, reference: str = "", cause: str = "") -> None:
    if Trigger.objects.filter(pk=trigger_id, is_failing=not has_failed).update(is_failing=has_failed):
        _tell_of(trigger_id, (Kind.FAILING, Kind.RECOVERED), has_failed, reference=reference, cause=cause)


def note_connection(bot_id: UUID, is_lost: bool, cause: str = "") -> None:
    if Bot.objects.filter(pk=bot_id, is_lost=not is_lost).update(is_lost=is_lost):
        _tell_of(bot_id, (Kind.LOST, Kind.BACK), is_lost, cause=cause)


def _tell_of(trigger_id: UUID, kinds: tuple[Kind, Kind], is_bad: bool, **details: str) -> None:
    """An inbox keeps only the latest fault and its end, however often it comes and goes."""
    trigger = Trigger.objects.select_related("graph").get(pk=trigger_id)
    if is_bad:
        Alert.objects.filter(trigger=trigger, kind__in=kinds).update(is_dismissed=True)
    tell(trigger.graph, kinds[not is_bad], trigger.language, trigger=trigger, **details)


def tell(graph: Graph, kind: Kind, language: str, **details: object) -> None:
    Alert.objects.filter(graph=graph, is_dismissed=True, mail_due=False).delete()
    for user in access.editors_of(graph):
        quota = Quota(("alerts", user.pk, kind), MAILS_AN_HOUR, timedelta(hours=1))
        is_mailed = bool(settings.MAIL_CONFIGURED and user.email and quota.take())
        about = {"kind": kind, "language": language, "mail_due": is_mailed, "is_dismissed": kind == Kind.CALLED}
        alert = Alert.objects.create(user=user, graph=graph, **about, **details)
        if is_mailed:
            jobs.enqueue(MAIL_ALERT, {"alert_id": alert.pk})


def sentence_of(alert: Alert) -> Phrase:
    trigger = alert.trigger
    names = {"graph": alert.graph.name, "trigger": trigger and (trigger.name or ORIGINS[trigger.kind].title)}
    return {
        Kind.FAILING: _("“%(graph)s”: a run of “%(trigger)s” has failed.", **names),
        Kind.RECOVERED: _("“%(graph)s”: the runs of “%(trigger)s” succeed again.", **names),
        Kind.LOST: _("“%(graph)s”: the bot “%(trigger)s” has lost its connection.", **names),
        Kind.BACK: _("“%(graph)s”: the bot “%(trigger)s” is connected again.", **names),
        Kind.CALLED: _("“%(graph)s”: somebody is waiting for a person from your team.", **names),
    }[Kind(alert.kind)]


async def _send(alert_id: int, tries: int = 0) -> None:
    mail = await in_transaction(_mail_of, alert_id)
    if mail and not await in_thread(is_settled, mail) and tries < len(RETRY_MINUTES):
        later = timezone.now() + timedelta(minutes=RETRY_MINUTES[tries])
        await in_transaction(jobs.enqueue, MAIL_ALERT, {"alert_id": alert_id, "tries": tries + 1}, not_before=later)
    else:
        await in_transaction(Alert.objects.filter(pk=alert_id).update, mail_due=False)


def _mail_of(alert_id: int) -> EmailMessage | None:
    """It names the graph and holds none of a run's text, since mail leaves the server."""
    alert = Alert.objects.filter(pk=alert_id, mail_due=True).select_related("user", "graph", "trigger").first()
    if not (alert and alert.user.email and alerts_for(alert.user).filter(pk=alert_id).exists()):
        return None
    with translation.override(alert.language):
        sentence = " ".join(str(sentence_of(alert)).split())
    return EmailMessage(sentence, f"{sentence}\n\n{settings.PUBLIC_URL}/inbox/", to=[alert.user.email])


def _recover() -> None:
    if not settings.CLUSTERED:  # a cluster's queue still holds them
        for alert_id in Alert.objects.filter(mail_due=True).order_by("pk").values_list("pk", flat=True):
            jobs.enqueue(MAIL_ALERT, {"alert_id": alert_id})


MAIL_ALERT = jobs.Job(name="mail_alert", queue="alerts", work=_send, recover=_recover, at_once=1)
