from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from graphs.models.teams import Team


class KnowledgeBase(models.Model):
    kind = "knowledge"  # of the settings that can name it

    team = models.ForeignKey(Team, models.CASCADE, related_name="knowledge_bases")
    name = models.CharField(_("Name"), max_length=80)
    # Fixed once a file has been read: the vectors of two models cannot be compared.
    connection = models.CharField(_("Connection"), max_length=80)
    model = models.CharField(_("Embedding model"), max_length=200, blank=True)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["team", "name"], name="one_knowledge_name")]

    def get_absolute_url(self) -> str:
        return reverse("knowledge", args=[self.pk])

    def has_vectors(self) -> bool:
        return self.documents.filter(state=Document.State.READY).exists()


class Document(models.Model):
    """An uploaded file. Its bytes are kept until it has been read, so that any machine can read it."""

    class State(models.TextChoices):
        ARRIVING = "arriving"  # its pieces are still being stored
        WAITING = "waiting"
        READING = "reading"
        READY = "ready"
        FAILED = "failed"

    base = models.ForeignKey(KnowledgeBase, models.CASCADE, related_name="documents")
    name = models.CharField(max_length=255)
    content = models.BinaryField(default=b"")  # where 0.1.0 kept the bytes, whole
    language = models.CharField(max_length=10, default="en")  # the uploader's, for the remark
    state = models.CharField(max_length=10, choices=State.choices, default=State.WAITING, db_index=True)
    remark = models.TextField(blank=True)  # what is going on, or what went wrong
    percent = models.PositiveSmallIntegerField(default=0)
    passage_count = models.PositiveIntegerField(default=0)
    touched_at = models.DateTimeField(default=timezone.now)


class UploadPiece(models.Model):
    """A stretch of a document's bytes, small enough that storing it holds up no other write."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="pieces")
    content = models.BinaryField()


class Passage(models.Model):
    document = models.ForeignKey(Document, models.CASCADE, related_name="passages")
    page = models.PositiveIntegerField(null=True)
    text = models.TextField()
    vector = models.BinaryField()  # float32, of length one
