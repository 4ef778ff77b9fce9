from functools import cached_property
from typing import Any
from uuid import uuid4

from django.contrib.auth.models import User
from django.db import models
from django.dispatch import receiver
from django.utils import timezone

from graphs.editing.drafts import frozen_draft
from graphs.engine.values import Value, as_text
from graphs.inputs.fields import labelled
from graphs.inputs.files import is_file
from graphs.models import Graph, Team, Version
from graphs.models.fields import ExactJson
from graphs.teams.moving import past_closed, past_moved

TITLE_CHARS = 80
PERSON_CHARS = 500  # PostgreSQL indexes no more than about 2,700 bytes
REFERENCE_CHARS = 8


def as_asked(question: str, variables: dict[str, Value]) -> str:
    """A form has no message, so what was filled in stands for it."""
    return question or "\n".join(f"{name}: {as_shown(value)}" for name, value in variables.items())


def as_shown(value: Value) -> str:
    return value["name"] if is_file(value) else as_text(value)


def delete_unless_triggered(collector: Any, field: Any, conversations: Any, using: str) -> None:
    """What a trigger started is the team's, and outlasts its maker's account."""
    triggered = models.Q(origin__in=(Conversation.OriginKey.WEBHOOK, Conversation.OriginKey.SCHEDULE))
    models.SET_NULL(collector, field, conversations.filter(triggered), using)
    models.CASCADE(collector, field, conversations.exclude(triggered), using)


class Conversation(models.Model):
    class OriginKey(models.TextChoices):
        DRAFT = "draft"  # the editor's chat
        TEAM = "team"  # the published graph's chat page
        PUBLIC = "public"  # its public link, with no account
        API = "api"  # the OpenAI-compatible endpoint
        PROGRAM = "program"  # the routes under /api/
        MCP = "mcp"
        WEBHOOK = "webhook"
        SCHEDULE = "schedule"
        TELEGRAM = "telegram"
        SLACK = "slack"
        TEST = "test"

    id = models.UUIDField(primary_key=True, default=uuid4)
    graph = models.ForeignKey(Graph, models.CASCADE, related_name="conversations")
    # The graph's team when it began. What a team's triggers and tests started stays closed to any later one.
    team = models.ForeignKey(Team, models.DO_NOTHING, null=True, db_constraint=False, db_index=False, related_name="+")
    user = models.ForeignKey(User, delete_unless_triggered, null=True, related_name="+")  # on whose rights it runs
    person = models.CharField(max_length=PERSON_CHARS, blank=True)  # who it is for: see `chat.people`
    trigger = models.ForeignKey("chat.Trigger", models.SET_NULL, null=True, related_name="+")
    thread = models.CharField(max_length=PERSON_CHARS, blank=True)  # its sender's own name for it, while it goes on
    origin = models.CharField(max_length=10, db_column="way", choices=OriginKey.choices, default=OriginKey.DRAFT)
    linked_at = models.DateTimeField(null=True)  # that of the public link that it came by, which no later link has
    title = models.CharField(max_length=TITLE_CHARS, blank=True)
    used_at = models.DateTimeField(default=timezone.now)
    reviewable = models.BooleanField(default=False)  # every turn of it was sent while the graph kept them for review

    class Meta:
        indexes = [
            models.Index(fields=["graph", "user", "origin", "used_at"]),
            models.Index(fields=["trigger", "thread"], condition=models.Q(trigger__isnull=False), name="threads"),
        ]

    @property
    def graph_name(self) -> str:
        """Outside the editor and tests, the name under which the graph was last published, not that of its draft."""
        if self.origin in (self.OriginKey.DRAFT, self.OriginKey.TEST):
            return self.graph.name
        if publication := getattr(self.graph, "publication", None):
            return str(publication.name)
        release = self.graph.releases.order_by("pk").last()
        return str(release.version.document["name"]) if release else self.graph.name


