"""A file's bytes as rows of the database, where every machine can read them, and a backup holds them."""

import hashlib
from collections.abc import Iterator
from functools import partial
from typing import IO, Any

PIECE_BYTES = 500_000  # so small that storing one holds up no other write


def store(pieces: Any, file: IO[bytes]) -> None:
    """`pieces` is the manager of one file's rows."""
    file.seek(0)
    for piece in iter(partial(file.read, PIECE_BYTES), b""):
        pieces.create(content=piece)


def each_of(pieces: Any) -> Iterator[bytes]:
    for key in list(pieces.order_by("pk").values_list("pk", flat=True)):
        yield bytes(pieces.values_list("content", flat=True).filter(pk=key).first() or b"")


def digest_of(file: IO[bytes]) -> str:
    digest = hashlib.sha256()
    file.seek(0)
    for piece in iter(partial(file.read, PIECE_BYTES), b""):
        digest.update(piece)
    return digest.hexdigest()
