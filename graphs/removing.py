"""Deletes what may be large: a little at once, and the rest in the background."""

from itertools import accumulate
from typing import Any

from django.apps import apps
from django.db import transaction
from django.db.models import Model, QuerySet
from django.dispatch import Signal

from graphs.infra import disk, erasing, jobs
from graphs.infra.database import in_database, in_transaction
from graphs.models import Document, Graph, KnowledgeBase, Removal, Team

ROWS_AT_ONCE = 100
BYTES_AT_ONCE = 150_000_000  # the room that SQLite's log may need to delete so many pieces of files

removal_begun = Signal()  # whatever is at work on the row's contents must end now


def remove(row: Model) -> None:
    """Call it in the transaction that puts the row out of everybody's reach."""
    removal_begun.send(type(row), row=row)
    removal = Removal(kind=row._meta.label, key=str(row.pk))
    counts = accumulate(erasing.batches(_rows_of(removal)))
    if disk.free_bytes() < BYTES_AT_ONCE or any(deleted > ROWS_AT_ONCE for deleted in counts):
        removal.save()
        _enqueue(removal)


@transaction.atomic
def remove_from_team(row: Graph | KnowledgeBase) -> None:
    """It goes to a team with no members, which frees its name at once."""
    rows: QuerySet[Any] = type(row).objects.all()
    rows.filter(pk=row.pk).update(team=(nobodys := Team.objects.create()))
    remove(nobodys)


@transaction.atomic
def remove_documents(documents: QuerySet[Document]) -> None:
    """They go to a base of nobody's, so that no search finds half of a file."""
    if documents.exists():
        nobodys = KnowledgeBase.objects.create(team=Team.objects.create())
        documents.update(base=nobodys)
        remove(nobodys.team)


def keys_being_removed(model: type[Model]) -> list[str]:
    return list(Removal.objects.filter(kind=model._meta.label).values_list("key", flat=True))


def _rows_of(removal: Removal) -> QuerySet[Any]:
    return apps.get_model(removal.kind)._base_manager.filter(pk=removal.key)


def _enqueue(removal: Removal) -> None:
    jobs.enqueue(REMOVE, {"removal_id": removal.pk}, key=f"removal {removal.pk}")


async def _remove(removal_id: int) -> None:
    if removal := await in_database(Removal.objects.filter(pk=removal_id).first):
        await erasing.erase_in_turns(_rows_of(removal))
        await in_transaction(removal.delete)


def _recover() -> None:
    for removal in Removal.objects.all():
        _enqueue(removal)


REMOVE = jobs.Job(name="remove", queue="removals", work=_remove, recover=_recover, at_once=4)