class Run(models.Model):
    """A turn of a conversation: the user's message, and what the graph made of it."""

    RUNNING = "running"
    WAITING = "waiting"  # for a person, with no process holding it
    UNFINISHED = (RUNNING, WAITING)

    class Kind(models.TextChoices):
        """While an editor has taken a conversation over, its turns run no graph."""

        GRAPH = ""
        HELD = "held"  # the person's message, which the editor answers
        EDITOR = "editor"  # the editor's message, in `reply`
        NOTICE = "notice"  # that the editor has come or gone, in `reply`

    id = models.UUIDField(primary_key=True, default=uuid4)  # chosen by the sender, so a resent message runs once
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="runs")
    number = models.PositiveIntegerField(default=1)  # orders a conversation's turns, as a clock that jumps would not
    version = models.ForeignKey(Version, models.RESTRICT, related_name="+")
    called = ExactJson(default=dict)  # the id of a version for each graph that it calls, by name
    kind = models.CharField(max_length=10, choices=Kind.choices, blank=True)
    writer = ExactJson(default=dict)  # in a messenger: `id`, `name` and `is_stranger`. An editor: `name`, `is_unseen`
    question = models.TextField()
    earlier = ExactJson(default=list)  # the messages that an API caller sent before the question
    variables = ExactJson(default=dict)
    files = ExactJson(default=list)  # references to its attachments
    headers = ExactJson(default=dict)  # of a webhook's delivery
    status = models.CharField(max_length=10, default=RUNNING, db_index=True)  # or that of `run_finished`
    reply = ExactJson(default=dict)  # the finished transcript, so that showing it needs no journal
    remembered_answer = models.TextField(blank=True)
    replaced = models.BooleanField(default=False)  # by Retry
    language = models.CharField(max_length=10, default="en")
    stop_requested = models.BooleanField(default=False)
    is_queued = models.BooleanField(default=False)  # behind an earlier run of its thread: see `chat.runs.threads`
    ticket = models.PositiveIntegerField(null=True)  # see `chat.runs.one_at_a_time`
    # These four belong to `chat.runs.claiming`.
    attempt = models.PositiveIntegerField(default=0)  # how often it has been claimed
    lease_until = models.DateTimeField(null=True)  # None while no process holds it
    # How many results its journal held when it was last resumed, and the resumptions in a row that have added none
    progress = models.IntegerField(default=-1)
    stalls = models.PositiveSmallIntegerField(default=0)
    replaces = models.UUIDField(null=True)
    fallback = models.UUIDField(null=True)  # the last good answer that Retry replaced, on the way to this one
    retries_failed_passes = models.BooleanField(default=False)  # it takes all else over from the run that it replaces
    request_digest = models.CharField(max_length=64, blank=True)  # the same for a client's retry of an API request
    failed_after_effect = models.BooleanField(default=False)  # it had acted on another system, and did not end well
    mail_due = models.BooleanField(default=False)  # it has begun to wait, and those who may answer are yet to be told
    started_at = models.DateTimeField(default=timezone.now)
    evaluation_context = ExactJson(default=dict, db_column="rehearsal")  # see `StoredEvaluationContext`
    # For the editor's list of runs: the conversation's graph and user, if this ran the draft
    draft = models.ForeignKey(
        Graph, models.DO_NOTHING, null=True, db_constraint=False, db_index=False, related_name="+"
    )
    author = models.ForeignKey(
        User, models.DO_NOTHING, null=True, db_constraint=False, db_index=False, related_name="+"
    )
    # For the Activity page
    published = models.ForeignKey(  # the graph, if this ran its published version
        Graph, models.DO_NOTHING, null=True, db_constraint=False, db_index=False, related_name="+"
    )
    reviewable = models.BooleanField(default=False)
    first_token_ms = models.FloatField(null=True)
    failed_step = models.CharField(max_length=100, blank=True)
    error = models.TextField(blank=True)  # as in `reply`, where it cannot be searched
    good = models.BooleanField(null=True)  # its rating
    comment = models.TextField(blank=True)
    private_comment = models.TextField(blank=True)  # in place of `comment`, if it was not written for the editors

    opens_conversation = False  # known to be its first turn, so there is no past to load

    class Meta:
        ordering = ["number"]
        indexes = [
            models.Index(fields=["conversation", "number"]),
            models.Index(fields=["request_digest"], condition=models.Q(failed_after_effect=True), name="not_to_repeat"),
            models.Index(fields=["draft", "author", "started_at"]),
            models.Index(fields=["published", "started_at"]),
            models.Index(fields=["published", "started_at"], condition=models.Q(status="failed"), name="failed_runs"),
            models.Index(
                fields=["published", "good", "started_at"], condition=models.Q(good__isnull=False), name="rated_runs"
            ),
        ]

    @cached_property
    def asked(self) -> str:
        """For people to read. A form has no message, so its fields stand for it, under the labels that they had."""
        if self.question or not self.variables:
            return self.question
        filled_in = labelled(frozen_draft(self.conversation.graph_id, self.version_id).plan.variables, self.variables)
        return "\n".join(f"{label}: {text}" for label, text in filled_in)

    @property
    def is_kept_for_review(self) -> bool:
        return self.reviewable and self.conversation.graph.keeps_for_review

    @property
    def own_comment(self) -> str:
        """For whoever rated it."""
        return self.comment or self.private_comment

    @property
    def reference(self) -> str:
        """Shown with a failure, so that the graph's editors can find it."""
        return self.pk.hex[:REFERENCE_CHARS]


class Takeover(models.Model):
    """The assistant is paused in this conversation, and the graph's editors answer in its place."""

    conversation = models.OneToOneField(Conversation, models.CASCADE, related_name="takeover")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")  # None until somebody has come
    reason = models.TextField(blank=True)  # which the graph gave, if it asked
    after = models.PositiveIntegerField()  # the number of the last turn before it
    awaits_reply = models.BooleanField(default=True)  # no editor has written since the person last did
    at = models.DateTimeField(default=timezone.now)


