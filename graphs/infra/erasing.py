"""Deletes rows and all that they hold, so few at a time that other people's writes go between."""

import asyncio
import logging
import time
from collections.abc import Iterator
from functools import cache
from typing import Any

from django.db import IntegrityError, connection, models, transaction
from django.db.models import Model, QuerySet
from django.db.models.deletion import Collector, get_candidate_relations_to_delete

from graphs.infra.database import RETRY_SECONDS, in_database, in_transaction

logger = logging.getLogger(__name__)

CONFLICTS_IN_A_ROW = 10  # with no batch deleted between them
ROWS = 100
FEW_ROWS = 20  # of those that may each hold half a megabyte, or many other rows


def erase(rows: QuerySet[Any]) -> None:
    """After each batch it rests as long as that took: on SQLite, writers who wait for the lock only poll for it."""
    started = time.monotonic()
    for _count in batches(rows):
        if not connection.in_atomic_block:
            time.sleep(time.monotonic() - started)
        started = time.monotonic()


async def erase_in_turns(rows: QuerySet[Any]) -> None:
    conflicts = 0
    while await in_database(rows.exists):  # a batch may have been rolled back
        left = batches(rows)
        try:
            while await in_transaction(next, left, 0):
                conflicts = 0
        except IntegrityError as error:  # something has just been added to them
            if (conflicts := conflicts + 1) > CONFLICTS_IN_A_ROW:
                raise
            logger.warning("Deleting met a new row, and goes on: %s", error)
            await asyncio.sleep(RETRY_SECONDS)


def batches(rows: QuerySet[Any]) -> Iterator[int]:
    """Deletes a batch for each count that is taken, the innermost rows first. It may be left, and begun again."""
    model: Any = rows.model
    while keys := _first_keys(rows):
        for relation in _relations_to(model):
            related = relation.related_model._base_manager.filter(**{f"{relation.field.name}__in": keys})
            yield from batches(related) if relation.on_delete is models.CASCADE else _detach(relation, related)
        # What emptied rows were chosen by may be gone. Any others may have come into use again.
        chosen = model._base_manager if _relations_to(model) else rows
        chosen.filter(pk__in=keys).only("pk").delete()
        yield len(keys)


def _detach(relation: Any, rows: QuerySet[Any]) -> Iterator[int]:
    may_cascade = relation.on_delete is not models.SET_NULL
    while keys := _first_keys(rows)[: FEW_ROWS if may_cascade else ROWS]:
        with transaction.atomic():
            collector = Collector("default")
            relation.on_delete(collector, relation.field, rows.filter(pk__in=keys), "default")
            collector.delete()
        yield len(keys)


def _first_keys(rows: QuerySet[Any]) -> list[Any]:
    is_binary = any(isinstance(field, models.BinaryField) for field in rows.model._meta.fields)
    return list(rows.order_by().values_list("pk", flat=True)[: FEW_ROWS if is_binary else ROWS])


@cache
def _relations_to(model: type[Model]) -> list[Any]:
    """Rows that others protect, as runs do their versions, come after those others."""
    followed = [each for each in _all_relations_to(model) if each.on_delete not in (models.DO_NOTHING, models.RESTRICT)]
    return sorted(followed, key=lambda relation: _is_protected(relation.related_model))


def _is_protected(model: type[Model]) -> bool:
    return any(relation.on_delete is models.RESTRICT for relation in _all_relations_to(model))


def _all_relations_to(model: type[Model]) -> list[Any]:
    return list(get_candidate_relations_to_delete(model._meta))
