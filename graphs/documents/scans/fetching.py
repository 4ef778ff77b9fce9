"""Fetches the files that text recognition needs, while the first scan waits."""

import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

SILENCE_SECONDS = 10
MOST_SECONDS = 90  # well within the time that a reader has for a page


def fetch(source: str, names: Sequence[str], folder: Path, load: Callable[[Path], object]) -> None:
    """The files are put in the folder only once they have loaded, since a proxy may answer with a page of its own."""
    from http.client import HTTPException

    deadline = time.monotonic() + MOST_SECONDS
    with suppress(OSError, HTTPException, RuntimeError, ValueError):
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            for name in names:
                _save(f"{source.rstrip('/')}/{name}", Path(scratch, name), deadline)
            load(Path(scratch))
            for name in names:
                Path(scratch, name).replace(folder / name)


def _save(address: str, file: Path, deadline: float) -> None:
    import urllib.request

    with urllib.request.urlopen(address, timeout=SILENCE_SECONDS) as reply, file.open("wb") as saved:
        while chunk := reply.read1():
            saved.write(chunk)
            if time.monotonic() > deadline:
                raise TimeoutError
