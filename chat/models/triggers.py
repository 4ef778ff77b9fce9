from typing import Any
from uuid import uuid4

from django.contrib.auth.models import User
from django.db import models
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from chat.models.conversations import TITLE_CHARS, Conversation, Run
from graphs.models import Connection, Graph
from graphs.models.fields import ExactJson
from graphs.models.sharing import new_secret
from graphs.teams.moving import past_closed


class Trigger(models.Model):
    """Starts a graph's published version with nobody chatting, on the rights of its maker."""

    class Kind(models.TextChoices):
        WEBHOOK = "webhook"
        SCHEDULE = "schedule"
        TELEGRAM = "telegram"
        SLACK = "slack"

    class Signature(models.TextChoices):
        GITHUB = "github", "GitHub"
        STRIPE = "stripe", "Stripe"
        SLACK = "slack", "Slack"
        STANDARD = "standard", "Standard Webhooks, Svix"
        TOKEN = "token", _("A token in a header")

    class Reply(models.TextChoices):
        ACCEPTED = "accepted", _("At once, that it was accepted")
        ANSWER = "answer", _("With the graph's answer")

    id = models.UUIDField(primary_key=True, default=uuid4)
    graph = models.ForeignKey(Graph, models.CASCADE, related_name="triggers")
    maker = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind.choices)
    name = models.CharField(max_length=TITLE_CHARS, blank=True)
    language = models.CharField(max_length=10, default="en")  # of its runs
    paused = models.BooleanField(default=False)
    is_failing = models.BooleanField(default=False)  # its editors have been told so, and not yet that it has recovered
    made_at = models.DateTimeField(default=timezone.now)
    # A webhook's
    secret = models.CharField(max_length=40, unique=True, default=new_secret)  # the end of its address
    sealed_key = models.TextField(blank=True)  # with which its deliveries are signed
    signature = models.CharField(max_length=10, choices=Signature.choices, default=Signature.GITHUB)
    expressions = ExactJson(default=dict)  # those of `user`, `thread`, `repeat_key` and `only_if` that it has
    reply = models.CharField(max_length=10, choices=Reply.choices, default=Reply.ACCEPTED)
    refusal = models.TextField(blank=True)  # why the last delivery was refused, if it was
    refused_at = models.DateTimeField(null=True)
    # A schedule's
    cron = models.CharField(max_length=200, blank=True)
    zone = models.CharField(max_length=100, blank=True)
    message = models.TextField(blank=True)
    variables = ExactJson(default=dict)
    due_at = models.DateTimeField(null=True, db_index=True)

    class Meta:
        ordering = ["made_at"]

    @property
    def is_a_bot(self) -> bool:
        return self.kind in Connection.MESSENGERS


@receiver(past_closed)
def _stop_triggers(graph: Graph, **details: Any) -> None:
    """A schedule has lost its state, and a webhook's address may now reach another team's connections.

    Their firings go too: the list shows each one's message, and a repeated delivery would get its answer.
    Their threads begin anew.
    """
    Firing.objects.filter(trigger__graph=graph).delete()
    Conversation.objects.filter(trigger__graph=graph).exclude(thread="").update(thread="")
    for trigger in graph.triggers.all():
        graph.triggers.filter(pk=trigger.pk).update(paused=True, secret=new_secret())


class Firing(models.Model):
    """One time that a trigger started a run, or was due and started none."""

    trigger = models.ForeignKey(Trigger, models.CASCADE, related_name="firings")
    key = models.CharField(max_length=64)  # a digest of its delivery's id, or of the time at which it was due
    run = models.OneToOneField(Run, models.SET_NULL, null=True, related_name="firing")
    remark = models.TextField(blank=True)  # why it has no run
    is_sample = models.BooleanField(default=False)
    at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["trigger", "key"], name="one_firing")]
