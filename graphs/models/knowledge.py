from datetime import timedelta
from typing import Any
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


def in_readers_language(remarks: dict[str, str]) -> str:
    """Or in another, if the reader's was not among the languages in which the remark was stored."""
    return remarks.get(translation.get_language()) or next(iter(remarks.values()), "")


def readable(address: str) -> str:
    """With letters in place of their percent codes."""
    decoded = unquote(address)
    return decoded if decoded.isprintable() and "\N{REPLACEMENT CHARACTER}" not in decoded else address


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

    def files(self) -> "models.QuerySet[Document]":
        """What was added one by one, and not with a site."""
        return self.documents.filter(site=None)

    def unread(self) -> "models.QuerySet[Document]":
        return self.documents.filter(state__in=Document.UNREAD)

    def searchable(self) -> "models.QuerySet[Document]":
        return self.documents.filter(models.Q(state=Document.State.READY) | models.Q(passage_count__gt=0))


class Site(models.Model):
    """A sitemap or a path on the web, whose pages are documents of the base."""

    class State(models.TextChoices):
        WAITING = "waiting"
        READING = "reading"
        READY = "ready"
        FAILED = "failed"

    class Schedule(models.TextChoices):
        DAILY = "daily", _("Every day")
        WEEKLY = "weekly", _("Every week")
        NEVER = "never", _("Only on demand")

    class Reason(models.TextChoices):
        """Why an address was left out of a reading."""

        LIMIT = "limit", _("Over the page limit")
        ROBOTS = "robots", _("Not allowed by robots.txt")
        ERROR = "error", _("Could not be fetched")
        DOWN = "down", _("Not tried, since the site kept failing")
        TIME = "time", _("Not reached in time")
        MISSING = "missing", _("Not found")
        ELSEWHERE = "elsewhere", _("Outside the site")
        KIND = "kind", _("Not a page or a document")
        REPEAT = "repeat", _("The same as another page")

    UNREAD = (State.WAITING, State.READING)
    ADDRESS_CHARS = 2_000
    USUAL_PAGES = 100
    MOST_PAGES = 5_000
    GRACE = timedelta(
        days=6
    )  # for so long most of its pages may be missing; less than the time between weekly readings

    base = models.ForeignKey(KnowledgeBase, models.CASCADE, related_name="sites")
    address = models.TextField()
    page_limit = models.PositiveIntegerField(default=USUAL_PAGES)
    schedule = models.CharField(max_length=10, choices=Schedule.choices, default=Schedule.WEEKLY)
    labels = ExactJson(default=list)  # its pages carry them
    state = models.CharField(max_length=10, choices=State.choices, default=State.WAITING)
    remarks = ExactJson(default=dict)  # why the last reading failed, by the code of each language
    touched_at = models.DateTimeField(default=timezone.now)  # when a reading was last queued or begun
    fetched = models.PositiveIntegerField(default=0)  # pages so far, in the reading under way
    read_at = models.DateTimeField(null=True)  # the end of the last reading that did not fail
    left_out = ExactJson(default=dict)  # by reason, a `count` and some `examples`, each a `url` with `remarks`
    shrunk_at = models.DateTimeField(null=True)  # since when most of its pages have been missing, and are kept

    def get_absolute_url(self) -> str:
        return reverse("site", args=[self.base_id, self.pk])

    @property
    def title(self) -> str:
        return readable(self.address)

    @property
    def remark(self) -> str:
        if self.state == self.State.READY and self.shrunk_at:
            return str(_("Most of its pages seem to be gone. In case the site is only broken, they stay for a week."))
        return in_readers_language(self.remarks) if self.state == self.State.FAILED else ""

    @property
    def omissions(self) -> list[dict[str, Any]]:
        """`left_out`, in the reader's language."""
        return [
            {
                "reason": reason.value,
                "label": reason.label,
                "count": entry["count"],
                "examples": [
                    {"url": each["url"], "title": readable(each["url"]), "remark": in_readers_language(each["remarks"])}
                    for each in entry["examples"]
                ],
            }
            for reason in self.Reason
            if (entry := self.left_out.get(reason.value))
        ]

    def pages(self) -> "models.QuerySet[Document]":
        """Those that are being removed have gone to another base."""
        return self.documents.filter(base=self.base_id)

    def page_counts(self) -> dict[str, int]:
        """Of the pages that answer, and of those whose last reading failed."""
        return self.pages().aggregate(
            searchable=models.Count("pk", filter=models.Q(passage_count__gt=0)),
            failed=models.Count("pk", filter=models.Q(state=Document.State.FAILED)),
        )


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
    site = models.ForeignKey(Site, models.CASCADE, null=True, related_name="documents")
    name = models.CharField(max_length=255)
    own_title = models.CharField(max_length=200, blank=True)  # as a web page gives it
    state = models.CharField(max_length=10, choices=State.choices, default=State.WAITING, db_index=True)
    remarks = ExactJson(default=dict)  # what is going on, or what went wrong, by the code of each language
    percent = models.PositiveSmallIntegerField(default=0)
    passage_count = models.PositiveIntegerField(default=0)
    touched_at = models.DateTimeField(default=timezone.now)
    address = models.TextField(blank=True)  # from which it was fetched, after redirects
    suffix = models.CharField(max_length=20, blank=True)  # empty: its name's
    digest = models.CharField(max_length=64, blank=True)  # of its bytes
    read_as = models.CharField(max_length=60, blank=True)
    is_recognised = models.BooleanField(default=False)  # some of its text comes from text recognition
    is_outdated = models.BooleanField(default=False, db_index=True)  # it waits to be read by this release's readers
    labels = ExactJson(default=list)  # texts, by which a search can be held to some files. Empty for a site's page
    # Of the passages that are searched. A reading under way writes the next edition.
    edition = models.PositiveIntegerField(default=0)
    connection = models.CharField(max_length=80, blank=True)  # empty: the base's, with its model
    model = models.CharField(max_length=200, blank=True)

    @property
    def remark(self) -> str:
        return in_readers_language(self.remarks)

    @property
    def title(self) -> str:
        """A file goes by its name, and a page of the web by its title or else its address."""
        return (self.own_title or readable(self.name)) if self.address else self.name

    @property
    def readable_address(self) -> str:
        return readable(self.name)

    @property
    def carried_labels(self) -> list[str]:
        return self.site.labels if self.site else self.labels

    @property
    def asked_as(self) -> str:
        """A page's name is the address that was given, unless that was too long for one."""
        return self.address if "…" in self.name else self.name

    def has_original(self) -> bool:
        return with_originals(Document.objects.filter(pk=self.pk)).exists()

    def current_passages(self) -> "models.QuerySet[Passage]":
        return self.passages.filter(edition=self.edition).order_by("pk")


class UploadPiece(models.Model):
    """A stretch of a document's bytes, small enough that storing it holds up no other write."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="pieces")
    content = models.BinaryField()


def with_originals(documents: "models.QuerySet[Document]") -> "models.QuerySet[Document]":
    return documents.filter(models.Exists(UploadPiece.objects.filter(document=models.OuterRef("pk"))))


class Passage(models.Model):
    document = models.ForeignKey(Document, models.CASCADE, related_name="passages")
    page = models.PositiveIntegerField(null=True)
    text = models.TextField()
    vector = models.BinaryField()  # float32, of length one
    words = models.BinaryField(default=b"")  # uint32, as `words_of` gives them
    edition = models.PositiveIntegerField(default=0)
    first_key = models.BigIntegerField(null=True)  # of the passage with this text in an earlier reading, if any

    @property
    def cited_as(self) -> int:
        """The key in its citations, which outlasts a new reading that gives the same text."""
        return self.first_key or self.pk
