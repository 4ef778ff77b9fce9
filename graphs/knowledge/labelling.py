"""Sets the labels of files, which needs no new reading, and finds files by them."""

from collections.abc import Callable, Iterable

from django.db import transaction
from django.db.models import QuerySet

from graphs.engine.phrases import Failure, _
from graphs.models import Document
from graphs.retrieval.labels import LabelFilter

LABEL_CHARS = 200
MOST_LABELS = 100


def split(typed: str) -> list[str]:
    """The labels in a field of a page, where commas part them."""
    return [label.strip() for label in typed.split(",") if label.strip()]


def checked(labels: Iterable[str]) -> list[str]:
    """Without repeats, and without spaces around each. Raises Failure."""
    distinct = list(dict.fromkeys(label.strip() for label in labels))
    if not all(0 < len(label) <= LABEL_CHARS and label.isprintable() and "," not in label for label in distinct):
        raise Failure(_("A label is one line of up to %(limit)s characters, with no comma.", limit=LABEL_CHARS))
    if len(distinct) > MOST_LABELS:
        raise Failure(_("A file can have up to %(limit)s labels.", limit=MOST_LABELS))
    return distinct


def admitted(documents: QuerySet[Document], labels: LabelFilter) -> set[int]:
    """The keys of those that the filter lets through. A site's pages carry the site's labels."""
    rows = documents.values_list("pk", "labels", "site__labels")
    return {key for key, own, of_site in rows if labels.admits(own if of_site is None else of_site)}


@transaction.atomic
def change(documents: QuerySet[Document], changed: Callable[[list[str]], Iterable[str]]) -> None:
    """Gives each file what `changed` makes of its labels. Raises Failure, and has then changed none."""
    for key, labels in list(documents.select_for_update().order_by("pk").values_list("pk", "labels")):
        Document.objects.filter(pk=key).update(labels=checked(changed(labels)))
