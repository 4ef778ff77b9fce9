from typing import Self
from uuid import uuid4

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from graphs.models import Graph, Team, Version
from graphs.models.fields import ExactJson


class TeamBound(models.QuerySet):
    def open_in(self, graph: Graph) -> Self:
        """What is bound to a team stays closed while the graph is in another."""
        return self.filter(models.Q(team=None) | models.Q(team=graph.team_id), graph=graph)


class Case(models.Model):
    graph = models.ForeignKey(Graph, models.CASCADE, related_name="cases")
    spec = ExactJson()  # see `chat.evaluations.spec`
    digest = models.CharField(max_length=64)  # of the spec
    source = models.UUIDField(null=True)  # the run that it was made from
    # If it holds a conversation's text, the team to which that was written. Any other case moves with its graph.
    team = models.ForeignKey(Team, models.CASCADE, null=True, related_name="+")

    objects = TeamBound.as_manager()

    class Meta:
        ordering = ["pk"]


class Evaluation(models.Model):
    """A test run: all of a graph's cases, on one version."""

    class State(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        STOPPED = "stopped"

    id = models.UUIDField(primary_key=True, default=uuid4)  # chosen by the page, so a form sent twice starts one
    graph = models.ForeignKey(Graph, models.CASCADE, related_name="evaluations")
    team = models.ForeignKey(Team, models.CASCADE, null=True, related_name="+")  # in which it ran
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")  # on whose rights it runs
    version = models.ForeignKey(Version, models.RESTRICT, related_name="+")
    called = ExactJson(default=dict)
    cases_digest = models.CharField(max_length=64)
    is_fresh = models.BooleanField(default=False)  # it reuses no reply
    repeats = models.PositiveSmallIntegerField(default=1)
    at_once = models.PositiveSmallIntegerField(default=4)
    judge = ExactJson(default=dict)  # the settings of an LLM node, if one was chosen
    usual_judge = ExactJson(default=dict)  # the draft's, whichever version is tested, so that two are judged alike
    language = models.CharField(max_length=10, default="en")
    state = models.CharField(max_length=10, choices=State.choices, default=State.RUNNING, db_index=True)
    remark = models.TextField(blank=True)  # why it stopped by itself
    started_at = models.DateTimeField(default=timezone.now)

    objects = TeamBound.as_manager()

    class Meta:
        ordering = ["-started_at"]

    @property
    def judging_model(self) -> dict[str, str]:
        """It names no connection if the graph has no model, and none was chosen."""
        return self.judge if "connection" in self.judge else self.usual_judge | self.judge


class Result(models.Model):
    """One try of one case. Its id is also that of its conversation."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="results")
    case = models.BigIntegerField()  # which may since have been changed or deleted
    repeat = models.PositiveSmallIntegerField(default=0)
    spec = ExactJson()  # as it was
    passed = models.BooleanField(null=True)
    unchecked = models.BooleanField(default=False)  # it did not pass, for a cause that says nothing about the graph
    run = models.UUIDField(null=True)  # of its last turn
    answer = models.TextField(blank=True)
    error = models.TextField(blank=True)
    remarks = ExactJson(default=list)  # what the chat says under the answers of its turns
    verdicts = ExactJson(default=list)
    ms = models.FloatField(default=0)
    # With those of its judge. See `graphs.models.Call`.
    cost = models.BigIntegerField(default=0)
    unpriced = models.PositiveIntegerField(default=0)
    spared = models.BigIntegerField(default=0)
    calls = models.PositiveIntegerField(default=0)
    reused = models.PositiveIntegerField(default=0)
    input_tokens = models.BigIntegerField(default=0)
    output_tokens = models.BigIntegerField(default=0)

    class Meta:
        ordering = ["case", "repeat"]


class SavedReply(models.Model):
    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="replies")
    case = models.BigIntegerField()
    key = models.CharField(max_length=80, db_index=True)
    reply = ExactJson()  # see `graphs.replies.reuse`