class JournalPage(models.Model):
    """Consecutive events of a run. `first` is the number of the first, from 0."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="journal")
    first = models.PositiveIntegerField()
    packed = models.BinaryField(default=b"")  # as `packing` writes them

    class Meta:
        ordering = ["first"]
        constraints = [models.UniqueConstraint(fields=["run", "first"], name="one_page_per_number")]


class JournalValue(models.Model):
    """A large value, or a piece of one, that the journals of a conversation share."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="+", db_index=False)
    digest = models.CharField(max_length=20)
    content = models.BinaryField()
    used_on = models.DateField()  # it expires with the last trace that holds it

    class Meta:
        constraints = [models.UniqueConstraint(fields=["conversation", "digest"], name="one_value_per_digest")]


class MemoryRecord(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="memory")
    key = models.TextField()  # the memory node, after the nodes that called its graph
    record = ExactJson()


class Attachment(models.Model):
    """A file that came with a message, or that a step fetched or made, and what was read from it."""

    CONTENTS = ("text", "picture", "unread_pages", "derived")  # the large fields

    id = models.UUIDField(primary_key=True, default=uuid4)
    # Where it was brought, and by whom. Only runs with the same values here can read it.
    graph = models.ForeignKey(Graph, models.CASCADE, related_name="+")
    origin = models.CharField(max_length=10, db_column="way", choices=Conversation.OriginKey.choices)
    user = models.ForeignKey(User, delete_unless_triggered, null=True, related_name="+")
    linked_at = models.DateTimeField(null=True)  # as a conversation's
    conversation = models.ForeignKey(Conversation, models.CASCADE, null=True, related_name="attachments")  # once sent
    name = models.CharField(max_length=255)
    type = models.CharField(max_length=150)
    size = models.PositiveIntegerField()
    weight = models.PositiveIntegerField()  # in bytes, with its text or picture
    digest = models.CharField(max_length=64, blank=True)  # set once all its pieces are stored
    text = models.TextField(blank=True)
    caution = models.TextField(blank=True)
    picture = models.BinaryField(default=b"")  # as a model is given it
    picture_type = models.CharField(max_length=20, blank=True)
    unread_pages = models.BinaryField(default=b"")  # of a scan. MessagePack: each page's number, and its JPEG
    is_outline = models.BooleanField(default=False)  # `text` has only a long sheet's columns, size and first rows
    derived = ExactJson(default=dict)  # a sheet's tables, or the files of a ZIP: see `FileStore.keep_derived`
    source = models.UUIDField(null=True, db_index=True)  # the attachment that this one is such a part of
    used_at = models.DateTimeField(default=timezone.now)


class AttachmentPiece(models.Model):
    attachment = models.ForeignKey(Attachment, models.CASCADE, related_name="pieces")
    content = models.BinaryField()


class Decision(models.Model):
    """A person's answer to one of a run's questions."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="decisions")
    ask = models.TextField()
    approved = models.BooleanField()
    typed = ExactJson(default=dict)  # into the question's fields, by their names
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")  # if not in the run's own chat

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "ask"], name="one_decision")]


class UserState(models.Model):
    """A state value that lasts for a person, or with none for all the runs of a graph. The latest row holds."""

    graph = models.ForeignKey(Graph, models.CASCADE, related_name="+")
    person = models.CharField(max_length=PERSON_CHARS)
    # Who named that person: an account, or else a trigger while its graph was in this team.
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    trigger = models.ForeignKey("chat.Trigger", models.CASCADE, null=True, related_name="+")
    team = models.ForeignKey(Team, models.CASCADE, null=True, related_name="+")
    in_editor = models.BooleanField()  # trying a draft out changes nothing for the published graph
    key = models.TextField()
    record = ExactJson()
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")  # Retry passes over what it set
    outlasts_retry = models.BooleanField(default=False)  # it notes an outside effect, which Retry does not undo

    class Meta:
        indexes = [models.Index(fields=["graph", "person", "user"])]


class Day(models.Model):
    """A day's ended runs of a published graph."""

    graph = models.ForeignKey(Graph, models.CASCADE, related_name="+", db_index=False)
    day = models.DateField()
    runs = models.PositiveIntegerField(default=0)
    failures = models.PositiveIntegerField(default=0)
    first_tokens = models.PositiveIntegerField(default=0)  # the runs that have a time to their first token
    first_token_ms = models.FloatField(default=0)  # the sum of those times
    rated_up = models.IntegerField(default=0)
    rated_down = models.IntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["graph", "day"])]


@receiver(past_moved)
def _move_the_teams_state(graph: Graph, old_team_id: int, team: Team, **details: Any) -> None:
    UserState.objects.filter(graph=graph, team=old_team_id).update(team=team)


@receiver(past_closed)
def _close_to_review(graph: Graph, **details: Any) -> None:
    graph.conversations.filter(reviewable=True).update(reviewable=False)
    Run.objects.filter(conversation__graph=graph, reviewable=True).update(reviewable=False)
    Takeover.objects.filter(conversation__graph=graph).delete()
