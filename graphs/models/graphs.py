from uuid import uuid4

from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse
from django.utils import timezone

from graphs.engine.graphfile import NAME_CHARS
from graphs.models.fields import ExactJson
from graphs.models.teams import Team


class Graph(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    team = models.ForeignKey(Team, models.CASCADE, related_name="graphs")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=NAME_CHARS)
    shared = models.BooleanField(default=True)  # with its team; else it is private to its author
    published_by_others = models.BooleanField(default=False)  # or given a public link, by somebody but its author
    # Its editors may read the conversations of its published version. Kept here, so that unpublishing changes nothing.
    keeps_for_review = models.BooleanField(default=True)
    revision = models.PositiveIntegerField(default=1)  # rises with every edit
    edited_at = models.DateTimeField(default=timezone.now)
    deleted_at = models.DateTimeField(null=True)

    class Meta:
        # Other graphs call it by its name.
        constraints = [
            models.UniqueConstraint(fields=["team", "name"], condition=models.Q(deleted_at=None), name="one_graph_name")
        ]

    def get_absolute_url(self) -> str:
        return reverse("editor", args=[self.pk])

    def revise(self, **fields: object) -> None:
        """Stores these fields under a new revision, because the name is part of what is cached by revision."""
        Graph.objects.filter(pk=self.pk).update(revision=models.F("revision") + 1, **fields)
        self.refresh_from_db()


class Node(models.Model):
    graph = models.ForeignKey(Graph, models.CASCADE, related_name="nodes")
    key = models.CharField(max_length=100)
    place = models.PositiveIntegerField()  # order has meaning: it orders parts and merged values
    type = models.CharField(max_length=100)
    label = models.CharField(max_length=NAME_CHARS, blank=True)
    x = models.FloatField()
    y = models.FloatField()
    settings = ExactJson(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["graph", "key"], name="one_node_key")]


class Edge(models.Model):
    graph = models.ForeignKey(Graph, models.CASCADE, related_name="edges")
    key = models.CharField(max_length=410)  # node.port->node.port
    place = models.PositiveIntegerField()
    edge_type = models.CharField(max_length=30, blank=True)
    stream = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["graph", "key"], name="one_edge_key")]


class Edit(models.Model):
    """One operation's changes, kept for undo and for the history."""

    class State(models.TextChoices):
        DONE = "done"  # can be undone
        UNDONE = "undone"  # is an undo, so it can be redone
        SPENT = "spent"

    graph = models.ForeignKey(Graph, models.CASCADE, related_name="edits")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    revision = models.PositiveIntegerField()
    token = models.CharField(max_length=64, db_index=True)  # from the browser, so that a resent edit applies once
    changes = ExactJson()
    state = models.CharField(max_length=10, choices=State.choices, default=State.DONE)
    made_at = models.DateTimeField(default=timezone.now)
    restores = models.PositiveIntegerField(null=True)  # the earlier revision that it brought back
    follows_rename = models.BooleanField(default=False)  # of something that the graph names

    class Meta:
        constraints = [models.UniqueConstraint(fields=["graph", "revision"], name="one_edit_per_revision")]


class Version(models.Model):
    """A graph file frozen at one revision. Runs refer to these, so a trace shows the graph as it was."""

    graph = models.ForeignKey(Graph, models.CASCADE, related_name="versions")
    revision = models.PositiveIntegerField()
    document = ExactJson()
    name = models.CharField(max_length=NAME_CHARS, blank=True)
    named_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    named_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["graph", "revision"], name="one_version_per_revision")]
