"""A file's bytes as rows of the database, where every machine can read them, and a backup holds them."""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, Any

from django.db import DatabaseError
from django.db.models import Model

from graphs.infra import disk, erasing
from graphs.infra.outages import DiskNearlyFull

logger = logging.getLogger(__name__)

PIECE_BYTES = 500_000  # so small that storing one holds up no other write


def store(pieces: Any, file: IO[bytes]) -> None:
    """`pieces` is the manager of one file's rows."""
    file.seek(0)
    for piece in iter(partial(file.read, PIECE_BYTES), b""):
        disk.require_room()
        pieces.create(content=piece)


@contextmanager
def erased_on_failure(row: Model) -> Iterator[None]:
    """Around storing the file of this row, so that half of one takes no room where nobody sees it."""
    try:
        yield
    except Exception as failure:
        try:
            erasing.erase(type(row)._default_manager.filter(pk=row.pk))
            if isinstance(failure, DiskNearlyFull):
                disk.give_back_room()
        except DatabaseError as error:
            logger.warning("Half of a file is left for the hourly sweep: %s", error)
        raise


def each_of(pieces: Any) -> Iterator[bytes]:
    for key in list(pieces.order_by("pk").values_list("pk", flat=True)):
        yield bytes(pieces.values_list("content", flat=True).filter(pk=key).first() or b"")


def digest_of(file: IO[bytes]) -> str:
    digest = hashlib.sha256()
    file.seek(0)
    for piece in iter(partial(file.read, PIECE_BYTES), b""):
        digest.update(piece)
    return digest.hexdigest()
