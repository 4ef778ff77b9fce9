"""Has a helper process read a file, and says in a sentence why it could not."""

import asyncio
import json
import subprocess
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing
from pathlib import PurePath
from typing import IO, NamedTuple

from graphs.documents.extract import MEGABYTES
from graphs.engine.phrases import Failure, _
from graphs.helpers.launcher import Helper, OverLimit

SECONDS = 300

CAUSES = {
    "encoding": _("The file is not UTF-8 text. Save it as UTF-8."),
    "encrypted": _("The file is protected by a password. Upload a copy without one."),
    "old_word": _("The file is protected by a password, or is in Word's old format. Save it as a plain .docx."),
    "damaged": _("The file is damaged or cut off, or is not what its name says."),
    "no_text": _("The file yields no text. A scan needs text recognition first."),
    "too_large": _("The file holds too much to be read. Split it."),
}


class Passages(NamedTuple):
    total: int
    blank_pages: list[int]
    each: Iterator[tuple[int | None, str]]  # a page and a text, read from disk as they are asked for


@asynccontextmanager
async def read_passages(name: str, file: IO[bytes]) -> AsyncIterator[Passages]:
    """Neither the file nor its text is ever in this process's memory whole. Raises Failure."""
    with tempfile.TemporaryFile() as output:
        helper = Helper("graphs.documents.extract", PurePath(name).suffix.lower(), stdin=file, stdout=output)
        try:
            await asyncio.to_thread(_wait_for, helper)
        except OverLimit as failure:
            raise Failure(_("%(cause)s Split the file.", cause=failure.sentence)) from None
        finally:
            helper.kill()  # also when the file is deleted, or the server stops
        output.seek(0)
        about = json.loads(output.readline())
        if "cause" in about:
            raise Failure(CAUSES[about["cause"]])
        yield Passages(about["count"], about["blank_pages"], ((page, text) for page, text in map(json.loads, output)))


def _wait_for(helper: Helper) -> None:
    with closing(helper):
        try:
            failed = helper.wait(SECONDS)
        except subprocess.TimeoutExpired:
            raise OverLimit(_("It took longer than the limit of %(limit)s seconds.", limit=SECONDS)) from None
        if failed:
            raise helper.cause_of_death(megabytes=MEGABYTES)
