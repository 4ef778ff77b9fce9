from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from chat.models.triggers import Trigger
from graphs.models import Graph


class Alert(models.Model):
    """What one editor is told, in the inbox and by mail."""

    class Kind(models.TextChoices):
        FAILING = "failing"
        RECOVERED = "recovered"
        LOST = "lost"  # a bot's connection
        BACK = "back"
        CALLED = "called"  # into a conversation. Only by mail, since the inbox lists the conversation itself

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    graph = models.ForeignKey(Graph, models.CASCADE, related_name="+")
    trigger = models.ForeignKey(Trigger, models.CASCADE, null=True, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind.choices)
    reference = models.CharField(max_length=8, blank=True)  # of the run
    cause = models.TextField(blank=True)  # never a run's own text
    language = models.CharField(max_length=10)  # of its mail
    mail_due = models.BooleanField(default=False)
    is_dismissed = models.BooleanField(default=False)
    at = models.DateTimeField(default=timezone.now)
