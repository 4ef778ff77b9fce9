from urllib.parse import unquote

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext_lazy as _

from graphs.documents.chunks import PASSAGE_CHARS
from graphs.engine.phrases import Phrase
from graphs.models.fields import ExactJson, storable
from graphs.models.teams import Team


def in_each_language(sentence: Phrase | str) -> dict[str, str]:
    """The sentence as `Document.remarks` holds it."""
    texts = {}
    for code, _name in settings.LANGUAGES if sentence else ():
        with translation.override(code):
            texts[code] = storable(str(sentence))
    return texts


class KnowledgeBase(models.Model):
    kind = "knowledge"  # of the settings that can name it

    team = models.ForeignKey(Team, models.CASCADE, related_name="knowledge_bases")
    name = models.CharField(_("Name"), max_length=80)
    # How files are read from now on. Each file knows how it was read, so it answers until it has been read again.
    connection = models.CharField(_("Connection"), max_length=80)
    model = models.CharField(_("Embedding model"), max_length=200, blank=True)
    passage_chars = models.PositiveIntegerField(_("Size of a passage, characters"), default=PASSAGE_CHARS)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["team", "name"], name="one_knowledge_name")]

    def get_absolute_url(self) -> str:
        return reverse("knowledge", args=[self.pk])

    def unread(self) -> "models.QuerySet[Document]":
        return self.documents.filter(state__in=Document.UNREAD)

    def searchable(self) -> "models.QuerySet[Document]":
        return self.documents.filter(models.Q(state=Document.State.READY) | models.Q(passage_count__gt=0))


class Document(models.Model):
    """A file, or a page of the web, with its bytes. Those that 0.1.0 had read have only their passages."""

    class State(models.TextChoices):
        ARRIVING = "arriving"  # its pieces are still being stored
        WAITING = "waiting"
        READING = "reading"
        READY = "ready"
        FAILED = "failed"

    UNREAD = (State.WAITING, State.READING)

    base = models.ForeignKey(KnowledgeBase, models.CASCADE, related_name="documents")
    name = models.CharField(max_length=255)
    content = models.BinaryField(default=b"")  # where 0.1.0 kept the bytes, whole
    state = models.CharField(max_length=10, choices=State.choices, default=State.WAITING, db_index=True)
    remarks = ExactJson(default=dict)  # what is going on, or what went wrong, by the code of each language
    percent = models.PositiveSmallIntegerField(default=0)
    passage_count = models.PositiveIntegerField(default=0)
    touched_at = models.DateTimeField(default=timezone.now)
    address = models.TextField(blank=True)  # from which it was fetched, after redirects
    suffix = models.CharField(max_length=20, blank=True)  # empty: its name's
    digest = models.CharField(max_length=64, blank=True)  # of its bytes
    read_as = models.CharField(max_length=60, blank=True)
    labels = ExactJson(default=list)  # texts, by which a search can be held to some files
    # Of the passages that are searched. A reading under way writes the next edition.
    edition = models.PositiveIntegerField(default=0)
    connection = models.CharField(max_length=80, blank=True)  # empty: the base's, with its model
    model = models.CharField(max_length=200, blank=True)

    @property
    def remark(self) -> str:
        """In the reader's language. One that an earlier version stored is only in its uploader's."""
        return self.remarks.get(translation.get_language()) or next(iter(self.remarks.values()), "")

    @property
    def title(self) -> str:
        decoded = unquote(self.name)
        is_readable = decoded.isprintable() and "\N{REPLACEMENT CHARACTER}" not in decoded
        return decoded if self.address and is_readable else self.name

    @property
    def asked_as(self) -> str:
        """A page's name is the address that was given, unless that was too long for one."""
        return self.address if "…" in self.name else self.name

    def has_original(self) -> bool:
        return self.pieces.exists() or Document.objects.filter(pk=self.pk).exclude(content=b"").exists()

    def current_passages(self) -> "models.QuerySet[Passage]":
        return self.passages.filter(edition=self.edition).order_by("pk")


class UploadPiece(models.Model):
    """A stretch of a document's bytes, small enough that storing it holds up no other write."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="pieces")
    content = models.BinaryField()


class Passage(models.Model):
    document = models.ForeignKey(Document, models.CASCADE, related_name="passages")
    page = models.PositiveIntegerField(null=True)
    text = models.TextField()
    vector = models.BinaryField()  # float32, of length one
    words = models.BinaryField(default=b"")  # uint32. Where there are none, they are worked out from the text
    edition = models.PositiveIntegerField(default=0)
