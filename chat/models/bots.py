from typing import Any
from uuid import UUID

from django.db import models
from django.db.models.signals import pre_delete
from django.dispatch import receiver
from django.utils import timezone

from chat.models.conversations import Run
from chat.models.triggers import Trigger
from graphs.infra import pubsub
from graphs.models import Connection, Graph, Publication
from graphs.models.fields import ExactJson
from graphs.teams.moving import past_closed


class Bot(models.Model):
    """What a trigger in a messenger has beside."""

    trigger = models.OneToOneField(Trigger, models.CASCADE, primary_key=True, related_name="bot")
    connection = models.ForeignKey(Connection, models.SET_NULL, null=True, related_name="bots")
    identity = models.CharField(max_length=64, null=True, unique=True)  # noqa: DJ001 - so that one graph answers for it
    name = models.CharField(max_length=200, blank=True)  # as the messenger has it
    link = models.CharField(max_length=500, blank=True)
    hears_mentions = models.BooleanField(default=True)  # in groups
    is_open = models.BooleanField(default=False)  # to strangers
    holder = models.UUIDField(null=True)  # in a cluster, the process that listens for it
    lease_until = models.DateTimeField(null=True)
    is_connected = models.BooleanField(default=False)
    fault = models.TextField(blank=True)  # why it is not
    is_lost = models.BooleanField(default=False)  # its editors have been told so, and not yet that it is back


class BotPerson(models.Model):
    """Somebody who has been let in, or has written and been turned away."""

    bot = models.ForeignKey(Bot, models.CASCADE, related_name="people")
    key = models.CharField(max_length=64)  # their id in the messenger
    name = models.CharField(max_length=200, blank=True)
    is_let_in = models.BooleanField(default=False)
    message = models.CharField(max_length=200, blank=True)  # the start of the last one that was turned away
    place = models.CharField(max_length=200, blank=True)  # where that was
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["bot", "key"], name="one_bot_person")]


class Incoming(models.Model):
    """An arrival, stored before the messenger is told that it has come. Once it is dealt with, only its key stays."""

    bot = models.ForeignKey(Bot, models.CASCADE, related_name="incoming")
    key = models.CharField(max_length=64)
    place = models.CharField(max_length=200)
    arrival = ExactJson(default=dict)
    is_done = models.BooleanField(default=False)
    at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["bot", "key"], name="one_arrival")]
        indexes = [models.Index(fields=["bot", "place"], condition=models.Q(is_done=False), name="arrivals_due")]


class Outgoing(models.Model):
    """A run's answer or a sentence, until the messenger has all of it."""

    bot = models.ForeignKey(Bot, models.CASCADE, related_name="outgoing")
    place = models.CharField(max_length=200)
    run = models.OneToOneField(Run, models.CASCADE, null=True, related_name="outgoing")
    text = models.TextField(blank=True)  # if it has no run
    follows_answers = models.BooleanField(default=False)  # its text waits for the answers before it
    reply_to = models.CharField(max_length=40, blank=True)
    sent = ExactJson(default=dict)  # by the key of each piece: its message's id, and a digest of what that shows
    answers = ExactJson(default=dict)  # by question: the fields that have been filled in so far
    waits_at = models.IntegerField(default=-1)  # the attempt in which its run waits, with all of it shown
    at = models.DateTimeField(default=timezone.now)

    @classmethod
    def post(cls, bot_id: UUID, place: str, **fields: Any) -> None:
        cls.objects.create(bot_id=bot_id, place=place, **fields)
        wake_bot(bot_id)


def wake_bot(bot_id: UUID) -> None:
    """Call it in the transaction that gives the bot something to do."""
    pubsub.publish_on_commit(pubsub.bot_topic(bot_id), {"type": "due"})


def announce_bots() -> None:
    """After one was made, changed or paused. Its worker would otherwise find that out within seconds."""
    pubsub.publish_on_commit(pubsub.BOTS_TOPIC, {"type": "due"})


@receiver(pre_delete, sender=Publication)
def _close_to_strangers(instance: Publication, **signal: Any) -> None:
    """Unpublishing ends a public link too. Any editor can publish again, and only an owner may open either."""
    Bot.objects.filter(trigger__graph=instance.graph_id).update(is_open=False)


@receiver(past_closed)
def _close_bots(graph: Graph, **details: Any) -> None:
    """Who may write to it, and what they have written, was the other team's business."""
    Bot.objects.filter(trigger__graph=graph).update(is_open=False, connection=None)
    for model in (BotPerson, Incoming, Outgoing):
        model.objects.filter(bot__trigger__graph=graph).delete()
